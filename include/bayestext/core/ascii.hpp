#pragma once

#include <bayestext/core/types.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

inline std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
