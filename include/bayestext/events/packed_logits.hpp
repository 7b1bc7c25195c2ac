#pragma once

#include <bayestext/math/rows.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Holds a series' logits in about a byte each. A row is kept as its difference from the row
/// before, in 255 levels that span the largest difference. The first row is kept twice, and the
/// second time corrects the first.
class PackedLogits {
 public:
  static Index bytes(Index contexts, Index series, Index components) {
    return (contexts + series) * (components + 1);
  }

  explicit PackedLogits(Index components) : reached_(1, components), levels_(1, components) {}

  /// Writes the series' next row, and moves `out` past it.
  void pack(std::span<const float> row, std::int8_t*& out) {
    if (std::exchange(first_, false)) pack_difference(row, out);
    pack_difference(row, out);
  }

  /// Reads it, and moves `in` past it. The result lasts until the next call.
  std::span<const float> unpack(const std::int8_t*& in) {
    if (std::exchange(first_, false)) add_difference(in);
    add_difference(in);
    return reached_[0];
  }

 private:
  /// A level's size is a float with three bits of fraction, and its code counts from that of 1.
  static constexpr std::int32_t code_of_one = 127 * 8;
  static float size_of(std::int8_t code) {
    return std::bit_cast<float>((code + code_of_one) << 20);
  }

  void pack_difference(std::span<const float> row, std::int8_t*& out) {
    const auto difference = [&](Index v) { return simd::load(row, v) - reached_.load(0, v); };
    simd::Floats largest{};
    for (Index v = 0; v < reached_.vectors(); ++v)
      largest = simd::max(largest, simd::abs(difference(v)));
    const float least = std::clamp(simd::largest(largest) / 127, 2e-5F, 1e4F);
    const auto code =
        static_cast<std::int8_t>((std::bit_cast<std::int32_t>(least) >> 20) + 1 - code_of_one);
    for (Index v = 0; v < reached_.vectors(); ++v) {
      const simd::Floats exact =
          simd::min(simd::max(difference(v) / size_of(code), simd::all(-127.F)), simd::all(127.F));
      levels_.store(0, v, simd::to_ints(exact + 128.5F) - 128);
    }
    *out++ = code;
    out = std::ranges::transform(levels_[0], out, [](Count level) {
            return static_cast<std::int8_t>(level);
          }).out;
    add_levels(code);
  }

  void add_difference(const std::int8_t*& in) {
    std::copy_n(in + 1, levels_.columns(), levels_.padded(0));
    add_levels(*in);
    in += 1 + levels_.columns();
  }

  void add_levels(std::int8_t code) {
    for (Index v = 0; v < reached_.vectors(); ++v)
      reached_.store(0, v,
                     reached_.load(0, v) + (size_of(code) * simd::to_floats(levels_.load(0, v))));
  }

  Rows<float> reached_;
  Rows<Count> levels_;
  bool first_ = true;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
