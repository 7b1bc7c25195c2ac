#pragma once

#include <bayestext/core/types.hpp>

#include <optional>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The value of an event code of digits, which is the same for 042, 42 and 42.0.
inline std::optional<Index> code_number(std::string_view code) {
  if (code.ends_with(".0")) code.remove_suffix(2);
  if (code.empty() || code.size() > 9) return std::nullopt;
  Index number = 0;
  for (const char digit : code) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = (10 * number) + (digit - '0');
  }
  return number;
}

inline bool has_leading_zero(std::string_view code) {
  return code.starts_with('0') && code_number(code) > 0;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
