#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/math/rng.hpp>

#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A variance of a model: fixed if a value is given, and otherwise learned under a conjugate prior.
class LearnedVariance {
 public:
  LearnedVariance(const std::string& name, std::optional<double> fixed, double start,
                  const InverseChiSquared& prior)
      : start_(fixed ? require_prior(name, *fixed) : require_prior(name + "_start", start)),
        prior_(prior),
        learned_(!fixed) {
    prior.check(name + "_prior");
  }

  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] bool learned() const { return learned_; }

  /// Its next value, given `count` normal values whose squares add up to `squares`.
  double redraw(double current, double count, double squares, Rng& rng) const {
    return learned_ ? draw_within_limits(prior_.posterior(count, squares), current, rng) : current;
  }

  /// Minus infinity for a proposal outside the limits.
  [[nodiscard]] double log_prior_ratio(double proposed, double current) const {
    if (!within_limits(proposed)) return -std::numeric_limits<double>::infinity();
    return prior_.log_density(proposed) - prior_.log_density(current);
  }

  void same_rule(State& state, std::string_view name) const {
    prior_.same_rule(state, name, learned_);
  }

 private:
  double start_;
  InverseChiSquared prior_;
  bool learned_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
