#pragma once

// What a character is to the tokeniser.

#include <bayestext/core/types.hpp>

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <boost/locale/utf.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::text::detail {

enum class Kind : std::uint8_t {
  letter,
  digit,
  /// A combining mark or an invisible character, which belongs to what it follows.
  extender,
  /// Of a script that has no spaces between its words, such as Chinese or Thai.
  unspaced,
  emoji,
  space,
  sentence_end,
  other
};

inline Kind kind_of(UChar32 c) {
  const auto is = [c](UProperty property) { return u_hasBinaryProperty(c, property) != 0; };
  const std::uint32_t category = U_GET_GC_MASK(c);
  if (c == '\n' || c == '\r' || is(UCHAR_S_TERM)) return Kind::sentence_end;
  if (c == u'\u200b' || is(UCHAR_WHITE_SPACE)) return Kind::space;
  if ((category & (U_GC_M_MASK | U_GC_CF_MASK)) != 0 || is(UCHAR_EMOJI_MODIFIER))
    return Kind::extender;
  // Below the arrows, Unicode's pictographs are signs such as © and ™.
  if (c >= u'\u2190' && (is(UCHAR_EXTENDED_PICTOGRAPHIC) || is(UCHAR_REGIONAL_INDICATOR)))
    return Kind::emoji;
  if ((category & U_GC_ND_MASK) != 0) return Kind::digit;
  if (!is(UCHAR_ALPHABETIC)) return Kind::other;
  const bool unspaced = is(UCHAR_IDEOGRAPHIC) || uscript_hasScript(c, USCRIPT_HAN) != 0 ||
                        uscript_hasScript(c, USCRIPT_HIRAGANA) != 0 ||
                        uscript_hasScript(c, USCRIPT_KATAKANA) != 0 ||
                        u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
  return unspaced ? Kind::unspaced : Kind::letter;
}

struct Character {
  UChar32 code;
  Kind kind;
  /// The first byte after it.
  Index end;

  [[nodiscard]] bool in_word() const { return kind == Kind::letter || kind == Kind::digit; }
};

/// Reads UTF-8. Bytes that are no text count as punctuation, and the end as a space.
class Characters {
 public:
  explicit Characters(std::string_view text) : text_(text) {}

  [[gnu::always_inline]] Character operator[](Index place) const {
    if (place >= std::ssize(text_)) return {' ', Kind::space, place + 1};
    const auto byte = static_cast<unsigned char>(text_[place]);
    if (byte < 0x80) return {byte, (*ascii_)[byte], place + 1};
    namespace utf = boost::locale::utf;
    const auto* next = text_.begin() + place;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text_.end());
    if (point == utf::illegal || point == utf::incomplete) return {0xfffd, Kind::other, place + 1};
    const auto code = static_cast<UChar32>(point);
    return {code, kind_of(code), next - text_.begin()};
  }

  /// The end of the characters from `place` on that all `belong`.
  template <class Belong>
  [[nodiscard]] Index end_of(Index place, const Belong& belong) const {
    for (Character c = (*this)[place]; belong(c); c = (*this)[place]) place = c.end;
    return place;
  }

 private:
  static const std::array<Kind, 128>& ascii_kinds() {
    static const std::array<Kind, 128> table = [] {
      std::array<Kind, 128> kinds{};
      for (UChar32 c = 0; Kind& kind : kinds) kind = kind_of(c++);
      return kinds;
    }();
    return table;
  }

  std::string_view text_;
  const std::array<Kind, 128>* ascii_ = &ascii_kinds();
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text::detail
