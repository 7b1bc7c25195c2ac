#pragma once

#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/testing/verdict.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::testing {

struct GewekeOptions {
  Index chains = 2000;
  Index sweeps = 20;
  std::uint64_t seed = 1;
};

/// What `geweke_test` watches in any model: its parameters, its log joint and the two parts of it
/// that tie assignments to words and contexts, and each context's shares and counts.
template <class Model>
Parameters geweke_statistics(const Model& model) {
  Parameters statistics = model.parameters().of_posterior();
  statistics.add("log_joint", model.log_joint());
  statistics.add("log p(words)", model.log_prob_of_words());
  Eigen::ArrayXf shares(model.components());
  for (Index c = 0; c < model.corpus().contexts(); ++c) {
    const std::string context = " of context " + std::to_string(c);
    model.shares(c, as_span(shares));
    statistics.add("log p(assignments)" + context, model.prior().log_prob(model.context(c)));
    statistics.add_per_component("share" + context, shares.cast<double>());
    statistics.add_per_component("count" + context,
                                 as_array(model.context(c).counts).template cast<double>());
  }
  return statistics;
}

/// Each statistic's asinh, which tames heavy tails, and then its square, which shows a wrong
/// spread.
inline Eigen::ArrayXd moments_of(const Parameters& statistics) {
  const Eigen::ArrayXd tamed =
      as_array(as_span(statistics.values())).unaryExpr([](double x) { return std::asinh(x); });
  Eigen::ArrayXd moments(2 * tamed.size());
  moments << tamed, tamed.square();
  return moments;
}

/// `drifts` has a row for each independent replicate, with the change in its `moments_of`.
inline Verdict drift_verdict(const std::vector<std::string>& names, const Eigen::ArrayXXd& drifts) {
  Verdict verdict;
  for (Index i = 0, count = std::ssize(names); i < count; ++i) {
    verdict.add_mean_zero(names[i], drifts.col(i));
    verdict.add_mean_zero("the spread of " + names[i], drifts.col(count + i));
  }
  return verdict;
}

/// Geweke's (2004) joint-distribution test. Each chain starts from a draw of the whole model, then
/// alternates sweeps with fresh words; if the sweeps are right, no statistic drifts from its start.
/// The chains are independent, so no autocorrelation has to be estimated. Use a small corpus, and
/// priors tight enough that the data matter. `more(model, statistics)` may add statistics.
template <class Model, class More>
Verdict geweke_test(Model model, const GewekeOptions& options, const More& more) {
  require_at_least("the number of chains", options.chains, 1000);
  require_at_least("the number of sweeps", options.sweeps, 1);
  std::vector<std::string> names;
  const auto measure = [&] {
    Parameters statistics = geweke_statistics(model);
    more(std::as_const(model), statistics);
    if (names.empty()) names = statistics.names();
    return moments_of(statistics);
  };

  Rng rng(options.seed);
  Eigen::ArrayXXd drifts;
  for (Index chain = 0; chain < options.chains; ++chain) {
    model.simulate(rng);
    Eigen::ArrayXd drift = -measure();
    for (Index sweep = 0; sweep < options.sweeps; ++sweep) {
      if (sweep > 0) model.simulate_words(rng);
      model.sweep();
      drift += measure() / static_cast<double>(options.sweeps);
    }
    drifts.resize(options.chains, drift.size());
    drifts.row(chain) = drift;
  }
  return drift_verdict(names, drifts);
}

template <class Model>
Verdict geweke_test(const Model& model, const GewekeOptions& options = {}) {
  return geweke_test(model, options, [](const Model&, Parameters&) {});
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::testing
