#pragma once

// Draws that give the same values with every standard library.

#include <bayestext/core/error.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/simd.hpp>
#include <bayestext/math/softmax.hpp>

#include <Eigen/Core>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <cmath>
#include <concepts>
#include <span>

namespace bayestext {

namespace detail {

template <class Value, class Engine>
concept DrawsVectors = std::same_as<Value, simd::Floats> && std::same_as<Engine, Rng>;

}  // namespace detail

/// Uniform on [0, 1). `Value` is a number or a vector of them.
template <class Value = double, class Engine>
Value draw_uniform(Engine& engine) {
  if constexpr (detail::DrawsVectors<Value, Engine>) {
    return engine.uniforms();
  } else if constexpr (std::same_as<Value, double> && std::same_as<Engine, Rng>) {
    return static_cast<double>(static_cast<std::int64_t>(engine() >> 11U)) * 0x1p-53;
  } else {
    return simd::generate<Value>(
        [&] { return boost::random::uniform_01<simd::Lane<Value>>()(engine); });
  }
}

/// Standard normal. `Value` is a number or a vector of them.
template <class Value = double, class Engine>
[[gnu::always_inline]] inline Value draw_normal(Engine& engine) {
  if constexpr (detail::DrawsVectors<Value, Engine>) {
    return engine.normals();
  } else {
    return simd::generate<Value>([&] {
      return static_cast<simd::Lane<Value>>(boost::random::normal_distribution<>()(engine));
    });
  }
}

/// Fills whole vectors with standard normal draws.
template <std::floating_point Real, class Engine>
void draw_normals(Real* out, Index vectors, Engine& engine) {
  for (Index v = 0; v < vectors; ++v) simd::store(out, v, draw_normal<simd::Vector<Real>>(engine));
}

/// The log of a uniform draw; always finite.
template <class Engine>
double draw_log_uniform(Engine& engine) {
  return std::log(1 - draw_uniform(engine));
}

/// Uniform on 0 to `size - 1`.
template <class Engine>
Index draw_below(Index size, Engine& engine) {
  return boost::random::uniform_int_distribution<Index>(0, size - 1)(engine);
}

/// The Metropolis-Hastings decision on the ratio `factor * exp(log_ratio)`, for each lane.
/// A NaN ratio is rejected.
template <class Value, class Engine>
[[gnu::always_inline]] inline auto accept(Value log_ratio, Engine& engine,
                                          Value factor = simd::all<Value>(1)) {
  return 1 - draw_uniform<Value>(engine) <= factor * simd::exp(log_ratio);
}

/// Gamma(shape, 1) for a shape of at least 1, by Marsaglia and Tsang's method, which takes a
/// fraction of the time of Boost's.
template <class Engine>
double draw_gamma(double shape, Engine& engine) {
  const double d = shape - (1. / 3);
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double x = draw_normal(engine);
    const double root = 1 + (c * x);
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double u = 1 - draw_uniform(engine);
    if (u < 1 - 0.0331 * (x * x) * (x * x) ||
        std::log(u) < 0.5 * x * x + d * (1 - cube + std::log(cube))) {
      return d * cube;
    }
  }
}

/// The log of a Gamma(shape, 1) draw. At small shapes the draw itself would underflow.
template <class Engine>
double draw_log_gamma(double shape, Engine& engine) {
  if (require_positive("the shape of a gamma draw", shape) >= 1) {
    return std::log(draw_gamma(shape, engine));
  }
  const double boosted = std::log(draw_gamma(shape + 1, engine));
  return boosted + (draw_log_uniform(engine) / shape);
}

/// The log of a Beta(a, b) draw.
template <class Engine>
double draw_log_beta(double a, double b, Engine& engine) {
  const double first = draw_log_gamma(a, engine);
  const double odds = draw_log_gamma(b, engine) - first;
  return -(std::max(odds, 0.0) + std::log1p(std::exp(-std::abs(odds))));
}

template <class Engine>
Eigen::ArrayXd draw_dirichlet(Eigen::ArrayXd parameters, Engine& engine) {
  for (double& value : parameters) value = draw_log_gamma(value, engine);
  softmax(as_span(parameters), as_span(parameters));
  return parameters;
}

}  // namespace bayestext
