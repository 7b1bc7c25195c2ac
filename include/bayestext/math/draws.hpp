#pragma once

// Draws that give the same values with every standard library.

#include <bayestext/core/error.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/simd.hpp>
#include <bayestext/math/softmax.hpp>
#include <bayestext/math/special.hpp>

#include <Eigen/Core>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

template <class Value, class Engine>
concept DrawsVectors = std::same_as<Value, simd::Floats> && std::same_as<Engine, Rng>;

}  // namespace detail

/// Uniform on [0, 1). `Value` is a number or a vector of them.
template <class Value = double, class Engine>
Value draw_uniform(Engine& engine) {
  if constexpr (detail::DrawsVectors<Value, Engine>) {
    return engine.uniforms();
  } else if constexpr (std::floating_point<Value> && std::same_as<Engine, Rng>) {
    constexpr unsigned bits = std::numeric_limits<Value>::digits;
    return static_cast<Value>(static_cast<std::int64_t>(engine() >> (64 - bits))) /
           static_cast<Value>(1ULL << bits);
  } else {
    return simd::from_lanes<Value>(
        [&](Index) { return boost::random::uniform_01<simd::Lane<Value>>()(engine); });
  }
}

/// Standard normal. `Value` is a number or a vector of them.
template <class Value = double, class Engine>
[[gnu::always_inline]] inline Value draw_normal(Engine& engine) {
  if constexpr (detail::DrawsVectors<Value, Engine>) {
    return engine.normals();
  } else {
    return simd::from_lanes<Value>([&](Index) {
      return static_cast<simd::Lane<Value>>(boost::random::normal_distribution<>()(engine));
    });
  }
}

/// Fills whole vectors with standard normal draws.
template <std::floating_point Real, class Engine>
void draw_normals(Real* out, Index vectors, Engine& engine) {
  if constexpr (detail::DrawsVectors<simd::Vector<Real>, Engine>) {
    engine.fill_normals(out, vectors);
  } else {
    for (Index v = 0; v < vectors; ++v)
      simd::store(out, v, draw_normal<simd::Vector<Real>>(engine));
  }
}

/// Fills whole vectors with the logs of uniform draws.
template <std::floating_point Real, class Engine>
void draw_log_uniforms(Real* out, Index vectors, Engine& engine) {
  if constexpr (detail::DrawsVectors<simd::Vector<Real>, Engine>) {
    engine.fill_uniforms(out, vectors);
  } else {
    for (Index v = 0; v < vectors; ++v)
      simd::store(out, v, draw_uniform<simd::Vector<Real>>(engine));
  }
  for (Index v = 0; v < vectors; ++v) simd::store(out, v, simd::log(1 - simd::load(out, v)));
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
    if (u < 1 - (0.0331 * (x * x) * (x * x)) ||
        std::log(u) < (0.5 * x * x) + (d * (1 - cube + std::log(cube)))) {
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

/// The same for each lane, in single precision.
inline simd::Floats draw_log_gammas(simd::Floats shapes, Rng& rng) {
  const simd::Floats d = (shapes < 1 ? shapes + 1 : shapes) - (1.F / 3);
  const simd::Floats c = 1 / simd::sqrt(9 * d);
  simd::Floats log_cubes{};
  for (simd::Floats waiting = simd::all(1); simd::lanes_less(simd::Floats{}, waiting) != 0;) {
    const simd::Floats x = rng.normals();
    const simd::Floats t = c * x;
    const simd::Floats log_cube = 3 * simd::log(simd::max(1 + t, simd::all(1e-10F)));
    // Where t is small the terms of the exponent cancel, and its series takes over.
    const simd::Floats series =
        (t * t) * (t * t) * (-0.75F + (t * (0.6F + (t * (-0.5F + (t * (3.F / 7)))))));
    const simd::Floats direct = log_cube - (t * (3 + (t * (-1.5F + t))));
    const simd::Floats exponent = d * (simd::abs(t) < 0.1F ? series : direct);
    const simd::Ints done = (waiting > 0) & (t > -1) & accept(exponent, rng);
    log_cubes = done ? log_cube : log_cubes;
    waiting = done ? simd::Floats{} : waiting;
  }
  const simd::Floats boost = simd::log(1 - rng.uniforms()) / shapes;
  return simd::log(d) + log_cubes + (shapes < 1 ? boost : simd::Floats{});
}

/// Replaces the parameters of a Dirichlet distribution with a draw from it.
inline void draw_dirichlet_in_place(std::span<float> values, Rng& rng) {
  for (Index v = 0; v < simd::vectors_for(std::ssize(values)); ++v) {
    simd::store(values, v, draw_log_gammas(simd::load(values, v, 100), rng));
  }
  softmax(values, values);
}

/// The log of a Beta(a, b) draw.
template <class Engine>
double draw_log_beta(double a, double b, Engine& engine) {
  const double first = draw_log_gamma(a, engine);
  return -softplus(draw_log_gamma(b, engine) - first);
}

template <class Engine>
Eigen::ArrayXd draw_dirichlet(Eigen::ArrayXd parameters, Engine& engine) {
  for (double& value : parameters) value = draw_log_gamma(value, engine);
  softmax(as_span(parameters), as_span(parameters));
  return parameters;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
