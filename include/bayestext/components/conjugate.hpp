#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/state.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/simd.hpp>

#include <cmath>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A normal distribution, or one for each lane if `Value` is a vector.
template <class Value = double>
struct Normal {
  Value mean{};
  Value variance{};

  /// The posterior after data that measure this quantity as `value`, with the given precision.
  /// Precision 0 is no data. The product form keeps the variance positive at any scale.
  [[nodiscard]] Normal observe(Value value, Value precision) const {
    const Value posterior = variance / (1 + (variance * precision));
    return {mean + (posterior * precision * (value - mean)), posterior};
  }

  /// The posterior of the mean of `count` normal values that add up to `sum`.
  [[nodiscard]] Normal posterior(Value count, Value sum, Value noise_variance) const {
    return observe(count > 0 ? sum / count : mean, count / noise_variance);
  }

  template <class Engine>
  [[gnu::always_inline]] Value draw(Engine& engine) const {
    return mean + (simd::sqrt(variance) * draw_normal<Value>(engine));
  }
};

/// The scaled inverse chi-squared distribution of a variance: as if `strength` values had been
/// seen, with mean square `value`.
struct InverseChiSquared {
  double strength = 1;
  double value = 1;

  /// The posterior after `count` normal values of mean 0 whose squares add up to `squares`.
  [[nodiscard]] InverseChiSquared posterior(double count, double squares) const {
    return {strength + count, ((strength * value) + squares) / (strength + count)};
  }

  /// Up to a constant.
  [[nodiscard]] double log_density(double variance) const {
    return -(((strength / 2) + 1) * std::log(variance)) - (strength * value / (2 * variance));
  }

  template <class Engine>
  double draw(Engine& engine) const {
    return strength * value / 2 * std::exp(-draw_log_gamma(strength / 2, engine));
  }

  void check(std::string_view name) const {
    require_prior(concat(name, ".strength"), strength);
    require_prior(concat(name, ".value"), value);
  }

  /// As the prior of the hyperparameter `name`; see `State::same_rule`.
  void same_rule(State& state, std::string_view name, bool learned) const {
    state.same_rule(name, learned, [&] {
      state.same("prior/strength", strength);
      state.same("prior/value", value);
    });
  }
};

/// The gamma distribution, with mean shape / rate.
struct Gamma {
  double shape = 1;
  double rate = 1;

  /// Up to a constant.
  [[nodiscard]] double log_density(double x) const {
    return ((shape - 1) * std::log(x)) - (rate * x);
  }

  template <class Engine>
  double draw(Engine& engine) const {
    return std::exp(draw_log_gamma(shape, engine)) / rate;
  }

  void check(std::string_view name) const {
    require_prior(concat(name, ".shape"), shape);
    require_prior(concat(name, ".rate"), rate);
  }

  /// As the prior of the hyperparameter `name`; see `State::same_rule`.
  void same_rule(State& state, std::string_view name, bool learned) const {
    state.same_rule(name, learned, [&] {
      state.same("prior/shape", shape);
      state.same("prior/rate", rate);
    });
  }
};

inline bool within_limits(double prior) {
  return prior >= limits::smallest_prior && prior <= limits::largest_prior;
}

/// Learned priors and variances are truncated to their limits. Keeping `current` when all tries
/// fall outside leaves that truncated distribution invariant too.
template <class Distribution, class Engine>
double draw_within_limits(const Distribution& distribution, double current, Engine& engine) {
  for (Index tries = 0; tries < 1000; ++tries) {
    if (const double draw = distribution.draw(engine); within_limits(draw)) return draw;
  }
  return current;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
