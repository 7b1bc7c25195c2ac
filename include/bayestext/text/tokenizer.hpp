#pragma once

#include <bayestext/core/corpus.hpp>
#include <bayestext/core/parallel.hpp>
#include <bayestext/text/cleaner.hpp>

#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::text {

/// What lies between a word and the one before it.
enum class Gap : std::uint8_t { space, pause, sentence };

struct Word {
  WordId id;
  TextSpan span;
  Gap gap;
};

/// The words of many texts.
struct WordStream {
  Vocabulary vocabulary;
  std::vector<Word> words;
  /// Text t holds the words from `starts[t]` up to `starts[t + 1]`.
  std::vector<Index> starts = {0};
  /// Its ranks each hold some of the texts.
  Team team = {};

  [[nodiscard]] Index texts() const { return std::ssize(starts) - 1; }

  /// The words from `begin` on, with spaces between them.
  [[nodiscard]] std::string phrase(Index begin, Index length) const {
    return joined(std::span(words).subspan(begin, length), " ",
                  [&](const Word& word) { return vocabulary[word.id]; });
  }

  void join_ranks(const Team& ranks) {
    team = ranks;
    if (team.alone()) return;
    const std::vector<WordId> numbers = unite(team, vocabulary);
    for (Word& word : words) word.id = numbers[word.id];
  }

  void append(const WordStream& other) {
    std::vector<WordId> ids(other.vocabulary.size());
    for (Index w = 0; w < std::ssize(ids); ++w) ids[w] = vocabulary.add(other.vocabulary[w]);
    for (Index t = 1; t <= other.texts(); ++t)
      starts.push_back(std::ssize(words) + other.starts[t]);
    for (const Word& word : other.words) words.push_back({ids[word.id], word.span, word.gap});
  }
};

/// Splits UTF-8 text into words by Unicode's rules, and folds them. Contractions stay whole. Emoji,
/// "?" and "!" count as words; other punctuation only parts them. One object serves one thread.
class Tokenizer {
 public:
  explicit Tokenizer(const StripOptions& strip = {})
      : cleaner_(strip), breaks_(detail::call_icu([](UErrorCode& status) {
          return icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status);
        })) {}

  void add(std::string_view original) {
    const std::string text = cleaner_(original);
    const icu::LocalUTextPointer view = detail::open_utf8(text);
    detail::call_icu([&](UErrorCode& status) {
      breaks_->setText(view.getAlias(), status);
      return 0;
    });
    Gap gap = Gap::sentence;
    WordId previous = no_word;
    for (std::int32_t begin = 0, end = breaks_->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks_->next()) {
      if (text[begin] == ' ') continue;
      const Piece& piece = classify(std::string_view(text).substr(begin, end - begin));
      // "???" says no more than "?".
      const bool repeated_mark = piece.id == previous && piece.gap_after == Gap::sentence;
      if (piece.id != no_word && !repeated_mark) {
        stream_.words.push_back({piece.id, {begin, end}, std::exchange(gap, Gap::space)});
        previous = piece.id;
      }
      gap = std::max(gap, piece.gap_after);
    }
    stream_.starts.push_back(std::ssize(stream_.words));
  }

  [[nodiscard]] WordStream finish() && { return std::move(stream_); }

 private:
  static constexpr WordId no_word = -1;

  struct Piece {
    WordId id;
    Gap gap_after;
  };

  /// Folding is slow, so each spelling is looked at once.
  const Piece& classify(std::string_view spelling) {
    const WordId number = spellings_.add(spelling);
    if (number < std::ssize(pieces_)) return pieces_[number];
    const std::string folded = fold(spelling);
    const UChar32 first = detail::from_utf8(folded).char32At(0);
    const auto is = [first](UProperty property) {
      return u_hasBinaryProperty(first, property) != 0;
    };
    const bool word =
        breaks_->getRuleStatus() >= UBRK_WORD_NONE_LIMIT || is(UCHAR_EXTENDED_PICTOGRAPHIC);
    Piece piece{no_word, Gap::pause};
    if (!folded.empty() && (word || folded == "?" || folded == "!")) {
      piece.id = stream_.vocabulary.add(folded);
    }
    if (word || folded.empty() || folded == "-" || is(UCHAR_WHITE_SPACE))
      piece.gap_after = Gap::space;
    if (is(UCHAR_S_TERM) || first == '\n' || first == '\r') piece.gap_after = Gap::sentence;
    return pieces_.emplace_back(piece);
  }

  Cleaner cleaner_;
  std::unique_ptr<icu::BreakIterator> breaks_;
  Vocabulary spellings_;
  std::vector<Piece> pieces_;
  WordStream stream_;
};

/// The result does not depend on the threads.
inline WordStream split_words(std::span<const std::string> texts, const StripOptions& strip = {},
                              Index threads = 0) {
  std::vector<WordStream> parts(
      std::clamp<Index>(std::ssize(texts) / 256, 1, threads_or_all(threads)));
  parallel_for(std::ssize(parts), std::ssize(parts), [&](Index part) {
    Tokenizer tokenizer(strip);
    const Range own = even_part(std::ssize(texts), std::ssize(parts), part);
    for (const std::string& text : texts.subspan(own.begin, own.size())) tokenizer.add(text);
    parts[part] = std::move(tokenizer).finish();
  });
  for (WordStream& part : std::span(parts).subspan(1))
    parts.front().append(std::exchange(part, {}));
  return std::move(parts.front());
}

/// Each phrase as the term that it would be in a text: "I don’t AGREE" gives "i don't agree".
inline std::vector<std::string> as_terms(std::span<const std::string> phrases) {
  const WordStream stream = split_words(phrases, {false, false, false}, 1);
  std::vector<std::string> terms(phrases.size());
  for (Index t = 0; t < stream.texts(); ++t) {
    terms[t] = stream.phrase(stream.starts[t], stream.starts[t + 1] - stream.starts[t]);
  }
  return terms;
}

}  // namespace bayestext::text
