#pragma once

#include "check.hpp"

#include <bayestext/bayestext.hpp>
#include <bayestext/testing/enumeration.hpp>
#include <bayestext/testing/geweke.hpp>

#include <vector>

namespace bayestext::test {

inline ChainOptions test_chain(Index threads = 0) {
  return {.seed = test_seed(), .threads = threads};
}

/// `testing::geweke_test` with the suite's seed.
template <class Model, class... More>
testing::Verdict seeded_geweke_test(const Model& model, testing::GewekeOptions options = {},
                                    const More&... more) {
  options.seed = test_seed();
  return testing::geweke_test(model, options, more...);
}

/// Compares the chain with an exact posterior of its assignments, by the mean of its logarithm.
/// `log_posterior(model)` gives that up to a constant, with all that the model learns integrated
/// out.
template <class Model>
testing::Verdict visits_test(Model model, const auto& log_posterior, Index sweeps = 300'000) {
  const Index tokens = model.corpus().tokens();
  Eigen::ArrayXd logs(std::lround(std::pow(model.components(), tokens)));
  for (Index state = 0; state < logs.size(); ++state) {
    model.set_assignments(testing::state_assignments(state, tokens, model.components()));
    logs[state] = log_posterior(model);
  }
  for (Index sweep = 0; sweep < 1000; ++sweep) model.sweep();
  return mean_test((logs * logs.exp()).sum() / logs.exp().sum(), sweeps, [&] {
    model.sweep();
    return logs[testing::state_number(model.assignments(), model.components())];
  });
}

/// Of a few chains, the one with the best log joint after `sweeps` of warm-up.
/// Any one of them may settle in a poor mode.
template <class Make>
auto best_chain(Index count, Index sweeps, const Make& make) {
  auto chains = make_chains(count, test_chain(), make);
  for (auto& model : chains.models) run(model, {.sweeps = sweeps, .warmup = sweeps - 1});
  return *std::ranges::max_element(chains.models, {},
                                   [](const auto& model) { return model.log_joint(); });
}

/// Two series on seven steps, with a late start, gaps, a shared step and a context without tokens.
inline Corpus gappy_panel() {
  return Corpus({.vocabulary = Vocabulary::numbered(4),
                 .words = {0, 1, 2, 3, 0, 0, 1, 2, 3, 3, 1, 0, 2},
                 .starts = {0, 3, 4, 8, 10, 10, 13},
                 .panel = Panel({0, 3, 6}, {0, 1, 5, 2, 4, 4}, 7)});
}

inline Corpus simulated_documents(Index documents, Index length, Index words, Index topics) {
  auto model = make_lda(blank_documents(documents, length, words), {topics, 0.2, 0.05});
  Rng rng(test_seed(7));
  model.simulate(rng);
  return model.corpus();
}

inline EventCorpus simulated_events(const BlankEventOptions& shape,
                                    const PlantedEventOptions& planted) {
  Rng rng(test_seed(7));
  EventCorpus events = blank_events(shape, rng);
  auto model = plant_smoothed_events(events.corpus, planted);
  model.simulate(rng);
  events.corpus = model.corpus();
  return events;
}

}  // namespace bayestext::test
