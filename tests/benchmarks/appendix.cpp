// Prints the seconds that one sweep takes under the samplers of the paper's appendix.
// Usage: benchmark_appendix EVENTS FRAMES SWEEPS

#include <bayestext/bayestext.hpp>
#include <bayestext/io/io.hpp>

#include <iostream>
#include <string>

int main(int argc, char** argv) try {
  using namespace bayestext;
  if (argc != 4) fail("usage: benchmark_appendix EVENTS FRAMES SWEEPS");
  const EventCorpus events = make_event_corpus(io::read_events({argv[1]}));
  auto model = make_appendix_events(events.corpus, {.frames = std::stol(argv[2])}, {.threads = 1});
  const Progress progress = run(model, {.sweeps = std::stol(argv[3])});
  std::cout << progress.sampling_seconds / static_cast<double>(progress.sweeps) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
