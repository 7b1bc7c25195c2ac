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

/// Splits UTF-8 text into words by Unicode's rules, and folds their case. It drops punctuation and
/// keeps every word, with contractions whole. One object serves one thread.
class Tokenizer {
 public:
  Tokenizer() {
    UErrorCode status = U_ZERO_ERROR;
    folder_ = icu::Normalizer2::getNFKCCasefoldInstance(status);
    breaks_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    check(status);
  }

  void operator()(std::string_view text, CorpusBuilder& builder) {
    require_between<Index>("a text's length in bytes", std::ssize(text), 0, max_bytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::StringPiece piece(std::to_address(text.begin()),
                                 static_cast<std::int32_t>(text.size()));
    icu::UnicodeString folded = folder_->normalize(icu::UnicodeString::fromUTF8(piece), status);
    check(status);
    // Normalisation leaves the curly apostrophe apart from the straight one.
    folded.findAndReplace(u'\u2019', u'\'');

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
  static constexpr Index max_bytes = 100'000'000;

  static void check(UErrorCode status) {
    if (U_FAILURE(status) != 0) fail("ICU failed with ", u_errorName(status));
  }

  const icu::Normalizer2* folder_ = nullptr;
  std::unique_ptr<icu::BreakIterator> breaks_;
};

}  // namespace bayestext::text
