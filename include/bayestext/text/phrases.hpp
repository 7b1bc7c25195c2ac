#pragma once

#include <bayestext/core/pair_index.hpp>
#include <bayestext/text/word_stream.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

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
  struct Gram {
    Index count = 0;
    /// The runs without its last word, and without its first.
    PairIndex::Id front = 0;
    PairIndex::Id back = 0;
    WordId last_word = 0;
  };

  /// For each word of this process's stream, the run that starts there, if any.
  std::vector<PairIndex::Id> at;
  /// Those of all processes.
  std::vector<Gram> all = {};
  PairIndex index = {};

  void add(Index place, const Gram& gram) {
    at[place] = index.add(gram.front, gram.last_word);
    if (at[place] == std::ssize(all)) all.push_back(gram);
    ++all[at[place]].count;
  }

  /// Takes in the runs that other processes have added.
  void update_index() {
    for (const Gram& gram : std::span(all).subspan(index.size()))
      index.add(gram.front, gram.last_word);
  }

  [[nodiscard]] Index count_at(Index place) const {
    return at[place] == PairIndex::absent ? 0 : all[at[place]].count;
  }
};

class PhraseCounts {
 public:
  PhraseCounts(const WordStream& stream, const PhraseOptions& options)
      : stream_(&stream),
        options_(options),
        words_(stream.reduce(std::ssize(stream.words))),
        levels_(options.max_words, {std::vector(stream.words.size(), PairIndex::absent)}) {
    std::ranges::transform(stream.words, levels_[0].at.begin(), &Word::id);
    for (WordId word = 0; const Index count : stream.frequencies())
      levels_[0].all.push_back({.count = count, .last_word = word++});
    for (Index n = 1; n < options.max_words; ++n)
      stream.reduce([&] { count_runs(n); }, levels_[n].all);
    levels_[1].update_index();
  }

  [[nodiscard]] Index grams(Index length) const { return std::ssize(levels_[length - 1].all); }

  [[nodiscard]] bool belongs_together(Index length, Index gram) const {
    if (levels_[length - 1].all[gram].count < options_.min_count) return false;
    const auto log_share = [&](Range words) {
      return std::log(static_cast<double>(part(length, gram, words).count) /
                      static_cast<double>(words_));
    };
    const double whole = log_share({0, length});
    for (Index cut = 1; cut < length; ++cut) {
      const double pmi = whole - log_share({0, cut}) - log_share({cut, length});
      if (pmi < -whole * options_.min_npmi) return false;
    }
    return true;
  }

  /// In a bag of words, pairs that share a topic look like phrases too. Unlike phrases, they are as
  /// common with a word between them.
  [[nodiscard]] bool order_matters() const {
    std::vector<bool> chosen(grams(2));
    for (Index gram = 0; gram < grams(2); ++gram) chosen[gram] = belongs_together(2, gram);
    const auto count = [&](PairIndex::Id gram) {
      return gram != PairIndex::absent && chosen[gram] ? 1 : 0;
    };
    const std::vector<Word>& words = stream_->words;
    const Index stride = 1 + (words_ / 500'000);
    Index adjacent = 0;
    Index apart = 0;
    Index i = (stride - (stream_->first_place() % stride)) % stride;
    for (const Index end : stream_->starts) {
      for (; i < end; i += stride) {
        adjacent += count(levels_[1].at[i]);
        if (i + 2 < end) apart += count(levels_[1].index.find(words[i].id, words[i + 2].id));
      }
    }
    return stream_->reduce(adjacent - (5 * apart)) > 0;
  }

  [[nodiscard]] std::string spelling(Index length, Index gram) const {
    std::string text;
    for (Index i = 0; i < length; ++i) {
      (text += i > 0 ? " " : "") += stream_->vocabulary[part(length, gram, {i, i + 1}).last_word];
    }
    return text;
  }

 private:
  void count_runs(Index n) {
    const std::vector<Word>& words = stream_->words;
    const Grams& shorter = levels_[n - 1];
    levels_[n].update_index();
    for (Index i = 0; i + n < std::ssize(words); ++i) {
      if (words[i + n].gap == Gap::space && shorter.count_at(i) >= options_.min_count &&
          shorter.count_at(i + 1) >= options_.min_count) {
        levels_[n].add(i, {0, shorter.at[i], shorter.at[i + 1], words[i + n].id});
      }
    }
  }

  /// The run of some of a gram's words.
  [[nodiscard]] const Grams::Gram& part(Index length, Index gram, Range words) const {
    for (; length > words.end; --length) gram = levels_[length - 1].all[gram].front;
    for (; length > words.size(); --length) gram = levels_[length - 1].all[gram].back;
    return levels_[length - 1].all[gram];
  }

  const WordStream* stream_;
  PhraseOptions options_;
  Index words_;
  std::vector<Grams> levels_;
};

}  // namespace detail

/// Runs of words within sentences that belong together, with spaces between their words.
inline std::vector<std::string> learn_phrases(const WordStream& stream,
                                              const PhraseOptions& options = {}) {
  require_between("the most words in a phrase", options.max_words, 1, 4);
  require_at_least("a phrase's least count", options.min_count, 1);
  require_between("a phrase's least NPMI", options.min_npmi, -1, 1);
  std::vector<std::string> phrases;
  if (options.max_words == 1) return phrases;
  const detail::PhraseCounts counts(stream, options);
  if (!counts.order_matters()) return phrases;
  for (Index length = 2; length <= options.max_words; ++length) {
    for (Index gram = 0; gram < counts.grams(length); ++gram) {
      if (counts.belongs_together(length, gram)) phrases.push_back(counts.spelling(length, gram));
    }
  }
  return phrases;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
