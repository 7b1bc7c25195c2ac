#pragma once

#include <bayestext/math/elementary.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/rows.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <span>
#include <type_traits>

namespace bayestext::inline BAYESTEXT_WIDTH {

template <std::floating_point Real>
[[gnu::always_inline]] inline Real largest_of(std::span<const Real> values) {
  constexpr Real lowest = std::numeric_limits<Real>::lowest();
  auto peaks = simd::all<simd::Vector<Real>>(lowest);
  for (Index v = 0; v < simd::vectors_for<Real>(std::ssize(values)); ++v) {
    peaks = simd::max(peaks, simd::load(values, v, lowest));
  }
  return simd::largest(peaks);
}

/// The sum of exp(value - peak). `visit(part, exponentials)` lets other sums share the loop.
template <std::floating_point Real, class Visit>
[[gnu::always_inline]] inline Real sum_exponentials(std::span<const Real> values, Real peak,
                                                    const Visit& visit) {
  simd::Vector<Real> total{};
  simd::for_each_vector<Real>(std::ssize(values), [&](auto part) {
    const simd::Vector<Real> exponentials = part.keep(simd::exp(part.load(values.data()) - peak));
    visit(part, exponentials);
    total += exponentials;
  });
  return simd::sum(total);
}

template <std::floating_point Real>
Real log_sum_exp(std::span<const Real> values) {
  const Real peak = largest_of(values);
  return peak + std::log(sum_exponentials(values, peak, [](auto, auto) {}));
}

/// Writes exp(values), scaled so that the largest is 1, to `out`, which may be `values` itself.
template <std::floating_point Real>
void exponentials(std::span<const std::type_identity_t<Real>> values, std::span<Real> out) {
  const Real peak = largest_of(values);
  for (Index v = 0; v < simd::vectors_for<Real>(std::ssize(values)); ++v) {
    simd::store(out, v, simd::exp(simd::load(values, v) - peak));
  }
}

/// The same, scaled to sum to 1.
template <std::floating_point Real>
void softmax(std::span<const std::type_identity_t<Real>> values, std::span<Real> out) {
  exponentials(values, out);
  normalise(out);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
