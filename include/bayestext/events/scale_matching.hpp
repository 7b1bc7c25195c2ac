#pragma once

// Matching a scale to event codes, when a spreadsheet has taken the zeros from one of the two.

#include <bayestext/core/error.hpp>
#include <bayestext/core/vocabulary.hpp>
#include <bayestext/events/code_number.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Scores for some words, such as Goldstein's conflict-to-cooperation scale for event codes.
using Scale = std::map<std::string, double, std::less<>>;

namespace detail {

/// The codes of digits on one side, by their values.
struct CodeSpellings {
  std::map<Index, std::vector<std::string>> by_number;
  bool has_zeros = false;

  void add(const std::string& word) {
    if (const auto number = code_number(word)) by_number[*number].push_back(word);
    has_zeros = has_zeros || has_leading_zero(word);
  }
};

/// Finds the `whole` code that each of the `bare` ones, which have no leading zeros, stands for.
class CodePairing {
 public:
  CodePairing(const CodeSpellings& bare, const CodeSpellings& whole) : whole_(&whole) {
    for (const auto& [number, spellings] : bare.by_number) {
      const bool padded = spelled(number, true).has_value();
      lost_zeros_ = lost_zeros_ || (!may_be_root(number) && padded && !spelled(number, false));
      has_roots_ = has_roots_ || (number < 10 && spelled(number, true).value_or("").size() < 3);
      has_full_codes_ = has_full_codes_ || number > last_root;
    }
  }

  [[nodiscard]] std::optional<std::string> whole_code(Index number) const {
    auto plain = spelled(number, false);
    auto padded = spelled(number, true);
    if (!padded || (plain && !lost_zeros_)) return plain;
    if (!may_be_root(number) && !plain) return padded;
    if (may_be_root(number) && has_roots_ != has_full_codes_) return has_roots_ ? plain : padded;
    fail("the code ", number, " could stand for ", *padded, " or ", plain.value_or(concat(number)),
         ", as either the scale or the events have lost leading zeros; expected both with their "
         "zeros, saved as text");
  }

 private:
  /// Of WEIS; CAMEO's is 20.
  static constexpr Index last_root = 22;

  /// 19 is a root code, or else 019 without its zero.
  static bool may_be_root(Index number) { return number >= 10 && number <= last_root; }

  [[nodiscard]] std::optional<std::string> spelled(Index number, bool with_zero) const {
    const auto entry = whole_->by_number.find(number);
    if (entry == whole_->by_number.end()) return std::nullopt;
    const auto code = std::ranges::find(entry->second, with_zero, has_leading_zero);
    return code == entry->second.end() ? std::nullopt : std::optional(*code);
  }

  const CodeSpellings* whole_;
  bool lost_zeros_ = false;
  bool has_roots_ = false;
  bool has_full_codes_ = false;
};

}  // namespace detail

/// The scores, or other values, of those `words` that have one. If either side lacks leading zeros,
/// codes are matched by their values, and a code that could be two is refused.
template <class Values = Scale>
Values match_scale(const Values& scale, const Vocabulary& words) {
  detail::CodeSpellings scored;
  detail::CodeSpellings used;
  Values matched;
  for (const auto& [word, score] : scale) scored.add(word);
  for (Index w = 0; w < words.size(); ++w) used.add(words[w]);
  const bool by_value = !scored.has_zeros || !used.has_zeros;
  for (const auto& [word, score] : scale) {
    if (words.find(word) && !(by_value && code_number(word))) matched.emplace(word, score);
  }
  if (!by_value) return matched;
  const bool scale_is_bare = used.has_zeros;
  const detail::CodeSpellings& bare = scale_is_bare ? scored : used;
  const detail::CodePairing pairing(bare, scale_is_bare ? used : scored);
  for (const auto& [number, spellings] : bare.by_number) {
    const auto whole = pairing.whole_code(number);
    if (!whole) continue;
    for (const std::string& code : spellings)
      matched.emplace(scale_is_bare ? *whole : code, scale.at(scale_is_bare ? code : *whole));
  }
  return matched;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
