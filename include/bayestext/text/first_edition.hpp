#pragma once

#include <bayestext/priors/token_features.hpp>
#include <bayestext/text/cleaner.hpp>
#include <bayestext/text/spelling.hpp>
#include <bayestext/text/word_stream.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// Splits texts into the words that models of format version 1 were trained on, and so must never
/// change. One object serves one thread.
class FirstEditionTokenizer {
 public:
  explicit FirstEditionTokenizer(const StripOptions& strip) : strip_(strip) {}

  void add(std::string_view original) {
    std::string text = cleaner_(original, strip_);
    if (strip_.markup && text.contains('&')) {
      for (const Range place : reference_.find(text)) decode(text, place);
    }
    Gap gap = Gap::sentence;
    WordId previous = no_word;
    breaks_.for_each_piece(text, [&](Range place, bool is_word) {
      if (text[place.begin] == ' ') return;
      const Piece& piece =
          classify(std::string_view(text).substr(place.begin, place.size()), is_word);
      const bool repeated_mark = piece.id == previous && piece.gap_after == Gap::sentence;
      if (piece.id != no_word && !repeated_mark) {
        stream_.words.push_back({piece.id, span_of(place), std::exchange(gap, Gap::space)});
        previous = piece.id;
      }
      gap = std::max(gap, piece.gap_after);
    });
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
  const Piece& classify(std::string_view spelling, bool is_word) {
    const WordId number = spellings_.add(spelling);
    if (number < std::ssize(pieces_)) return pieces_[number];
    const std::string folded = fold(spelling);
    const UChar32 first = detail::from_utf8(folded).char32At(0);
    const auto is = [first](UProperty property) {
      return u_hasBinaryProperty(first, property) != 0;
    };
    const bool word = is_word || is(UCHAR_EXTENDED_PICTOGRAPHIC);
    Piece piece{no_word, Gap::pause};
    if (!folded.empty() && (word || is_mark(folded))) {
      piece.id = stream_.vocabulary.add(folded);
    }
    if (word || folded.empty() || folded == "-" || is(UCHAR_WHITE_SPACE))
      piece.gap_after = Gap::space;
    if (is(UCHAR_S_TERM) || first == '\n' || first == '\r') piece.gap_after = Gap::sentence;
    return pieces_.emplace_back(piece);
  }

  /// Empty for a name that is not known.
  static std::string character(std::string_view name) {
    if (name.starts_with('#')) {
      const bool hex = name[1] == 'x' || name[1] == 'X';
      UChar32 code = 0;
      std::from_chars(&name[hex ? 2 : 1], std::to_address(name.end()), code, hex ? 16 : 10);
      std::string utf8;
      // As in browsers, 146 is the apostrophe of Windows-1252.
      icu::UnicodeString(code == 146 ? 0x2019 : code).toUTF8String(utf8);
      return utf8;
    }
    using Entry = std::pair<std::string_view, std::string_view>;
    constexpr std::array<Entry, 13> whole{{{"amp", "&"},
                                           {"lt", "<"},
                                           {"gt", ">"},
                                           {"quot", "\""},
                                           {"apos", "'"},
                                           {"rsquo", "'"},
                                           {"lsquo", "'"},
                                           {"ldquo", "\""},
                                           {"rdquo", "\""},
                                           {"nbsp", " "},
                                           {"mdash", ","},
                                           {"ndash", ","},
                                           {"hellip", "."}}};
    constexpr std::array<Entry, 7> accents{{{"grave", "\u0300"},
                                            {"acute", "\u0301"},
                                            {"circ", "\u0302"},
                                            {"tilde", "\u0303"},
                                            {"uml", "\u0308"},
                                            {"ring", "\u030a"},
                                            {"cedil", "\u0327"}}};
    for (const auto& [known, meaning] : whole) {
      if (name == known) return std::string(meaning);
    }
    for (const auto& [known, accent] : accents) {
      if (name.substr(1) == known) return name[0] + std::string(accent);
    }
    return {};
  }

  /// Pads with invisible characters of three and two bytes, which neither split nor enter a word.
  static void decode(std::string& text, Range place) {
    std::string decoded =
        character(std::string_view(text).substr(place.begin + 1, place.size() - 2));
    if (decoded.empty()) return;
    if ((place.size() - std::ssize(decoded)) % 2 != 0) decoded += "\u2060";
    while (std::ssize(decoded) < place.size()) decoded += "\u00ad";
    text.replace(place.begin, place.size(), decoded);
  }

  StripOptions strip_;
  Cleaner cleaner_{R"(</?[a-z][a-z\d]{0,20}+(?:\s[^<>=]{1,100}+=[^<>]{0,2000}+|\s?/)?>)"};
  detail::Pattern reference_{R"(&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});)"};
  detail::WordBreaks breaks_;
  Vocabulary spellings_;
  std::vector<Piece> pieces_;
  WordStream stream_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
