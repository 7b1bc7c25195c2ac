#pragma once

// Gives dependency paths their event codes from TABARI's verb patterns, as O'Connor, Stewart and
// Smith (2013) do.

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/events/word_scale.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An arc or a word on the way from an event's source to its target.
struct PathItem {
  bool is_word = false;
  /// A word's lemma, or an arc's relation.
  std::string text;
  /// A word's part of speech, or an arc's direction.
  std::string detail;
};
using DependencyPath = std::vector<PathItem>;

enum class VerbForm : std::uint8_t { whole, without_last_vowels, y_as_i };

/// The path as words, such as "agree to release". `xcomp` arcs give "to" only if `with_to`.
inline std::string path_phrase(const DependencyPath& path, bool with_to = true,
                               VerbForm form = VerbForm::whole) {
  std::string phrase;
  for (Index i = 0; const auto& [is_word, text, detail] : path) {
    std::string word;
    if (is_word) {
      word = text;
      if (detail == "verb" && form == VerbForm::without_last_vowels) {
        word.erase(word.find_last_not_of("aeiou") + 1);
      }
      if (detail == "verb" && form == VerbForm::y_as_i && word.ends_with('y')) word.back() = 'i';
    } else if (i > 0 && (text.starts_with("prep_") || text.starts_with("prepc_"))) {
      word = text.substr(text.find('_') + 1);
      std::ranges::replace(word, '_', ' ');
    } else if (i > 0 && text == "xcomp" && with_to) {
      word = "to";
    }
    ++i;
    if (!word.empty()) phrase += (phrase.empty() ? "" : " ") + word;
  }
  return phrase;
}

struct VerbPattern {
  std::string code;
  std::string pattern;
};

class Lexicon {
 public:
  /// The patterns that stand for one phrase.
  struct Entry {
    std::map<std::string, Index> codes;
    std::set<std::string> patterns;

    /// The most frequent code; among equals, the lowest.
    [[nodiscard]] const std::string& code() const {
      return std::ranges::max_element(codes, {}, [](const auto& entry) { return entry.second; })
          ->first;
    }
  };

  /// Leaves out patterns with the code `---` or with TABARI's wild cards. Of a code `a:b`, a
  /// counts.
  explicit Lexicon(const std::vector<VerbPattern>& patterns) {
    for (const auto& [paired_code, pattern] : patterns) {
      const std::string code = paired_code.substr(0, paired_code.find(':'));
      const auto holds = [&, &text = pattern](const char* part) { return text.contains(part); };
      if (code == "---" ||
          std::ranges::any_of(std::array{"SOURCE", "TARGET", "BOTHST", "{", "*"}, holds)) {
        continue;
      }
      for (const std::string& phrase : phrases_of(pattern)) {
        ++entries_[phrase].codes[code];
        entries_[phrase].patterns.insert(pattern);
      }
    }
  }

  /// Null if no pattern fits. Tries `xcomp` as "to" and then as nothing, each with three verb
  /// forms.
  [[nodiscard]] const Entry* match(const DependencyPath& path) const {
    for (const bool with_to : {true, false}) {
      for (const VerbForm form :
           {VerbForm::whole, VerbForm::without_last_vowels, VerbForm::y_as_i}) {
        const auto entry = entries_.find(path_phrase(path, with_to, form));
        if (entry != entries_.end()) return &entry->second;
      }
    }
    return nullptr;
  }

  /// By phrase. An entry with several codes is a conflict.
  [[nodiscard]] const std::map<std::string, Entry>& entries() const { return entries_; }

 private:
  /// The pattern itself, and less each word's final "ing", "ed" or both.
  static std::set<std::string> phrases_of(std::string pattern) {
    std::ranges::replace(pattern, '_', ' ');
    std::array<std::string, 4> phrases;
    for_each_term(pattern, [&](std::string_view term) {
      if (term == "ENTITYSKIP") return;
      if (term == "said") term = "say";
      if (term == "suspen") term = "suspend";
      for (std::size_t variant = 0; variant < phrases.size(); ++variant) {
        std::string_view word = term;
        if (variant % 2 == 1 && word.ends_with("ing")) word.remove_suffix(3);
        if (variant >= 2 && word.ends_with("ed")) word.remove_suffix(2);
        (phrases[variant] += phrases[variant].empty() ? "" : " ") += word;
      }
    });
    return {phrases.begin(), phrases.end()};
  }

  std::map<std::string, Entry> entries_;
};

/// The code's own score, or else that of its first two digits.
inline std::optional<double> score_of_code(const Scale& scale, std::string_view code) {
  for (const std::string_view key : {code, code.substr(0, 2)}) {
    if (const auto entry = scale.find(key); entry != scale.end()) return entry->second;
  }
  return std::nullopt;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
