#pragma once

#include <bayestext/core/pair_index.hpp>
#include <bayestext/text/tokenizer.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace bayestext::text {

struct PhraseOptions {
  /// From 1, for no phrases, to 4.
  Index max_words = 4;
  Index min_count = 10;
  /// However a phrase is cut in two, the parts' normalised pointwise mutual information is at least
  /// this. It is 0 for chance, and 1 for parts that never occur apart.
  double min_npmi = 0.3;
};

namespace detail {

/// The runs of n words, with no punctuation inside, whose parts are frequent.
struct Grams {
  /// For each word of the stream, the run that starts there, if any.
  std::vector<PairIndex::Id> at;
  /// For each run.
  std::vector<Index> counts = {};
  std::vector<Index> first_places = {};
  PairIndex index = {};

  void add(Index place, PairIndex::Id id) {
    at[place] = id;
    if (id >= std::ssize(counts)) {
      counts.resize(id + 1);
      first_places.resize(id + 1, place);
    }
    ++counts[id];
  }

  [[nodiscard]] Index count_at(Index place) const {
    return at[place] == PairIndex::absent ? 0 : counts[at[place]];
  }
};

inline std::vector<Grams> count_grams(const std::vector<Word>& words,
                                      const PhraseOptions& options) {
  std::vector<Grams> levels(options.max_words, {std::vector(words.size(), PairIndex::absent)});
  for (Index i = 0; i < std::ssize(words); ++i) levels[0].add(i, words[i].id);
  for (Index n = 1; n < options.max_words; ++n) {
    const Grams& shorter = levels[n - 1];
    for (Index i = 0; i + n < std::ssize(words); ++i) {
      if (words[i + n].gap == Gap::space && shorter.count_at(i) >= options.min_count &&
          shorter.count_at(i + 1) >= options.min_count) {
        levels[n].add(i, levels[n].index.add(shorter.at[i], words[i + n].id));
      }
    }
  }
  return levels;
}

inline bool belongs_together(const std::vector<Grams>& levels, Index length, Index gram,
                             const PhraseOptions& options) {
  const Grams& own = levels[length - 1];
  if (own.counts[gram] < options.min_count) return false;
  const Index place = own.first_places[gram];
  const auto log_share = [&](Index begin, Index words) {
    return std::log(static_cast<double>(levels[words - 1].count_at(begin)) /
                    static_cast<double>(own.at.size()));
  };
  const double whole = log_share(place, length);
  for (Index cut = 1; cut < length; ++cut) {
    const double pmi = whole - log_share(place, cut) - log_share(place + cut, length - cut);
    if (pmi < -whole * options.min_npmi) return false;
  }
  return true;
}

/// In a bag of words, pairs that share a topic look like phrases too. Unlike phrases, they are as
/// common with a word between them.
inline bool order_matters(const std::vector<Word>& words, const std::vector<Grams>& levels,
                          const PhraseOptions& options) {
  const Grams& pairs = levels[1];
  std::vector<bool> chosen(pairs.counts.size());
  for (Index gram = 0; gram < std::ssize(chosen); ++gram) {
    chosen[gram] = belongs_together(levels, 2, gram, options);
  }
  const auto count = [&](PairIndex::Id gram) {
    return gram != PairIndex::absent && chosen[gram] ? 1 : 0;
  };
  Index adjacent = 0;
  Index apart = 0;
  const Index stride = 1 + (std::ssize(words) / 500'000);
  for (Index i = 0; i + 2 < std::ssize(words); i += stride) {
    adjacent += count(pairs.at[i]);
    apart += count(pairs.index.find(words[i].id, words[i + 2].id));
  }
  return adjacent > 5 * apart;
}

}  // namespace detail

/// Runs of words within sentences that belong together, with spaces between their words.
inline std::vector<std::string> learn_phrases(const WordStream& stream,
                                              const PhraseOptions& options = {}) {
  require_between("the most words in a phrase", options.max_words, 1, 4);
  require_at_least("a phrase's least count", options.min_count, 1);
  require_between("a phrase's least NPMI", options.min_npmi, -1, 1);
  std::vector<std::string> phrases;
  if (options.max_words == 1) return phrases;
  const std::vector<detail::Grams> levels = detail::count_grams(stream.words, options);
  if (!detail::order_matters(stream.words, levels, options)) return phrases;
  for (Index length = 2; length <= options.max_words; ++length) {
    for (Index gram = 0; const Index place : levels[length - 1].first_places) {
      if (detail::belongs_together(levels, length, gram++, options)) {
        phrases.push_back(stream.phrase(place, length));
      }
    }
  }
  return phrases;
}

}  // namespace bayestext::text
