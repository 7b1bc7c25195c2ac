#pragma once

// Event codes as spreadsheets and pandas leave them: 042 comes back as 42 or 42.0.

#include <bayestext/core/vocabulary.hpp>
#include <bayestext/events/code_number.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

enum class CodeScheme : std::uint8_t {
  /// Words that are compared as text.
  none,
  /// A root from 01 to 20, and up to two more digits.
  cameo,
  /// The root alone.
  cameo_root,
  /// CAMEO, or WEIS with its three digits from 010 to 22x.
  cameo_or_weis
};

/// Each of one file's `codes`, with the zero that it has lost. Codes from 10 to 20 are roots, or
/// have lost a zero; the file's other codes tell which.
inline std::vector<std::string> whole_codes(const Vocabulary& codes, CodeScheme scheme) {
  std::vector<std::string> whole;
  for (Index i = 0; i < codes.size(); ++i) {
    const bool number = scheme != CodeScheme::none && code_number(codes[i]);
    whole.push_back(number ? codes[i].substr(0, codes[i].find('.')) : codes[i]);
  }
  if (scheme == CodeScheme::none) return whole;
  const auto any_between = [&](Index low, Index high) {
    return std::ranges::any_of(whole, [&](const std::string& code) {
      return code_number(code) >= low && code_number(code) <= high;
    });
  };
  const bool zeros_kept = std::ranges::any_of(whole, has_leading_zero);
  const bool weis = scheme == CodeScheme::cameo_or_weis && !any_between(230, 899);
  const Index last_root = weis ? 22 : 20;
  const bool has_roots = zeros_kept || any_between(1, 9) || !any_between(last_root + 1, 9999);
  if (scheme == CodeScheme::cameo_or_weis && zeros_kept) return whole;
  for (std::string& code : whole) {
    const Index number = code_number(code).value_or(0);
    const bool of_three = number < 100 && (number > last_root || !has_roots);
    const bool of_four = number >= 210 && number < 1000 && !weis;
    const bool lost = number < 10 || (scheme != CodeScheme::cameo_root && (of_three || of_four));
    if (number > 0 && lost && !has_leading_zero(code)) code.insert(0, "0");
  }
  return whole;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
