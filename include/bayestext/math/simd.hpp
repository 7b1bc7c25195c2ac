#pragma once

// The only header that knows about vector instructions. The rest of the library uses these types
// with the ordinary operators, including `mask ? a : b`. Most functions take plain numbers too, so
// that a formula is written once for both.

#include <bayestext/core/types.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace bayestext::inline BAYESTEXT_WIDTH::simd {

#ifdef __AVX512F__
inline constexpr Index bytes = 64;
#elifdef __AVX2__
inline constexpr Index bytes = 32;
#else
inline constexpr Index bytes = 16;
#endif

using Floats = float __attribute__((vector_size(bytes)));
using Doubles = double __attribute__((vector_size(bytes)));
using Ints = std::int32_t __attribute__((vector_size(bytes)));
using Bits = std::uint32_t __attribute__((vector_size(bytes)));

template <class T>
using Vector = std::conditional_t<std::same_as<std::remove_const_t<T>, float>, Floats,
                                  std::conditional_t<std::floating_point<T>, Doubles, Ints>>;

template <class V>
concept IsVector = std::same_as<V, Floats> || std::same_as<V, Doubles> || std::same_as<V, Ints>;

namespace detail {
template <class V>
auto first_lane(V values) {
  if constexpr (IsVector<V>) {
    return values[0];
  } else {
    return values;
  }
}
}  // namespace detail

/// The type of one lane; a plain number is its own.
template <class V>
using Lane = decltype(detail::first_lane(V{}));

template <class T>
inline constexpr Index width_of = bytes / static_cast<Index>(sizeof(T));
/// Lanes in `Floats` and `Ints`.
inline constexpr Index width = width_of<float>;

/// The vectors that hold `size` values.
template <class T = float>
constexpr Index vectors_for(Index size) {
  return (size + width_of<T> - 1) / width_of<T>;
}

/// `value` in every lane.
template <class V = Floats>
V all(Lane<V> value) {
  return value - V{};
}

/// Calls `value(lane)` for each lane in turn.
template <class V, class Value>
[[gnu::always_inline]] inline V from_lanes(const Value& value) {
  if constexpr (IsVector<V>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return V{static_cast<Lane<V>>(value(Index{I}))...};
    }(std::make_index_sequence<width_of<Lane<V>>>{});
  } else {
    return static_cast<V>(value(Index{0}));
  }
}

/// 0, 1, 2 and so on.
template <class V = Ints>
V lane_numbers() {
  return from_lanes<V>([](Index lane) { return lane; });
}

/// Vector number `v` of a padded row.
template <class T>
Vector<T> load(const T* row, Index v) {
  Vector<T> values;
  std::memcpy(&values, row + (v * width_of<T>), bytes);
  return values;
}

template <class T>
void store(T* row, Index v, Vector<T> values) {
  // A typed store, unlike memcpy, tells the compiler that only values of type T change.
  using Unaligned [[gnu::aligned(alignof(T))]] = Vector<T>;
  *reinterpret_cast<Unaligned*>(row + (v * width_of<T>)) = values;
}

/// Vector number `v` of a row without padding. Lanes past its end get `fill`.
template <class T>
[[gnu::always_inline]] inline Vector<T> load(std::span<T> row, Index v,
                                             std::remove_const_t<T> fill = 0) {
  const Index first = v * width_of<T>;
  const Index left = std::ssize(row) - first;
  if (left >= width_of<T>) return load(row.data(), v);
  auto values = all<Vector<T>>(fill);
#ifdef __AVX512F__
  if constexpr (sizeof(T) == 4) {
    const auto mask = static_cast<__mmask16>((1U << left) - 1);
    return std::bit_cast<Vector<T>>(
        _mm512_mask_loadu_ps(std::bit_cast<__m512>(values), mask, &row[first]));
  }
#elifdef __AVX2__
  if constexpr (sizeof(T) == 4) {
    const Ints mask = lane_numbers() < static_cast<int>(left);
    const auto* source = reinterpret_cast<const float*>(&row[first]);
    return mask ? std::bit_cast<Vector<T>>(_mm256_maskload_ps(source, std::bit_cast<__m256i>(mask)))
                : values;
  }
#endif
  for (Index lane = 0; lane < width_of<T>; ++lane) {
    if (lane < left) values[lane] = row[first + lane];
  }
  return values;
}

template <class T>
[[gnu::always_inline]] inline void store(std::span<T> row, Index v, Vector<T> values) {
  const Index first = v * width_of<T>;
  const Index left = std::ssize(row) - first;
  if (left >= width_of<T>) return store(row.data(), v, values);
#ifdef __AVX512F__
  if constexpr (sizeof(T) == 4) {
    const auto mask = static_cast<__mmask16>((1U << left) - 1);
    return _mm512_mask_storeu_ps(&row[first], mask, std::bit_cast<__m512>(values));
  }
#endif
  for (Index lane = 0; lane < width_of<T>; ++lane) {
    if (lane < left) row[first + lane] = values[lane];
  }
}

/// Which lanes of vector number `v` lie within a row of `size` values.
template <class V = Floats>
auto within(Index size, Index v) {
  return lane_numbers<V>() < static_cast<Lane<V>>(size - (v * width_of<Lane<V>>));
}

/// `values`, as vector number `v` of such a row, with zeros past its end.
template <class V>
V keep_within(Index size, Index v, V values) {
  return within<V>(size, v) ? values : V{};
}

inline Floats to_floats(Ints values) { return __builtin_convertvector(values, Floats); }

