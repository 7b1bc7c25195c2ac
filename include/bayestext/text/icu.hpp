#pragma once

#include <bayestext/core/error.hpp>

#include <unicode/normalizer2.h>
#include <unicode/unistr.h>
#include <unicode/utext.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace bayestext::text {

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

}  // namespace detail

/// One spelling for texts that differ only in letter case or in how their characters are encoded.
inline std::string fold(std::string_view text) {
  const icu::Normalizer2* folder = detail::call_icu(icu::Normalizer2::getNFKCCasefoldInstance);
  icu::UnicodeString folded = detail::call_icu(
      [&](UErrorCode& status) { return folder->normalize(detail::from_utf8(text), status); });
  // Normalisation leaves these apart from the straight apostrophe.
  for (const char16_t apostrophe : {u'\u2019', u'\u2018', u'\u02bc'}) {
    folded.findAndReplace(apostrophe, u'\'');
  }
  std::string result;
  folded.toUTF8String(result);
  return result;
}

}  // namespace bayestext::text
