#pragma once

#include <bayestext/core/build.hpp>
#include <bayestext/core/function_ref.hpp>

#include <cstddef>
#include <cstdint>

namespace bayestext::inline BAYESTEXT_WIDTH {

using Index = std::ptrdiff_t;
using WordId = std::int32_t;
using Component = std::uint16_t;
/// An integer, because a float stops counting at 2^24.
using Count = std::int32_t;

inline constexpr Index cache_line = 64;

/// Input past these limits is refused.
namespace limits {
inline constexpr Index tokens = 1'000'000'000;
inline constexpr Index contexts = 100'000'000;
inline constexpr Index words = 100'000'000;
inline constexpr Index components = 10'000;
inline constexpr Index steps = 200'000;
inline constexpr Index sweeps = 100'000'000;
inline constexpr Index chains = 256;
inline constexpr Index threads = 4096;
/// Within this range the product of a context factor and a word factor is a normal float.
inline constexpr double smallest_prior = 1e-8;
inline constexpr double largest_prior = 1e8;
}  // namespace limits

/// The indices from `begin` up to, and not including, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  bool operator==(const Range&) const = default;
  [[nodiscard]] Index size() const { return end - begin; }
  [[nodiscard]] bool contains(Index index) const { return index >= begin && index < end; }
};

/// Part `part` of `size` items that are cut into `parts` nearly equal runs.
inline Range even_part(Index size, Index parts, Index part) {
  return {size * part / parts, size * (part + 1) / parts};
}

/// Where a token stands in its text, in bytes.
struct TextSpan {
  std::int32_t begin = 0;
  std::int32_t end = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
