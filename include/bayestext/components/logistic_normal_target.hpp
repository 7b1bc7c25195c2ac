#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/state.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/softmax.hpp>

#include <Eigen/Core>

#include <concepts>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The posterior of one context's eta: N(eta | mean, 1 / precision) Mult(counts | softmax(eta)).
/// It views its three arrays and owns none.
template <std::floating_point Real>
struct LogisticNormalTarget {
  std::span<const Count> counts;
  std::span<const Real> mean;
  std::span<const Real> precision;

  [[nodiscard]] Index size() const { return std::ssize(counts); }
  [[nodiscard]] Count total() const { return as_array(counts).sum(); }

  /// Up to a constant.
  [[nodiscard]] double log_prior(const Eigen::ArrayXd& eta) const {
    return -0.5 * (as_array(precision).template cast<double>() *
                   (eta - as_array(mean).template cast<double>()).square())
                      .sum();
  }

  /// Up to a constant.
  [[nodiscard]] double log_density(const Eigen::ArrayXd& eta) const {
    return log_prior(eta) +
           (as_array(counts).template cast<double>() * (eta - log_sum_exp(as_span(eta)))).sum();
  }

  void check(Index eta_size) const {
    require_size("the logistic-normal counts", size(), require_components("eta's size", eta_size));
    require_size("the logistic-normal mean", std::ssize(mean), eta_size);
    require_size("the logistic-normal precision", std::ssize(precision), eta_size);
    for (Index k = 0; k < eta_size; ++k) {
      require_at_least("a logistic-normal count", counts[k], 0);
      require_finite("a logistic-normal mean", mean[k]);
      require_positive("a logistic-normal precision", precision[k]);
    }
  }
};

/// Counts of Metropolis-Hastings proposals.
struct Acceptance {
  double accepted = 0;
  double proposed = 0;

  [[nodiscard]] double rate() const { return proposed > 0 ? accepted / proposed : 0; }
  Acceptance& operator+=(const Acceptance& other) {
    accepted += other.accepted;
    proposed += other.proposed;
    return *this;
  }

  void state(State& state) {
    state("accepted", accepted);
    state("proposed", proposed);
  }
};

/// One context's eta, which a step changes in place, and its target.
template <std::floating_point Real>
struct EtaContext {
  std::span<Real> eta;
  LogisticNormalTarget<Real> target;
};

/// One exact update of each eta in a batch of equal sizes. A step keeps only scratch space, so each
/// thread works on its own copy.
template <class Step>
concept EtaStep =
    std::copyable<Step> && requires(Step step, std::span<const EtaContext<float>> batch, Rng& rng) {
      { step(batch, rng) } -> std::same_as<Acceptance>;
    };

/// Checks its input, which the step policies leave to their caller, and updates one `eta`.
template <class Step, class Values, class Engine>
Acceptance step_eta(Step& step, Values& eta,
                    const LogisticNormalTarget<typename Values::value_type>& target,
                    Engine& engine) {
  target.check(std::ssize(eta));
  for (const auto value : eta) require_finite("a value of eta", value);
  const EtaContext<typename Values::value_type> context{as_span(eta), target};
  return step(std::span(&context, 1), engine);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
