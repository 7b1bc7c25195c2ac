// Our side of speed.py's comparisons of LDA, JTI and inference. TOKENS has a document on each line.
//
//   benchmark_documents lda|jti TOKENS K THREADS SEED SWEEPS OUT [GOAL...]
//     Prints the seconds so far after each sweep. It goes on past SWEEPS until the log joint per
//     token has reached every goal, and writes the assignments of the sweep that reached goal i to
//     OUT.i.
//   benchmark_documents infer TOKENS K DOCUMENTS
//     Prints the seconds of 100 sweeps of the first documents: one at a time, and as a batch.

#include <bayestext/bayestext.hpp>
#include <bayestext/io/io.hpp>

#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

using namespace bayestext;

constexpr double alpha = 0.1;
constexpr double beta = 0.01;

template <class Model>
void race(Model model, Index sweeps, const std::string& out, std::map<Index, double> goals) {
  double seconds = 0;
  while (model.sweeps() < sweeps || (!goals.empty() && model.sweeps() < 5 * sweeps)) {
    const Stopwatch watch;
    model.sweep(model.sweeps() < sweeps / 2 ? Phase::warmup : Phase::sampling);
    seconds += watch.seconds();
    std::cout << "sweep " << seconds << '\n';
    if (goals.empty()) continue;
    const double reached = model.log_joint() / static_cast<double>(model.corpus().tokens());
    std::erase_if(goals, [&](const auto& goal) {
      if (reached < goal.second) return false;
      std::ofstream file(concat(out, '.', goal.first));
      for (const Component k : model.assignments()) file << k << '\n';
      std::cout << "goal_" << goal.first << ' ' << seconds << '\n';
      return true;
    });
  }
}

void time_inference(const Corpus& corpus, Index topics, Index count) {
  auto model = make_lda(corpus, {topics, alpha, beta});
  const Inferrer inferrer(model.prior(), fit(model, {.sweeps = 50}).posterior);
  std::vector<std::vector<std::string>> documents(count);
  CorpusBuilder builder;
  for (Index d = 0; d < count; ++d) {
    for (const WordId word : corpus.words(d))
      builder.add_term(documents[d].emplace_back(corpus.vocabulary()[word]));
    builder.end_document({});
  }
  const Corpus batch = std::move(builder).build();
  const Stopwatch singly;
  for (const auto& terms : documents) static_cast<void>(inferrer.infer(terms, {.threads = 1}));
  std::cout << "singly " << singly.seconds() << '\n';
  const Stopwatch together;
  static_cast<void>(inferrer.infer(batch, {.threads = 1}));
  std::cout << "batch " << together.seconds() << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> given(argv + 1, argv + argc);
  const Corpus corpus = io::read_tokens(given.at(1));
  const Index size = std::stol(given.at(2));
  if (given[0] == "infer") {
    time_inference(corpus, size, std::stol(given.at(3)));
    return 0;
  }
  const ChainOptions chain{.seed = std::stoul(given.at(4)), .threads = std::stol(given[3])};
  std::map<Index, double> goals;
  for (Index i = 7; i < std::ssize(given); ++i) goals[i - 7] = std::stod(given[i]);
  const Index sweeps = std::stol(given.at(5));
  if (given[0] == "lda") {
    race(make_lda(corpus, {size, alpha, beta}, chain), sweeps, given.at(6), goals);
  } else {
    race(make_jti(corpus, {size - 3, 3, alpha, alpha, beta, beta, 4, 1}, chain), sweeps,
         given.at(6), goals);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
