#pragma once

// Loops over the vectors of a row.

#include <bayestext/math/simd.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>

namespace bayestext::inline BAYESTEXT_WIDTH::simd {

/// Vector number `v` of rows without padding, which hold `size` values. Lanes past their end load
/// as zeros.
template <class T, bool Whole>
struct Part {
  Index size;
  Index v;

  [[nodiscard, gnu::always_inline]] Vector<T> load(const T* row) const {
    if constexpr (Whole) return simd::load(row, v);
    return simd::load(std::span(row, size), v);
  }

  [[nodiscard, gnu::always_inline]] Vector<T> load_counts(const Count* row) const {
    if constexpr (Whole && std::same_as<T, float>) return to_floats(simd::load(row, v));
    return load_as<T>(std::span(row, size), v);
  }

  [[gnu::always_inline]] void store(T* row, Vector<T> values) const {
    Whole ? simd::store(row, v, values) : simd::store(std::span(row, size), v, values);
  }

  [[nodiscard]] Vector<T> keep(Vector<T> values) const {
    return Whole ? values : keep_within(size, v, values);
  }
};

/// Calls `visit(part)` for each vector of such rows. Only the last one pays for their ragged end.
template <class T, class Visit>
[[gnu::always_inline]] inline void for_each_vector(Index size, const Visit& visit) {
  const Index whole = size / width_of<T>;
  for (Index v = 0; v < whole; ++v) visit(Part<T, true>{size, v});
  if (whole * width_of<T> < size) visit(Part<T, false>{size, whole});
}

/// Calls `visit` with `vectors` as a constant if it is at most `Most`, and otherwise with 0. Short
/// rows then get loops of a fixed length.
template <Index Most, class Visit>
void with_vectors(Index vectors, const Visit& visit) {
  if constexpr (Most > 0) {
    if (vectors != Most) {
      with_vectors<Most - 1>(vectors, visit);
      return;
    }
  }
  visit(std::integral_constant<Index, Most>());
}

/// Calls `visit(k)` for each positive lane k of the vectors `values(0)`, `values(1)` and so on. It
/// takes 64 lanes at a time, so that few branches depend on the values.
template <class Values, class Visit>
[[gnu::always_inline]] inline void for_each_positive(Index vectors, const Values& values,
                                                     const Visit& visit) {
  using V = decltype(values(0));
  constexpr Index lanes = width_of<Lane<V>>;
  for (Index first = 0; first < vectors; first += 64 / lanes) {
    std::uint64_t found = 0;
    for (Index v = std::min(first + (64 / lanes), vectors) - 1; v >= first; --v) {
      found = (found << lanes) | lanes_less(V{}, values(v));
    }
    for (; found != 0; found &= found - 1) visit((first * lanes) + std::countr_zero(found));
  }
}

/// Calls `visit(k, counts[k])` for each count above 0.
template <class Visit>
void for_each_count(std::span<const Count> counts, const Visit& visit) {
  for_each_positive(
      vectors_for(std::ssize(counts)), [&](Index v) { return to_floats(load(counts, v)); },
      [&](Index k) { visit(k, counts[k]); });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::simd
