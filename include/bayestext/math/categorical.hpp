#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/simd.hpp>

#include <bit>
#include <span>

namespace bayestext {

/// The index at which the running sum of `weights` passes `uniform` times their total.
/// Never an index of weight zero.
template <class Weights>
Index pick(const Weights& weights, double uniform) {
  double total = 0;
  for (const double weight : weights) total += weight;
  double left = uniform * require_positive("the sum of the weights", total);
  Index chosen = 0;
  for (Index k = 0; k < std::ssize(weights) && left >= 0; ++k) {
    if (weights[k] > 0) chosen = k;
    left -= weights[k];
  }
  return chosen;
}

template <class Weights, class Engine>
Index draw_categorical(const Weights& weights, Engine& engine) {
  return pick(weights, draw_uniform(engine));
}

namespace detail {

[[gnu::cold, gnu::noinline]] inline Index heaviest(const float* sums, Index vectors) {
  Index chosen = 0;
  float best = 0;
  for (Index k = 0; k < vectors * simd::width; ++k) {
    const float weight = sums[k] - (k < simd::width ? 0 : sums[k - simd::width]);
    if (weight > best) {
      best = weight;
      chosen = k;
    }
  }
  require_positive("the largest weight of a token", best);
  return chosen;
}

}  // namespace detail

/// `pick` in vector lanes. `weight(v)` gives vector number v of the weights, with zeros as padding,
/// and `sums` is scratch space for as many vectors. Weights are summed down each lane, so that the
/// slow sum across lanes happens once.
template <class Weight>
[[gnu::always_inline]] inline Index pick_in_lanes(Index vectors, const Weight& weight,
                                                  float uniform, float* sums) {
  simd::Floats lane_totals = weight(0);
  simd::store(sums, 0, lane_totals);
  for (Index v = 1; v < vectors; ++v) {
    lane_totals += weight(v);
    simd::store(sums, v, lane_totals);
  }
  const simd::Floats through = simd::running_sum(lane_totals);
  const simd::Floats left = (uniform * simd::last(through)) - (through - lane_totals);
  const unsigned hits =
      simd::lanes_less(left, lane_totals) & ~simd::lanes_less(left, simd::Floats{});
  // Rounding leaves a gap between lanes about once in ten million draws.
  if (hits == 0) [[unlikely]] {
    return detail::heaviest(sums, vectors);
  }
  const int lane = std::countr_zero(hits);
  if (vectors == 1) return lane;
  simd::Ints passed{};
  for (Index v = 0; v < vectors - 1; ++v) {
    passed = simd::load(sums, v) <= left ? passed + 1 : passed;
  }
  return (passed[lane] * simd::width) + lane;
}

}  // namespace bayestext
