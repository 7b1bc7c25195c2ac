#pragma once

// What the readers and writers of tables agree on about a cell.

#include <bayestext/core/ascii.hpp>
#include <bayestext/io/strings.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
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

/// No number could be spelled as a marker, so for one neither quotes nor letter case matter.
inline bool is_missing_number(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return lower.empty() || is_missing_marker(text) || is_missing_marker(lower) || lower == "na" ||
         lower == "null" || lower == "none";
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

/// A finite number. A decimal comma counts as a point, unless it could be setting off thousands.
inline std::optional<double> number_in(std::string_view cell) {
  std::string text(without_guard(cell));
  if (text.starts_with("\u2212")) text.replace(0, std::string_view("\u2212").size(), "-");
  const std::size_t comma = text.find(',');
  if (comma != std::string::npos && text.size() - comma != 4) text[comma] = '.';
  const auto value = parse_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
