#pragma once

// exp, log and sqrt of a number or of each lane. Eigen does them, except exp and log of float
// vectors: the samplers spend most of their time there, and need no special cases.

#include <bayestext/math/simd.hpp>

#include <Eigen/Core>

#include <bit>
#include <cmath>
#include <concepts>
#include <numbers>

namespace bayestext::inline BAYESTEXT_WIDTH::simd {

namespace detail {

template <class V, class Function>
[[gnu::always_inline, gnu::flatten]] inline V through_eigen(V values, Function function) {
  using Array = Eigen::Array<Lane<V>, width_of<Lane<V>>, 1>;
  V result;
  Eigen::Map<Array>(reinterpret_cast<Lane<V>*>(&result)) =
      function(Eigen::Map<const Array>(reinterpret_cast<const Lane<V>*>(&values)));
  return result;
}

/// exp(x) = 2^n exp(r), with a polynomial fitted to |r| <= log(2) / 2.
inline Floats exp_in_range(Floats x) {
  constexpr float rounder = 0x1.8p23F;  // Adding it leaves a whole number in the low bits.
  const Floats shifted = (x * std::numbers::log2e_v<float>)+rounder;
  const Floats n = shifted - rounder;
  constexpr float log2_head = 355.F / 512;  // Its product with n is exact.
  const Floats r = (x - (n * log2_head)) - (n * static_cast<float>(std::numbers::ln2 - log2_head));
  const Floats r2 = r * r;
  const Floats tail =
      (0.499992315F + (r * 0.166671146F)) + (r2 * (0.0418901571F + (r * 0.00831252033F)));
  const Floats near = (1 + r) + (r2 * tail);
  return std::bit_cast<Floats>(std::bit_cast<Bits>(near) + (std::bit_cast<Bits>(shifted) << 23U));
}

/// log(2^n m) = n log(2) + 2 atanh((m - 1) / (m + 1)), with m between sqrt(1/2) and sqrt(2).
inline Floats log_of_normal(Floats x) {
  constexpr auto lowest = std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2);
  const Ints offset = std::bit_cast<Ints>(x) - lowest;
  const auto m = std::bit_cast<Floats>((offset & 0x7fffff) + lowest);
  const Floats s = (m - 1) / (m + 1);
  const Floats s2 = s * s;
  const Floats series = 2 + (s2 * ((2.F / 3) + (s2 * ((2.F / 5) + (s2 * (2.F / 7))))));
  return (to_floats(offset >> 23) * std::numbers::ln2_v<float>)+(s * series);
}

}  // namespace detail

/// The argument is held to where the result is a normal number, because subnormals are slow.
/// NaN counts as minus infinity.
template <class V>
[[gnu::always_inline]] inline V exp(V values) {
  constexpr Lane<V> bound = std::same_as<Lane<V>, float> ? 80 : 700;
  values = min(max(values, all<V>(-bound)), all<V>(bound));
  if constexpr (std::same_as<V, Floats>) {
    return detail::exp_in_range(values);
  } else if constexpr (IsVector<V>) {
    return detail::through_eigen(values, [](const auto& x) { return x.exp(); });
  } else {
    return std::exp(values);
  }
}

/// Of positive, normal numbers.
template <class V>
[[gnu::always_inline]] inline V log(V values) {
  if constexpr (std::same_as<V, Floats>) {
    return detail::log_of_normal(values);
  } else if constexpr (IsVector<V>) {
    return detail::through_eigen(values, [](const auto& x) { return x.log(); });
  } else {
    return std::log(values);
  }
}

template <class V>
[[gnu::always_inline]] inline V sqrt(V values) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  if constexpr (std::same_as<V, Floats>) return _mm256_sqrt_ps(values);
#endif
  if constexpr (IsVector<V>) {
    return detail::through_eigen(values, [](const auto& x) { return x.sqrt(); });
  } else {
    return std::sqrt(values);
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::simd