/// It rounds toward zero.
inline Ints to_ints(Floats values) { return __builtin_convertvector(values, Ints); }

/// Vector number `v` of a row of counts, as real numbers.
template <class Real>
Vector<Real> load_as(std::span<const Count> row, Index v) {
  if constexpr (std::same_as<Real, float>) {
    return to_floats(load(row, v));
  } else {
    Doubles values{};
    const Index first = v * width_of<double>;
    for (Index lane = 0; lane < width_of<double> && first + lane < std::ssize(row); ++lane) {
      values[lane] = row[first + lane];
    }
    return values;
  }
}

/// Data that are not const are fetched for writing, which takes them from other cores.
template <class T>
void prefetch(T* address) {
  __builtin_prefetch(address, std::is_const_v<T> ? 0 : 1);
  // Without a side effect, g++ deletes a loop or a function that only prefetches.
  __asm__ volatile("");
}

template <class V>
V min(V a, V b) {
  return a < b ? a : b;
}

template <class V>
V max(V a, V b) {
  return a > b ? a : b;
}

// g++ often turns the two above into a comparison and a blend.
#ifdef __AVX512F__
inline Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(0xffff, a, b); }
inline Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(0xffff, a, b); }
#elifdef __AVX2__
inline Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
#elifdef __SSE2__
inline Floats min(Floats a, Floats b) { return _mm_min_ps(a, b); }
inline Floats max(Floats a, Floats b) { return _mm_max_ps(a, b); }
#endif

template <class V>
V abs(V values) {
  return max(values, -values);
}

/// False for NaN.
template <class V>
auto is_number(V values) {
  return values <= std::numeric_limits<Lane<V>>::infinity();
}

namespace detail {

/// Lane i gets lane `source(i)` of `a` followed by `b`.
template <class V, class Source, std::size_t... I>
V shuffle(V a, V b, Source /*source*/, std::index_sequence<I...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Source{}(I)...);
#else
  return __builtin_shuffle(a, b, decltype(a < b){Source{}(I)...});
#endif
}

template <class V, class Source>
V shuffle(V a, V b, Source source) {
  return shuffle(a, b, source, std::make_index_sequence<width_of<Lane<V>>>{});
}

template <int Distance, class V, class Combine>
Lane<V> reduce(V values, Combine combine) {
  if constexpr (Distance == 0) {
    return values[0];
  } else {
    const V partners = shuffle(values, values, [](int i) { return i ^ Distance; });
    return reduce<Distance / 2>(combine(values, partners), combine);
  }
}

}  // namespace detail

template <IsVector V>
Lane<V> sum(V values) {
  return detail::reduce<width_of<Lane<V>> / 2>(values, [](V a, V b) { return a + b; });
}

template <IsVector V>
Lane<V> largest(V values) {
  return detail::reduce<width_of<Lane<V>> / 2>(values, [](V a, V b) { return max(a, b); });
}

/// Lane i gets the sum of lanes 0 to i.
template <int Distance = 1>
Floats running_sum(Floats values) {
  if constexpr (Distance == width) {
    return values;
  } else {
    constexpr auto earlier = [](int i) { return i + static_cast<int>(width) - Distance; };
    return running_sum<2 * Distance>(values + detail::shuffle(Floats{}, values, earlier));
  }
}

#if defined(__AVX2__) && !defined(__AVX512F__)
/// AVX2 is slow to move lanes between its halves, so each is summed by itself first.
template <>
inline Floats running_sum<1>(Floats values) {
  values += std::bit_cast<Floats>(_mm256_slli_si256(std::bit_cast<__m256i>(values), 4));
  values += std::bit_cast<Floats>(_mm256_slli_si256(std::bit_cast<__m256i>(values), 8));
  const Floats ends = _mm256_permute_ps(values, 0xff);
  return values + _mm256_permute2f128_ps(ends, ends, 0x08);
}
#endif

/// Adds 1 to `counts` in the lanes where `a <= b`.
inline Ints count_at_most(Ints counts, Floats a, Floats b) {
  if constexpr (bytes == 64) return a <= b ? counts + 1 : counts;
  return counts - (a <= b);
}

/// The values of `table` at vector number `v` of `places`. Plain loads beat the gather instruction.
inline Floats gather(const float* table, const std::int32_t* places, Index v) {
  return from_lanes<Floats>(
      [table, own = places + (v * width)](Index lane) { return table[own[lane]]; });
}

/// The last lane, in every lane.
inline Floats last(Floats values) {
  return detail::shuffle(values, values, [](int) { return static_cast<int>(width) - 1; });
}

/// Bit i is set where lane i of `a` is less than lane i of `b`.
inline unsigned lanes_less(Floats a, Floats b) {
#ifdef __AVX512F__
  return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#elifdef __AVX2__
  return _mm256_movemask_ps(std::bit_cast<__m256>(a < b));
#elifdef __SSE2__
  return _mm_movemask_ps(std::bit_cast<__m128>(a < b));
#else
  return sum((a < b) & (1 << lane_numbers()));
#endif
}

inline unsigned lanes_less(Doubles a, Doubles b) {
  unsigned lanes = 0;
  for (Index lane = 0; lane < width_of<double>; ++lane)
    lanes |= (a[lane] < b[lane] ? 1U : 0U) << lane;
  return lanes;
}

/// Whether a comparison holds in any lane.
template <class Mask>
bool any(Mask mask) {
  if constexpr (std::same_as<Mask, bool>) {
    return mask;
  } else {
    return lanes_less(to_floats(std::bit_cast<Ints>(mask)), Floats{}) != 0;
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::simd
