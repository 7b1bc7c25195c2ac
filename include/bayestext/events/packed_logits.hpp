#pragma once

#include <bayestext/math/rows.hpp>

#include <algorithm>
#include <cmath>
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

  explicit PackedLogits(Index components) : reached_(1, components) {}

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
  /// A level's size is a power of two in eighths.
  static float level_of(std::int8_t code) { return std::exp2(static_cast<float>(code) / 8); }

  void pack_difference(std::span<const float> row, std::int8_t*& out) {
    const auto difference = as_array(row) - as_array(reached_[0]);
    const float eighths =
        std::ceil(8 * std::log2(std::max(difference.abs().maxCoeff() / 127, 2e-5F)));
    out[0] = static_cast<std::int8_t>(std::min(eighths, 127.F));
    as_array(std::span(out + 1, row.size())) =
        (difference / level_of(out[0])).rint().max(-127).min(127).cast<std::int8_t>();
    const std::int8_t* written = out;
    add_difference(written);
    out += 1 + row.size();
  }

  void add_difference(const std::int8_t*& in) {
    const float level = level_of(*in++);
    for (float& value : reached_[0]) value += level * static_cast<float>(*in++);
  }

  Rows<float> reached_;
  bool first_ = true;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
