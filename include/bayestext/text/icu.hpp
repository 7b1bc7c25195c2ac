#pragma once

#include <bayestext/core/error.hpp>

#include <unicode/brkiter.h>
#include <unicode/regex.h>
#include <unicode/unistr.h>
#include <unicode/utext.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

inline constexpr Index max_text_bytes = 100'000'000;

namespace detail {

/// Calls `function(status)`, and turns a failure into an `Error`.
template <class Function>
auto call_icu(const Function& function) {
  UErrorCode status = U_ZERO_ERROR;
  auto result = function(status);
  if (U_FAILURE(status) != 0) fail("ICU failed with ", u_errorName(status));
  return result;
}

inline std::int32_t checked_length(std::string_view text) {
  return static_cast<std::int32_t>(
      require_between<Index>("a text's length in bytes", std::ssize(text), 0, max_text_bytes));
}

inline icu::UnicodeString from_utf8(std::string_view text) {
  return icu::UnicodeString::fromUTF8({std::to_address(text.begin()), checked_length(text)});
}

/// A view of UTF-8 text, in which ICU reports places in bytes.
inline icu::LocalUTextPointer open_utf8(std::string_view text) {
  return call_icu([&](UErrorCode& status) {
    return icu::LocalUTextPointer(
        utext_openUTF8(nullptr, std::to_address(text.begin()), checked_length(text), &status));
  });
}

inline std::string to_utf8(const icu::UnicodeString& text) {
  std::string utf8;
  return text.toUTF8String(utf8);
}

/// A regular expression, compiled when it is first needed. One object serves one thread.
class Pattern {
 public:
  explicit Pattern(std::string_view source, std::uint32_t flags = UREGEX_CASE_INSENSITIVE)
      : source_(source), flags_(flags) {}

  std::vector<Range> find(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    std::vector<Range> matches;
    if (!matcher_)
      matcher_ = std::make_unique<icu::RegexMatcher>(from_utf8(source_), flags_, status);
    if (U_SUCCESS(status) != 0) {
      const icu::LocalUTextPointer view = open_utf8(text);
      for (matcher_->reset(view.getAlias()); matcher_->find(status) != 0;)
        matches.push_back({matcher_->start64(status), matcher_->end64(status)});
    }
    if (U_FAILURE(status) != 0) {
      fail("the pattern ", source_, " fails with ", u_errorName(status),
           "; expected a regular expression such as \\w+");
    }
    return matches;
  }

 private:
  std::string source_;
  std::uint32_t flags_;
  std::unique_ptr<icu::RegexMatcher> matcher_;
};

/// Unicode's word boundaries. One object serves one thread.
class WordBreaks {
 public:
  /// Calls `visit(place, is_word)` for each piece of the text.
  template <class Visit>
  void for_each_piece(std::string_view text, const Visit& visit) {
    const icu::LocalUTextPointer view = open_utf8(text);
    call_icu([&](UErrorCode& status) {
      if (!breaks_)
        breaks_.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
      if (breaks_) breaks_->setText(view.getAlias(), status);
      return 0;
    });
    for (Index begin = 0, end = 0; (end = breaks_->next()) != icu::BreakIterator::DONE; begin = end)
      visit(Range{begin, end}, breaks_->getRuleStatus() >= UBRK_WORD_NONE_LIMIT);
  }

 private:
  std::unique_ptr<icu::BreakIterator> breaks_;
};

}  // namespace detail
}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
