#pragma once

#include <bayestext/core/types.hpp>

#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Whether a seed such as "bank*" stands for several terms.
inline bool has_wildcard(std::string_view seed) {
  return seed.contains('*') && seed.find_first_not_of("* ") != std::string_view::npos;
}

/// A star matches any characters within one word, or none.
inline bool matches_wildcard(std::string_view pattern, std::string_view term) {
  constexpr auto none = std::string_view::npos;
  std::size_t star = none;
  std::size_t resume = 0;
  std::size_t p = 0;
  for (std::size_t t = 0; t < term.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      resume = t;
    } else if (p < pattern.size() && pattern[p] == term[t]) {
      ++p;
      ++t;
    } else if (star != none && term[resume] != ' ') {
      p = star + 1;
      t = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == none;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
