#pragma once

#include <bayestext/math/draws.hpp>
#include <bayestext/testing/verdict.hpp>

#include <Eigen/Core>
#include <boost/math/special_functions/erf.hpp>

#include <cstdint>
#include <functional>
#include <numbers>

namespace bayestext::inline BAYESTEXT_WIDTH::testing {

/// Parameters drawn from their prior, and a sampler of their posterior given data drawn from them.
struct Experiment {
  Eigen::ArrayXd truth;
  /// Successive draws must be nearly independent, of each other and of the truth: thin a chain.
  std::function<Eigen::ArrayXd(Rng&)> draw;
};

struct CalibrationOptions {
  Index experiments = 2000;
  Index draws = 19;
  std::uint64_t seed = 1;
};

/// The posterior-quantile test of Cook, Gelman and Rubin (2006). If the sampler is right, the
/// truth's quantile among the draws is uniform, so its normal score has mean 0 and mean square 1.
template <class MakeExperiment>
Verdict calibration_test(const MakeExperiment& make_experiment,
                         const CalibrationOptions& options = {}) {
  require_at_least("the number of experiments", options.experiments, 1000);
  require_at_least("the number of draws", options.draws, 1);
  Rng rng(options.seed);
  Eigen::ArrayXXd scores;
  for (Index e = 0; e < options.experiments; ++e) {
    const Experiment experiment = make_experiment(rng);
    Eigen::ArrayXd ranks = Eigen::ArrayXd::Zero(experiment.truth.size());
    Eigen::ArrayXd ties = ranks;
    for (Index d = 0; d < options.draws; ++d) {
      const Eigen::ArrayXd draw = experiment.draw(rng);
      ranks += (draw < experiment.truth).template cast<double>();
      ties += (draw == experiment.truth).template cast<double>();
    }
    scores.resize(options.experiments, ranks.size());
    for (Index i = 0; i < ranks.size(); ++i) {
      // Spreading a rank over its interval makes the quantile exactly uniform for any number of
      // draws.
      const double jitter = (draw_uniform(rng) * (1 - 2e-12)) + 1e-12;
      const double quantile =
          (ranks[i] + (jitter * (ties[i] + 1))) / static_cast<double>(options.draws + 1);
      scores(e, i) = std::numbers::sqrt2 * boost::math::erf_inv((2 * quantile) - 1);
    }
  }
  Verdict verdict;
  for (Index i = 0; i < scores.cols(); ++i) {
    verdict.add_mean_zero(concat("the location of parameter ", i), scores.col(i));
    verdict.add_mean_zero(concat("the spread of parameter ", i), scores.col(i).square() - 1);
  }
  return verdict;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::testing
