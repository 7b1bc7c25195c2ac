#pragma once

// What the readers and writers of tables agree on about a cell.

#include <bayestext/io/strings.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// How R, pandas, spreadsheets and databases write a missing value. In quotes, it is text.
inline bool is_missing_marker(std::string_view text) {
  static constexpr std::array<std::string_view, 9> markers{"NA",  "N/A",  "n/a",  "#N/A", "NaN",
                                                           "nan", "NULL", "<NA>", "\\N"};
  const bool likely =
      text.size() >= 2 && text.size() <= 4 && (text[0] == 'N' || text[0] == 'n' || text[1] == 'N');
  return likely && std::ranges::contains(markers, text);
}

/// Whether the text gets an apostrophe before it, so that no spreadsheet runs it as a formula. One
/// that looks guarded already gets another, which lets `without_guard` undo it exactly.
inline bool needs_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  if (first == std::string_view::npos || !std::string_view("=+-@").contains(text[first]))
    return false;
  const auto number = parse_number<double>(text);
  return !number || !std::isfinite(*number);
}

inline std::string_view without_guard(std::string_view text) {
  return text.starts_with('\'') && needs_guard(text) ? text.substr(1) : text;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
