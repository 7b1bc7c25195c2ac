#pragma once

#include <bayestext/text/icu.hpp>

#include <unicode/regex.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::text {

struct StripOptions {
  /// HTML and BBCode tags. HTML's character references are decoded too.
  bool markup = true;
  bool links = true;
  /// `[quote]` and `<blockquote>` blocks, and lines that start with `>`.
  bool quotes = true;
};

/// Blanks out what is not the writer's own words. Everything else keeps its place, so offsets into
/// the result hold for the original. One object serves one thread.
class Cleaner {
 public:
  explicit Cleaner(const StripOptions& options) : options_(options) {}

  std::string operator()(std::string_view original) {
    std::string text(original);
    // Searching is slow, and most texts hold nothing that a pattern could start with.
    const auto has = [&](auto part) { return text.find(part) != std::string::npos; };
    const bool tagged = has('<') || has('[');
    if (options_.quotes && tagged) blank_quote_blocks(text);
    if (options_.quotes && (has('>') || has("&gt;"))) blank(text, quoted_line_.find(text));
    if (options_.markup && tagged) blank(text, tag_.find(text));
    if (options_.links && (has("://") || has("ww.") || has("WW."))) blank(text, link_.find(text));
    if (options_.markup && has('&') && has(';')) {
      for (const Range place : reference_.find(text)) decode(text, place);
    }
    return text;
  }

 private:
  /// Compiled when it is first needed.
  struct Pattern {
    const char16_t* source;
    std::unique_ptr<icu::RegexMatcher> matcher = {};

    std::vector<Range> find(std::string_view text) {
      return detail::call_icu([&](UErrorCode& status) {
        if (!matcher) {
          matcher = std::make_unique<icu::RegexMatcher>(source, UREGEX_CASE_INSENSITIVE, status);
        }
        const icu::LocalUTextPointer view = detail::open_utf8(text);
        std::vector<Range> matches;
        for (matcher->reset(view.getAlias()); matcher->find(status) != 0;) {
          matches.push_back({matcher->start64(status), matcher->end64(status)});
        }
        return matches;
      });
    }
  };

  /// The full stop keeps a phrase from spanning the gap.
  static void blank(std::string& text, const std::vector<Range>& places) {
    for (const Range place : places) {
      std::fill_n(text.begin() + place.begin, place.size(), ' ');
      if (place.size() > 2) text[place.begin + 1] = '.';
    }
  }

  /// A block that is never closed stays, since its end is unknown.
  void blank_quote_blocks(std::string& text) {
    std::vector<Index> open;
    std::vector<Range> blocks;
    for (const Range tag : quote_tag_.find(text)) {
      if (text[tag.begin + 1] != '/') {
        open.push_back(tag.begin);
      } else if (!open.empty()) {
        while (!blocks.empty() && blocks.back().begin > open.back()) blocks.pop_back();
        blocks.push_back({open.back(), tag.end});
        open.pop_back();
      }
    }
    blank(text, blocks);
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

  StripOptions options_;
  Pattern quote_tag_{uR"(\[/?quote(?:[= ][^\]\n]{0,200}+)?\]|</?blockquote(?:\s[^<>]{0,500}+)?>)"};
  // A line that starts with ">5" compares.
  Pattern quoted_line_{uR"((?m)^[ \t]*+(?:>|&gt;)(?![=\d]).*+)"};
  // An attribute needs its "=", so that "a<b and c>d" stays.
  Pattern tag_{
      uR"(</?[a-z][a-z\d]{0,20}+(?:\s[^<>=]{1,100}+=[^<>]{0,2000}+|\s?/)?>|)"
      uR"(\[/?(?:[bius*]|url|img|quote|code|color|size|font|list|center|email|spoiler))"
      uR"((?:=[^\]\n]{0,2000}+)?\])"};
  Pattern link_{uR"((?:https?://|ftp://|www\.(?=\w))[^\s<>"\]]*+)"};
  Pattern reference_{uR"(&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});)"};
};

}  // namespace bayestext::text
