// Four models from outside the library. Each is proven exact by one call, and then gets chains,
// threads, diagnostics, held-out scores and checkpoints without any code of its own.

#include "drifting_threads.hpp"
#include "grouped_words.hpp"
#include "mean_reverting.hpp"
#include "regression.hpp"

#include <bayestext/analysis/convergence.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/testing/geweke.hpp>

#include <filesystem>
#include <iostream>

namespace examples {
namespace {

/// Two series of four contexts each, with gaps.
Corpus tiny_panel() {
  return Corpus({.vocabulary = Vocabulary::numbered(3),
                 .words = {0, 0, 1, 0, 2, 1, 1, 2, 2, 2, 0, 2, 2, 1, 0, 0},
                 .starts = {0, 2, 4, 6, 8, 10, 12, 14, 16},
                 .panel = Panel({0, 4, 8}, {0, 1, 2, 5, 1, 2, 4, 5}, 6),
                 .columns = Columns()
                                .add_numbers("age", {-1, -0.7, -0.4, -0.1, 0.1, 0.4, 0.7, 1})
                                .add_texts("side", {"a", "b", "a", "b", "a", "a", "b", "b"})});
}

template <class Mean>
Admixture<LogisticNormal<Mean>> model_with(const Mean& mean, const Corpus& corpus,
                                           const ChainOptions& chain = {}) {
  return {corpus, LogisticNormal({.components = 2, .sigma2_prior = {10, 0.5}}, mean),
          DirichletWords(), chain};
}

/// `make(corpus, chain_options)` gives a model.
template <class Make>
bool try_out(const char* name, const Make& make) {
  const testing::Verdict exactness = testing::geweke_test(make(tiny_panel(), {}));

  auto chains =
      make_chains(2, {}, [&](const ChainOptions& chain) { return make(tiny_panel(), chain); });
  std::vector heldout(2, HeldOutTokens({{.context = 0, .word = 0}, {.context = 5, .word = 2}}));
  const Convergence convergence =
      assess_convergence(pool(fit_chains(chains, {.sweeps = 4000}, heldout)));

  auto model = make(tiny_panel(), {});
  Fit first_half = start_fit(model, {.sweeps = 4000});
  continue_fit(model, first_half, {.until = 2000});
  io::save("run.bin", model, first_half);

  auto restored = make(tiny_panel(), {});
  Fit whole = start_fit(restored);
  io::load("run.bin", restored, whole);
  continue_fit(restored, whole);
  std::filesystem::remove("run.bin");

  std::cout << name << "\n  Geweke test " << exactness << "\n  " << convergence.verdict.front()
            << "\n  Held-out log likelihood: " << heldout.front().score().per_token() << '\n';
  return exactness.passed() && restored.log_joint() == chains.models.front().log_joint();
}

/// The posterior mean of a quantity that needs no labels, with its standard error.
template <class Model>
Diagnostics mean_fit(Model model) {
  std::vector<double> values;
  run(model, {.sweeps = 40'000, .warmup = 1000}, [&](const Model& now, const Progress& progress) {
    if (progress.phase == Phase::sampling) values.push_back(now.prior().log_prob(now.context(3)));
  });
  return diagnose(as_array(as_span(values)));
}

bool agrees_with_the_random_walk() {
  const RandomWalk walk({.tau2 = 0.3, .first_variance = 1, .global = {.alpha = {0, 0}}});
  const Diagnostics own = mean_fit(model_with(MeanReverting(1, 0.3), tiny_panel()));
  const Diagnostics built_in = mean_fit(model_with(walk, tiny_panel()));
  std::cout << "At rho = 1: " << own.mean << ", and with the built-in walk: " << built_in.mean
            << '\n';
  return std::abs(own.mean - built_in.mean) < 5 * std::hypot(own.mcse, built_in.mcse);
}

}  // namespace
}  // namespace examples

int main() {
  using namespace examples;
  const RandomWalkOptions walk{
      .tau2_prior = {10, 0.1}, .first_variance = 1, .global = {.alpha_variance = 1}};
  const bool right =
      try_out("Mean reversion",
              [](const Corpus& corpus, const ChainOptions& chain) {
                return model_with(MeanReverting(0.7, 0.3), corpus, chain);
              }) &&
      try_out("Covariates",
              [](const Corpus& corpus, const ChainOptions& chain) {
                return model_with(Regression{{"age"}}, corpus, chain);
              }) &&
      try_out("Words by group",
              [](const Corpus& corpus, const ChainOptions& chain) {
                return Admixture(corpus, Dirichlet({2}), GroupedWords{"side", 1}, chain);
              }) &&
      try_out("Drifting threads",
              [&](const Corpus& corpus, const ChainOptions& chain) {
                return make_drifting_threads(corpus, 2, 2, walk, chain);
              }) &&
      agrees_with_the_random_walk();
  return right ? 0 : 1;
}
