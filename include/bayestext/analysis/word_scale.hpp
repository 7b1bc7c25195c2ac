#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/vocabulary.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace bayestext {

/// Scores for some words, such as Goldstein's conflict-to-cooperation scale for event codes.
using Scale = std::map<std::string, double, std::less<>>;

/// A scale applied to a vocabulary.
class WordScale {
 public:
  struct Entry {
    WordId word;
    double score;
  };

  WordScale(const Scale& scale, const Vocabulary& vocabulary) {
    for (const auto& [word, score] : scale) {
      require_finite("the score of " + word, score);
      if (const auto id = vocabulary.find(word)) entries_.push_back({*id, score});
    }
    if (entries_.empty()) {
      fail("none of the scale's ", scale.size(), " words occurs in the data",
           scale.empty() || vocabulary.size() == 0
               ? ""
               : concat("; expected words such as \"", vocabulary[0], "\", not \"",
                        scale.begin()->first, '"'));
    }
    std::ranges::sort(entries_, {}, [](const Entry& e) { return std::pair(e.score, e.word); });
  }

  /// The scored words, lowest score first.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  /// The share of `words` that have no score.
  [[nodiscard]] double unscored_share(std::span<const WordId> words) const {
    std::vector<bool> scored(std::ranges::max(entries_, {}, &Entry::word).word + 1);
    for (const Entry& entry : entries_) scored[entry.word] = true;
    const auto unscored = std::ranges::count_if(
        words, [&](WordId w) { return w >= std::ssize(scored) || !scored[w]; });
    return static_cast<double>(unscored) / static_cast<double>(words.size());
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace bayestext
