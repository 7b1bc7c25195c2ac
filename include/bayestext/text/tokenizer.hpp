#pragma once

#include <bayestext/priors/token_features.hpp>
#include <bayestext/text/cleaner.hpp>
#include <bayestext/text/references.hpp>
#include <bayestext/text/word_bounds.hpp>
#include <bayestext/text/word_stream.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// Splits UTF-8 text into words, spelled as they stand. Emoji, "?" and "!" count as words; other
/// punctuation only parts them. One object serves one thread.
class Tokenizer {
 public:
  /// With a `pattern`, the words are what that regular expression matches.
  explicit Tokenizer(const StripOptions& strip = {}, const std::string& pattern = {})
      : strip_(strip) {
    if (!pattern.empty()) pattern_.emplace(pattern, 0);
  }

  void add(std::string_view original) {
    split(cleaner_(original, strip_));
    if (!has_words_ && strip_.quotes) {
      // Nothing shows where a quote ends and the reply begins, so the post keeps both.
      stream_.words.resize(stream_.starts.back());
      split(cleaner_(original, {strip_.markup, strip_.links, false}));
      stream_.all_quoted += has_words_ ? 1 : 0;
    }
    stream_.starts.push_back(std::ssize(stream_.words));
  }

  [[nodiscard]] WordStream finish() && { return std::move(stream_); }

 private:
  using Kind = detail::Kind;

  void split(std::string text) {
    detail::checked_length(text);
    text_ = std::move(text);
    if (strip_.markup) references_.decode(text_);
    gap_ = Gap::sentence;
    has_words_ = false;
    pattern_ ? split_by(*pattern_) : split_by_rules();
  }

  void split_by(detail::Pattern& pattern) {
    const detail::Characters at(text_);
    Index place = 0;
    for (const Range match : pattern.find(text_)) {
      for (; place < match.begin; place = at[place].end) pass(at[place]);
      if (match.size() == 0) continue;
      std::string word = text_.substr(match.begin, match.size());
      // Spaces part the words of a phrase.
      std::ranges::replace_if(word, [](unsigned char c) { return c <= ' '; }, '_');
      add_word(match, word);
      place = match.end;
    }
  }

  void split_by_rules() {
    const detail::Characters at(text_);
    const detail::WordBounds bounds(text_);
    for (Index place = 0, end = 0; place < std::ssize(text_); place = end) {
      const detail::Character first = at[place];
      if (first.in_word() || bounds.starts_word(place)) {
        add_word({place, end = bounds.end_of_word(place)});
      } else if (first.kind == Kind::emoji) {
        add_word({place, end = bounds.end_of_emoji(place)});
      } else if (first.kind == Kind::unspaced) {
        end = at.end_of(place, [](detail::Character c) {
          return c.kind == Kind::unspaced || c.kind == Kind::extender;
        });
        breaks_.for_each_piece(part({place, end}), [&](Range piece, bool is_word) {
          if (is_word) add_word({place + piece.begin, place + piece.end});
        });
      } else {
        end = first.end;
        if (first.kind == Kind::sentence_end) add_if_mark({place, end});
        pass(first);
      }
    }
  }

  [[nodiscard]] std::string_view part(Range place) const {
    return std::string_view(text_).substr(place.begin, place.size());
  }

  void pass(detail::Character c) {
    if (c.kind == Kind::space || c.kind == Kind::extender || c.code == '-') return;
    gap_ = std::max(gap_, c.kind == Kind::sentence_end ? Gap::sentence : Gap::pause);
  }

  void add_if_mark(Range place) {
    const std::string mark = fold(part(place));
    if (!is_mark(mark)) return;
    // "???" says no more than "?".
    const bool follows = std::ssize(stream_.words) > stream_.starts.back();
    if (!follows || stream_.vocabulary[stream_.words.back().id] != mark) push(place, mark);
  }

  void add_word(Range place) {
    if (!part(place).contains('\n')) {
      add_word(place, part(place));
      return;
    }
    std::string whole;
    for (const char c : part(place)) {
      if (c != '\r' && c != '\n') whole += c;
      if (c == '\n') whole.pop_back();
    }
    add_word(place, whole);
  }

  void add_word(Range place, std::string_view spelling) {
    has_words_ = true;
    push(place, spelling);
  }

  void push(Range place, std::string_view spelling) {
    stream_.words.push_back(
        {stream_.vocabulary.add(spelling),
         span_of({references_.original(place.begin), references_.original(place.end)}),
         std::exchange(gap_, Gap::space)});
  }

  StripOptions strip_;
  std::optional<detail::Pattern> pattern_;
  Cleaner cleaner_;
  ReferenceDecoder references_;
  detail::WordBreaks breaks_;
  WordStream stream_;
  // Of the current text.
  std::string text_;
  Gap gap_ = Gap::sentence;
  bool has_words_ = false;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
