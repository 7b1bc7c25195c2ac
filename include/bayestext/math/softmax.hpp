#pragma once

#include <bayestext/math/simd.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <span>

namespace bayestext {

namespace detail {

template <std::floating_point Real>
Real largest_of(std::span<const Real> values) {
  constexpr Real lowest = std::numeric_limits<Real>::lowest();
  auto peaks = simd::all<simd::Vector<Real>>(lowest);
  for (Index v = 0; v < simd::vectors_for<Real>(std::ssize(values)); ++v) {
    peaks = simd::max(peaks, simd::load(values, v, lowest));
  }
  return simd::largest(peaks);
}

/// Hands `keep` each vector of exp(values - peak), and returns their sum.
template <std::floating_point Real, class Keep>
Real sum_of_exponentials(std::span<const Real> values, Real peak, const Keep& keep) {
  using Vector = simd::Vector<Real>;
  Vector total{};
  for (Index v = 0; v < simd::vectors_for<Real>(std::ssize(values)); ++v) {
    const Vector terms = simd::exp(simd::load(values, v) - peak);
    keep(v, terms);
    total += simd::within<Vector>(std::ssize(values), v) ? terms : Vector{};
  }
  return simd::sum(total);
}

}  // namespace detail

template <std::floating_point Real>
Real log_sum_exp(std::span<const Real> values) {
  const Real peak = detail::largest_of(values);
  return peak + std::log(detail::sum_of_exponentials(values, peak, [](Index, auto) {}));
}

/// Writes exp(values), scaled to sum to 1, to `out`, which may be `values` itself.
template <std::floating_point Real>
void softmax(std::span<const std::type_identity_t<Real>> values, std::span<Real> out) {
  const auto keep = [&](Index v, auto terms) { simd::store(out, v, terms); };
  const Real scale = 1 / detail::sum_of_exponentials(values, detail::largest_of(values), keep);
  for (Index v = 0; v < simd::vectors_for<Real>(std::ssize(out)); ++v) {
    simd::store(out, v, simd::load(out, v) * scale);
  }
}

}  // namespace bayestext
