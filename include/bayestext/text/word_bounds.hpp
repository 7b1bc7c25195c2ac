#pragma once

// Where a word ends. Unicode's own rules split "covid-19" and "C++", and change between versions.

#include <bayestext/text/characters.hpp>
#include <bayestext/text/spelling.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::text::detail {

class WordBounds {
 public:
  explicit WordBounds(std::string_view text) : text_(text), at_(text) {}

  /// Whether the sign at `place` is the start of a word such as @name, #tag or .NET.
  [[nodiscard]] bool starts_word(Index place) const {
    const char sign = text_[place];
    if (sign != '@' && sign != '#' && sign != '.') return false;
    if (place > 0 && (at_[place - 1].in_word() || text_[place - 1] == sign)) return false;
    const Character next = at_[place + 1];
    if (sign == '@') return next.in_word();
    if (sign == '#') return next.kind == Kind::letter;
    return ascii_lower(text_.substr(place, 4)) == ".net" && !at_[place + 4].in_word();
  }

  [[nodiscard]] Index end_of_word(Index begin) const {
    for (Part part = part_at(at_[begin].in_word() ? begin : begin + 1);;) {
      const Character sign = at_[part.place.end];
      if (sign.kind == Kind::space) return part.place.end;
      if (straighten(sign.code) == '\'' && is_elided(begin, part.place.end, at_[sign.end]))
        return sign.end;
      const Index next = after_joint(part, sign);
      if (next == part.place.end) return end_of_suffix(part, sign);
      part = part_at(next);
    }
  }

  /// A pair of letters for a flag, or pictures with joiners between them.
  [[nodiscard]] Index end_of_emoji(Index begin) const {
    const auto is_flag = [](Character c) {
      return u_hasBinaryProperty(c.code, UCHAR_REGIONAL_INDICATOR) != 0;
    };
    const Character first = at_[begin];
    if (is_flag(first) && is_flag(at_[first.end])) return at_[first.end].end;
    UChar32 previous = 0;
    return at_.end_of(first.end, [&](Character c) {
      const bool joined = std::exchange(previous, c.code) == u'\u200d' && c.kind == Kind::emoji;
      return joined || c.kind == Kind::extender;
    });
  }

 private:
  /// A run of letters and digits.
  struct Part {
    Range place;
    Character last;
  };

  [[nodiscard]] Part part_at(Index begin) const {
    Character last = at_[begin];
    const Index end = at_.end_of(begin, [&](Character c) {
      if (c.in_word()) last = c;
      return c.in_word() || c.kind == Kind::extender;
    });
    return {{begin, end}, last};
  }

  /// French and Italian words that lose their vowel before another, as in "l'économie".
  [[nodiscard]] bool is_elided(Index begin, Index end, Character next) const {
    static constexpr auto stems = std::to_array<std::string_view>(
        {"c",     "d",     "j",     "l",      "m",      "n",     "s",    "t",
         "qu",    "un",    "all",   "coll",   "dall",   "dell",  "nell", "sull",
         "quell", "quest", "jusqu", "lorsqu", "puisqu", "quoiqu"});
    if (end - begin > 6 ||
        !std::ranges::contains(stems, ascii_lower(text_.substr(begin, end - begin))))
      return false;
    return std::u32string_view(U"aehiouyàâæéèêëìîïòôœùû")
        .contains(static_cast<char32_t>(u_tolower(next.code)));
  }

  /// Where the word goes on, if `sign` joins `part` to another; or else the part's end.
  [[nodiscard]] Index after_joint(const Part& part, Character sign) const {
    const auto is_sign = [&](Character c) { return c.code == sign.code; };
    const Index next = sign.code == '_' ? at_.end_of(sign.end, is_sign) : sign.end;
    if (at_[next].in_word())
      return joins(part, straighten(sign.code), next) ? next : part.place.end;
    // A hyphen at the end of a line, before a small letter, is the typesetter's.
    if (sign.code != '-' || part.last.kind != Kind::letter) return part.place.end;
    const Index line_end = text_.substr(next).starts_with("\r\n") ? next + 1 : next;
    const bool broken = at_[line_end].code == '\n' && u_islower(at_[line_end + 1].code) != 0;
    return broken ? line_end + 1 : part.place.end;
  }

  [[nodiscard]] bool joins(const Part& part, UChar32 sign, Index place) const {
    const Character next = at_[place];
    const bool digits = part.last.kind == Kind::digit && next.kind == Kind::digit;
    const bool letters = part.last.kind == Kind::letter && next.kind == Kind::letter;
    const auto next_is_at_most = [&](Index bytes) { return part_at(place).place.size() <= bytes; };
    switch (sign) {
      case '-':
      case u'\u2010':
      case u'\u2011':
      case '_':
      case '@':
        return true;
      case '\'':
        return next.kind == Kind::letter;
      case '.': {
        const bool lacks_space =
            part.place.size() > 2 && u_islower(part.last.code) != 0 && u_isupper(next.code) != 0;
        return digits || (letters && !lacks_space);
      }
      case ',':
      case ':':
        return digits;
      case '&':
        return letters && part.place.size() <= 4 && next_is_at_most(2);
      case '/':
        return digits || (letters && part.place.size() == 1 && next_is_at_most(1));
      case u'\u00b7':  // In Catalan.
      case u'\u05f3':  // In Hebrew abbreviations.
      case u'\u05f4':
        return letters;
      default:
        return false;
    }
  }

  /// Takes in the signs of C++, C# and A+.
  [[nodiscard]] Index end_of_suffix(const Part& part, Character sign) const {
    const Index end = part.place.end;
    if (part.last.kind != Kind::letter) return end;
    if (text_.substr(end).starts_with("++"))
      return at_.end_of(end + 2, [](Character c) { return c.kind == Kind::digit; });
    const bool suffix = sign.code == '+' || (sign.code == '#' && part.place.size() == 1);
    return suffix && !at_[sign.end].in_word() ? sign.end : end;
  }

  std::string_view text_;
  Characters at_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text::detail
