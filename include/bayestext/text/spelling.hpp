#pragma once

// Which spellings are one word.

#include <bayestext/core/ascii.hpp>
#include <bayestext/text/icu.hpp>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <string>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

namespace detail {

/// Replaces each character with `change(character)`, or drops it if that is 0.
template <class Change>
icu::UnicodeString map_characters(const icu::UnicodeString& text, Change change) {
  icu::UnicodeString result;
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    if (const UChar32 c = change(text.char32At(i)); c != 0) result.append(c);
  }
  return result;
}

/// Sorting a run of marks takes quadratic time, so as in Unicode's stream-safe format, 30 are kept.
inline icu::UnicodeString normalise(const icu::UnicodeString& text,
                                    const icu::Normalizer2* (*form)(UErrorCode&)) {
  const icu::Normalizer2* normaliser = call_icu(form);
  const icu::UnicodeString safe = map_characters(text, [&, marks = 0](UChar32 c) mutable {
    marks = normaliser->hasBoundaryBefore(c) != 0 ? 0 : marks + 1;
    return marks <= 30 ? c : 0;
  });
  return call_icu([&](UErrorCode& status) { return normaliser->normalize(safe, status); });
}

/// Normalisation leaves curly apostrophes apart from the straight one.
inline UChar32 straighten(UChar32 c) {
  return c == u'\u2019' || c == u'\u2018' || c == u'\u02bc' ? u'\'' : c;
}

inline UScriptCode script_of(UChar32 c) {
  return static_cast<UScriptCode>(u_getIntPropertyValue(c, UCHAR_SCRIPT));
}

/// Vowel points, the Greek accent and Russian stress marks, which writers add or leave out.
inline bool is_optional_mark(UChar32 letter, UChar32 mark) {
  const UScriptCode script = script_of(letter);
  if (script != USCRIPT_CYRILLIC)
    return script == USCRIPT_ARABIC || script == USCRIPT_HEBREW || script == USCRIPT_GREEK;
  // With other letters, these marks make letters of their own.
  const bool stress = (mark == u'\u0301' || mark == u'\u0300') && letter != u'г' && letter != u'к';
  return stress || (mark == u'\u0308' && letter == u'е');
}

/// Letters that keyboards and fonts swap for each other.
inline UChar32 usual_letter(UChar32 c) {
  switch (c) {
    case u'\u0640':  // The Arabic tatweel only stretches a word.
      return 0;
    case u'\u0671':  // Alef wasla.
      return u'\u0627';
    case u'\u06cc':  // The Persian yeh and kaf.
      return u'\u064a';
    case u'\u06a9':
      return u'\u0643';
    case u'\u0326':  // Romanian has a comma or a cedilla below s and t.
      return u'\u0327';
    default:
      return c;
  }
}

}  // namespace detail

/// One spelling for texts that differ only in letter case or in how their characters are encoded.
inline std::string fold(std::string_view text) {
  if (is_ascii(text)) return ascii_lower(text);
  return detail::to_utf8(detail::map_characters(
      detail::normalise(detail::from_utf8(text), icu::Normalizer2::getNFKCCasefoldInstance),
      detail::straighten));
}

/// The letter case of a language. Turkish pairs I with a dotless ı, and İ with i.
class Casing {
 public:
  explicit Casing(std::string_view language = {}) : turkish_(language == "turkish") {}

  /// The word as it is printed: in lower case, without ligatures and invisible characters.
  [[nodiscard]] std::string lower(std::string_view word) const {
    if (!turkish_ && is_ascii(word)) return ascii_lower(word);
    const auto visible = [](UChar32 c) {
      if (c == u'İ') return UChar32{'i'};
      if (c == u'\u2010' || c == u'\u2011') return UChar32{'-'};
      const bool shapes_letters = c == u'\u200c' || c == u'\u200d';
      const bool hidden = u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
      const bool names_a_flag = c >= 0xe0020 && c <= 0xe007f;
      return hidden && !shapes_letters && !names_a_flag ? 0 : detail::straighten(c);
    };
    icu::UnicodeString text = detail::map_characters(
        detail::normalise(detail::from_utf8(word), icu::Normalizer2::getNFKCInstance), visible);
    return detail::to_utf8(text.toLower(turkish_ ? icu::Locale("tr") : icu::Locale::getRoot()));
  }

  /// What all spellings of a word have in common. `word` is in lower case.
  [[nodiscard]] std::string key(std::string_view word) const {
    // Folding would take off the invisible letters that make this one Scotland's or Wales's.
    if (is_ascii(word) || word.starts_with("🏴")) return std::string(word);
    icu::UnicodeString text =
        detail::normalise(detail::from_utf8(fold(word)), icu::Normalizer2::getNFDInstance);
    text = detail::map_characters(text, [&, letter = UChar32{0}](UChar32 c) mutable {
      if (u_charType(c) != U_NON_SPACING_MARK) {
        if (detail::usual_letter(c) != 0) letter = c;
      } else if (detail::is_optional_mark(letter, c)) {
        return 0;
      }
      // Outside Turkish, a capital I could stand for either.
      return c == u'ı' && !turkish_ ? 'i' : detail::usual_letter(c);
    });
    text.findAndReplace(u"œ", u"oe");
    return detail::to_utf8(detail::normalise(text, icu::Normalizer2::getNFCInstance));
  }

 private:
  bool turkish_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
