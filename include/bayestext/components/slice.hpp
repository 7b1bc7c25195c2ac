#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/math/draws.hpp>

#include <cmath>
#include <concepts>
#include <limits>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct SliceOptions {
  /// The first interval and each step outward. With `log_scale`, in log x.
  double width = 1;
  /// The interval never grows past this many widths.
  Index max_widths = 32;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  /// Move in log x, for a positive x. The density and the bounds stay those of x.
  bool log_scale = false;
};

namespace detail {

template <class LogDensity, class Engine>
double slice_step(double x, double density_at_x, const LogDensity& log_density,
                  const SliceOptions& options, Engine& engine) {
  const double level = density_at_x + draw_log_uniform(engine);
  const auto inside = [&](double y) { return log_density(y) >= level; };

  // Sharing the steps between the two ends at random is what keeps a bounded search reversible.
  double left = x - (options.width * draw_uniform(engine));
  double right = left + options.width;
  Index left_steps = draw_below(options.max_widths, engine);
  Index right_steps = options.max_widths - 1 - left_steps;
  for (; left_steps > 0 && inside(left); --left_steps) left -= options.width;
  for (; right_steps > 0 && inside(right); --right_steps) right += options.width;

  while (true) {
    const double y = left + ((right - left) * draw_uniform(engine));
    if (y == x || inside(y)) return y;
    (y < x ? left : right) = y;
  }
}

}  // namespace detail

/// One step of Neal's (2003) slice sampler, with stepping out and shrinkage. `log_density` need not
/// be normalised, and is called only within the bounds.
template <std::floating_point Real, class LogDensity, class Engine>
Real slice_sample(Real x, const LogDensity& log_density, Engine& engine,
                  const SliceOptions& options = {}) {
  require_positive("slice_sample: width", options.width);
  require_at_least("slice_sample: max_widths", options.max_widths, 1);
  require_between<double>("slice_sample: the current point", x, options.lower, options.upper);
  const auto at_x = require_finite<double>("slice_sample: the current log density", log_density(x));

  const auto bounded = [&](double y) -> double {
    const auto point = static_cast<Real>(y);
    const bool allowed = point >= options.lower && point <= options.upper && std::isfinite(point) &&
                         (point > 0 || !options.log_scale);
    return allowed ? log_density(point) : -std::numeric_limits<double>::infinity();
  };
  if (!options.log_scale) {
    return static_cast<Real>(detail::slice_step(x, at_x, bounded, options, engine));
  }
  const double log_x =
      std::log(require_positive<double>("slice_sample: a point on a log scale", x));
  const auto with_jacobian = [&](double y) { return bounded(std::exp(y)) + y; };
  const double log_y = detail::slice_step(log_x, at_x + log_x, with_jacobian, options, engine);
  return log_y == log_x ? x : static_cast<Real>(std::exp(log_y));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
