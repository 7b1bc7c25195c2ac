#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/core/vocabulary.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/events/scale_matching.hpp>

#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A scale applied to a vocabulary.
class WordScale {
 public:
  struct Entry {
    WordId word;
    double score;
  };

  /// Codes are matched as `match_scale` does it, or else only as they are spelled.
  WordScale(const Scale& scale, const Vocabulary& vocabulary, bool match_codes = true) {
    for (const auto& [word, score] : scale) require_finite("the score of " + word, score);
    for (const auto& [word, score] : match_codes ? match_scale(scale, vocabulary) : scale) {
      if (const auto id = vocabulary.find(word)) entries_.push_back({*id, score});
    }
    if (entries_.empty()) {
      fail("none of the scale's ", scale.size(), " words occurs in the data",
           scale.empty() || vocabulary.size() == 0
               ? ""
               : concat("; expected words such as \"", vocabulary[0], "\", not \"",
                        scale.begin()->first, '"'));
    }
    sort_by(entries_, [](const Entry& e) { return std::pair(e.score, e.word); });
  }

  /// The scored words, lowest score first.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  /// Whether it runs from conflict, below zero, to cooperation.
  [[nodiscard]] bool has_both_signs() const {
    return entries_.front().score < 0 && entries_.back().score > 0;
  }

  /// The share of the corpus's tokens that have no score.
  [[nodiscard]] double unscored_share(const Corpus& corpus) const {
    const std::vector<Index> frequencies = corpus.frequencies();
    Index unscored = corpus.all_tokens();
    for (const Entry& entry : entries_) unscored -= frequencies[entry.word];
    return static_cast<double>(unscored) / static_cast<double>(corpus.all_tokens());
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
