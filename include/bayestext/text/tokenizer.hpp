#pragma once

// Link the CMake target bayestext::text, which adds ICU.

#include <bayestext/core/corpus.hpp>

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace bayestext::text {

namespace detail {

inline void check_icu(UErrorCode status) {
  if (U_FAILURE(status) != 0) fail("ICU failed with ", u_errorName(status));
}

inline icu::UnicodeString folded(std::string_view text) {
  require_between<Index>("a text's length in bytes", std::ssize(text), 0, 100'000'000);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check_icu(status);
  const icu::StringPiece piece(std::to_address(text.begin()),
                               static_cast<std::int32_t>(text.size()));
  icu::UnicodeString result = folder->normalize(icu::UnicodeString::fromUTF8(piece), status);
  check_icu(status);
  // Normalisation leaves the curly apostrophe apart from the straight one.
  result.findAndReplace(u'\u2019', u'\'');
  return result;
}

}  // namespace detail

/// One spelling for texts that differ only in letter case or in how their characters are encoded.
inline std::string fold(std::string_view text) {
  std::string result;
  detail::folded(text).toUTF8String(result);
  return result;
}

/// Splits UTF-8 text into words by Unicode's rules, and folds them. It drops punctuation and keeps
/// every word, with contractions whole. One object serves one thread.
class Tokenizer {
 public:
  Tokenizer() {
    UErrorCode status = U_ZERO_ERROR;
    breaks_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    detail::check_icu(status);
  }

  void operator()(std::string_view text, CorpusBuilder& builder) {
    const icu::UnicodeString folded = detail::folded(text);
    breaks_->setText(folded);
    std::string term;
    for (std::int32_t begin = 0, end = breaks_->next(); end != icu::BreakIterator::DONE;
         begin = end, end = breaks_->next()) {
      if (breaks_->getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
      term.clear();
      builder.add_term(folded.tempSubStringBetween(begin, end).toUTF8String(term));
    }
  }

 private:
  std::unique_ptr<icu::BreakIterator> breaks_;
};

}  // namespace bayestext::text
