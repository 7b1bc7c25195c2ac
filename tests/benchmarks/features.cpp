// Times single features through the C++ API, on one thread. Each line is a name, a tab and seconds.
//
//   benchmark_features ffbs
//   benchmark_features appendix EVENTS FRAMES    One sweep of the samplers of the paper's appendix
//   benchmark_features shapes                    For each token: sweeps and summaries on unusual
//   data benchmark_features components                For each call

#include <bayestext/analysis/analysis.hpp>
#include <bayestext/bayestext.hpp>
#include <bayestext/io/io.hpp>

#include <functional>
#include <iostream>
#include <string>
#include <vector>

namespace {

using namespace bayestext;

constexpr ChainOptions one_thread{.threads = 1};

void report(const std::string& name, Index units, const std::function<void()>& work) {
  work();
  const Stopwatch watch;
  Index repeats = 0;
  for (Index batch = 1; watch.seconds() < 0.3; batch *= 2) {
    for (Index i = 0; i < batch; ++i) work();
    repeats += batch;
  }
  std::cout << name << '\t' << watch.seconds() / static_cast<double>(repeats * units) << '\n';
}

void time_ffbs() {
  Rng rng(1);
  const Eigen::ArrayXXd many =
      Eigen::ArrayXXd::NullaryExpr(1149, 1000, [&] { return draw_normal(rng); });
  const StepValues all(many);
  const StepValues one(many.col(0));
  report("1", 1, [&] { Ffbs<>(one, {.step_variance = 0.01}).sample(rng); });
  report("1000 floats", 1, [&] { FfbsLanes<float>(all, {.step_variance = 0.01}).sample(rng); });
  report("1000", 1, [&] { FfbsLanes<>(all, {.step_variance = 0.01}).sample(rng); });
}

void time_components() {
  Rng rng(1);
  for (const Index size : {5, 1000}) {
    DirichletMultinomial counts(size, 1000, 0.01);
    std::vector<double> values(size);
    report(concat("Dirichlet-multinomial, K=", size, ": add, predict, remove"), 1, [&] {
      counts.add(7, 3);
      counts.predictive(7, as_span(values));
      counts.remove(7, 3);
    });
    const std::vector<double> ones(size, 1);
    const std::vector<double> likelihood(size + 3, 0.1);
    report(concat("Beta switch, T=", size), 1,
           [&] { BetaSwitch(4, 1).draw<double>({7, 2}, ones, {1, 1, 1}, likelihood, rng); });
    const std::vector<Count> seen(size, 2);
    const auto time_step = [&](const char* name, auto step) {
      report(concat(name, ", K=", size), 1,
             [&] { step_eta(step, values, {seen, ones, ones}, rng); });
    };
    time_step("Per-cell Laplace step", PerCellLaplace());
    time_step("Full Laplace step", FullLaplace());
  }
  double x = 1;
  report("Slice step", 1, [&] { x = slice_sample(x, [](double y) { return -y * y; }, rng); });
  for (const Index draws : {250, 100'000}) {
    const Eigen::ArrayXXd chains =
        Eigen::ArrayXXd::NullaryExpr(draws, 4, [&] { return draw_normal(rng); });
    report(concat("R-hat and ESS, 4 chains of ", draws), 1,
           [&] { static_cast<void>(diagnose(chains)); });
  }
}

template <class Model>
void time_model(const std::string& name, Model model) {
  const Index tokens = model.corpus().tokens();
  run(model, {.sweeps = 10});
  report(name + "\tsweep", tokens, [&] { model.sweep(); });
  volatile double log_joint = 0;
  report(name + "\tlog joint", tokens, [&] { log_joint = model.log_joint(); });
  Posterior posterior(model);
  report(name + "\tposterior means", tokens, [&] { posterior.add(model); });
}

/// Words by Zipf's law; a share `dominant` of the tokens is word 0 besides.
Corpus zipf_words(const Corpus& blank, double dominant = 0) {
  Rng rng(1);
  std::vector<WordId> words(blank.tokens());
  for (WordId& word : words) {
    const double rank = std::pow(blank.vocabulary().size(), draw_uniform(rng));
    word = draw_uniform(rng) < dominant ? 0 : static_cast<WordId>(rank) - 1;
  }
  return blank.with_words(words);
}

void time_shapes() {
  const auto lda = [](const std::string& name, Index documents, Index length, Index words,
                      double dominant = 0) {
    time_model("LDA, " + name,
               make_lda(zipf_words(blank_documents(documents, length, words), dominant), {37},
                        one_thread));
  };
  lda("50 documents of 20", 50, 20, 200);
  lda("2,000 documents of 100", 2000, 100, 10'000);
  lda("20,000 documents of 100", 20'000, 100, 10'000);
  lda("200,000 documents of 3", 200'000, 3, 10'000);
  lda("one document of 1,000,000", 1, 1'000'000, 10'000);
  lda("one word is half of all", 10'000, 100, 10'000, 0.5);
  lda("1,000,000 words", 20'000, 100, 1'000'000);
  const auto events = [](const std::string& name, const BlankEventOptions& shape) {
    Rng rng(1);
    time_model("Events, " + name,
               make_smoothed_events(zipf_words(blank_events(shape, rng).corpus), {37}, one_thread));
  };
  events("20 dyads, 300 steps", {20, 300, 4});
  events("200 dyads, 300 steps", {200, 300, 4});
  events("20 dyads, 3,000 steps", {20, 3000, 4});
  events("one dyad, 1,000 steps of 300", {1, 1000, 300});
  events("20 dyads, 8,000 mostly empty steps", {20, 8000, 0.2});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> given(argv + 1, argv + argc);
  if (given.at(0) == "appendix") {
    const EventCorpus events = make_event_corpus(io::read_events({given.at(1)}));
    auto model =
        make_appendix_events(events.corpus, {.frames = std::stol(given.at(2))}, one_thread);
    report("sweep", 1, [&] { model.sweep(); });
  }
  if (given[0] == "ffbs") time_ffbs();
  if (given[0] == "shapes") time_shapes();
  if (given[0] == "components") time_components();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
