// Writes simulated events with the size and shape of the ACL 2013 corpus.
// Usage: benchmark_paper_size MONTH_COUNTS OUT, where MONTH_COUNTS has source, target, month,
// events.

#include <bayestext/bayestext.hpp>
#include <bayestext/io/io.hpp>

#include <boost/random/discrete_distribution.hpp>

#include <iostream>
#include <vector>

namespace {

using namespace bayestext;

constexpr Index words = 10'457;
constexpr Index frames = 20;

/// Each month's events, in bursts over its days 1 to 28.
EventCorpus spread_over_days(const io::Path& path, Rng& rng) {
  const io::TextFile file(path);
  io::Table table(file, {.required = {"source", "target", "month", "events"}});
  EventLog log;
  while (table.next()) {
    const auto month = io::parse_date(std::string(table[table.column("month")]));
    const auto events = io::parse_number<Index>(table[table.column("events")]);
    if (!month || !events) file.fail_at(table.line(), "expected a date and a count");
    const Eigen::ArrayXd days = draw_dirichlet(Eigen::ArrayXd::Constant(28, 0.15), rng);
    for (Index i = 0; i < *events; ++i) {
      log.add(*month + std::chrono::days(draw_categorical(days, rng)),
              table[table.column("source")], table[table.column("target")], "");
    }
  }
  return blank_events(make_event_corpus(log), words);
}

/// Frames from the smoothed model, whose words follow Zipf's law. Every word occurs.
std::vector<WordId> draw_words(const Corpus& blank, Rng& rng) {
  auto truth =
      plant_smoothed_events(blank, {.frames = frames, .tau2 = 0.08 * 0.08, .sigma2 = 0.7 * 0.7});
  truth.simulate(rng);
  const Eigen::ArrayXd zipf = Eigen::ArrayXd::LinSpaced(words, 1, words).inverse();
  std::vector<boost::random::discrete_distribution<WordId>> phi;
  for (Index k = 0; k < frames; ++k) {
    const Eigen::ArrayXd weights = draw_dirichlet(300 * zipf / zipf.sum(), rng);
    phi.emplace_back(weights.begin(), weights.end());
  }
  std::vector<WordId> drawn;
  for (const Component k : truth.assignments()) drawn.push_back(phi[k](rng));
  for (WordId w = 0; w < words; ++w) drawn[w * blank.tokens() / words] = w;
  return drawn;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) fail("usage: benchmark_paper_size MONTH_COUNTS OUT");
  Rng rng(1);
  EventCorpus events = spread_over_days(argv[1], rng);
  events.corpus = events.corpus.with_words(draw_words(events.corpus, rng));
  io::write_events(argv[2], events);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
