#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/simd.hpp>

#include <bit>

namespace bayestext::inline BAYESTEXT_WIDTH {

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

/// A step from one category to the next that keeps their distribution, and stays put less often
/// than a fresh draw does. The weights lie on a circle; a uniform point of the current category
/// moves about half way round. Any turn keeps a uniform point uniform, and a random one reaches all
/// points.
struct Overrelaxation {
  float uniform = 0;
  /// As a part of the circle.
  float turn = 0;

  static float random_turn(float uniform) { return 0.35F + (0.3F * uniform); }

  /// The current category spans `low` to `high`, of 0 to `total`.
  [[nodiscard]] simd::Floats from(float low, float high, float total) const {
    const simd::Floats point = simd::all((turn * total) + (low + (uniform * (high - low))));
    return point - (point < total ? simd::Floats{} : simd::all(total));
  }
};

/// `pick` in vector lanes. Weights are summed down each lane, so that the slow sum across lanes
/// happens once.
class LanePicker {
 public:
  static constexpr Index extra_vectors = 2;

  /// `scratch` has room for `vectors + extra_vectors`, and its first vector is zeros.
  LanePicker(float* scratch, Index vectors) : sums_(scratch + simd::width), vectors_(vectors) {}

  /// `weight(v)` gives vector number v of the weights, with zeros as padding.
  template <class Weight>
  [[gnu::always_inline]] void weigh(const Weight& weight) const {
    simd::Floats lane_totals = weight(0);
    simd::store(sums_, 0, lane_totals);
#pragma GCC unroll 4
    for (Index v = 1; v < vectors_; ++v) {
      lane_totals += weight(v);
      simd::store(sums_, v, lane_totals);
    }
    simd::store(sums_, vectors_, simd::running_sum(lane_totals));
  }

  [[nodiscard]] float total() const { return sums_[((vectors_ + 1) * simd::width) - 1]; }

  [[nodiscard, gnu::always_inline]] Index pick(float uniform) const {
    return at(simd::all(uniform * total()));
  }

  [[nodiscard, gnu::always_inline]] Index pick(Index current, Overrelaxation step) const {
    const float* lane = sums_ + ((vectors_ - 1) * simd::width) + (current & (simd::width - 1));
    const float before = lane[simd::width] - lane[0];
    return at(step.from(before + sums_[current - simd::width], before + sums_[current], total()));
  }

 private:
  [[nodiscard, gnu::always_inline]] Index at(simd::Floats point) const {
    const simd::Floats lane_totals = simd::load(sums_, vectors_ - 1);
    const simd::Floats left = point - (simd::load(sums_, vectors_) - lane_totals);
    const unsigned hits =
        simd::lanes_less(left, lane_totals) & ~simd::lanes_less(left, simd::Floats{});
    // Rounding leaves a gap between lanes about once in ten million draws.
    if (hits == 0) [[unlikely]] {
      return heaviest(sums_, vectors_);
    }
    const int lane = std::countr_zero(hits);
    if (vectors_ == 1) return lane;
    simd::Ints passed{};
#pragma GCC unroll 4
    for (Index v = 0; v < vectors_ - 1; ++v)
      passed = simd::count_at_most(passed, simd::load(sums_, v), left);
    return (passed[lane] * simd::width) + lane;
  }

  [[gnu::cold, gnu::noinline]] static Index heaviest(const float* sums, Index vectors) {
    Index chosen = 0;
    float best = 0;
    for (Index k = 0; k < vectors * simd::width; ++k) {
      const float weight = sums[k] - sums[k - simd::width];
      if (weight > best) {
        best = weight;
        chosen = k;
      }
    }
    require_positive("the largest weight of a token", best);
    return chosen;
  }

  float* sums_;
  Index vectors_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
