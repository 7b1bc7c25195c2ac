#pragma once

#include <bayestext/corpus/corpus.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// What lies between a word and the one before it.
enum class Gap : std::uint8_t { space, pause, sentence };

struct Word {
  WordId id;
  TextSpan span;
  Gap gap;
};

inline TextSpan span_of(Range place) {
  return {static_cast<std::int32_t>(place.begin), static_cast<std::int32_t>(place.end)};
}

/// The words of many texts.
struct WordStream {
  Vocabulary vocabulary;
  std::vector<Word> words;
  /// Text t holds the words from `starts[t]` up to `starts[t + 1]`.
  std::vector<Index> starts = {0};
  /// Texts whose quoted replies were kept, since they have no other words.
  Index all_quoted = 0;
  /// Its ranks each hold some of the texts.
  Team team = {};

  /// Completes a total over the texts that this process holds; see `Team::reduce`.
  template <class... Arguments>
  auto reduce(Arguments&&... arguments) const -> decltype(team.reduce(arguments...)) {
    return team.reduce(arguments...);
  }

  /// The number of this process's first word among all.
  [[nodiscard]] Index first_place() const { return team.place(std::ssize(words)).begin; }

  /// Makes one corpus of the terms that each process found in its texts. `others` are terms too.
  void join(Corpus::Data& terms, std::vector<WordId>& others) const {
    terms.team = team;
    if (team.alone()) return;
    terms.vocabulary.merge_across(team, [&](const auto& renumber) {
      for (auto* list : {&terms.words, &others}) std::ranges::for_each(*list, renumber);
    });
    reduce([&, own = std::exchange(others, {})] { others.append_range(own); }, others);
  }

  [[nodiscard]] Index texts() const { return std::ssize(starts) - 1; }

  /// The words from `begin` on, with spaces between them.
  [[nodiscard]] std::string phrase(Index begin, Index length) const {
    return joined(std::span(words).subspan(begin, length), " ",
                  [&](const Word& word) { return vocabulary[word.id]; });
  }

  /// Of each word of the vocabulary, on all ranks.
  [[nodiscard]] std::vector<Index> frequencies() const {
    std::vector<Index> counts(vocabulary.size());
    for (const Word& word : words) ++counts[word.id];
    reduce(counts);
    return counts;
  }

  /// Replaces each word of the vocabulary with `spelling(word)`. Some may become one.
  template <class Spelling>
  void respell(const Spelling& spelling) {
    const Vocabulary before = std::exchange(vocabulary, {});
    std::vector<WordId> numbers(before.size());
    for (Index w = 0; w < before.size(); ++w) numbers[w] = vocabulary.add(spelling(before[w]));
    for (Word& word : words) word.id = numbers[word.id];
  }

  void join_ranks(const Team& ranks) {
    team = ranks;
    all_quoted = reduce(all_quoted);
    if (team.alone()) return;
    vocabulary.merge_across(team, [&](const auto& renumber) {
      for (Word& word : words) renumber(word.id);
    });
  }

  void append(const WordStream& other) {
    const std::vector<WordId> ids = vocabulary.add_all(other.vocabulary);
    for (Index t = 1; t <= other.texts(); ++t)
      starts.push_back(std::ssize(words) + other.starts[t]);
    for (const Word& word : other.words) words.push_back({ids[word.id], word.span, word.gap});
    all_quoted += other.all_quoted;
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
