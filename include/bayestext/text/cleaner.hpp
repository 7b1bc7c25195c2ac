#pragma once

#include <bayestext/text/icu.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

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
  /// A tag has a quoted value, or "=" in every attribute, so that "x<b and p=0.1 but y>3" stays.
  static constexpr std::string_view html_tags =
      R"(<(style|script)(?:\s[^<>]{0,500}+)?>[^<]*+</\1>|<!(?:--|doctype)[^<>]*+>|)"
      R"(</?[a-z][a-z\d:]{0,20}+(?:\s[^<>=]{1,100}+=\s?["'][^<>]{0,2000}+|)"
      R"((?:\s{1,100}+[a-z][\w:-]{0,40}+\s?=\s?[^\s<>]{1,2000}+){0,50}+\s?/?)>)";

  explicit Cleaner(std::string_view tags = html_tags) : tag_(concat(tags, '|', bbcode_tags)) {}

  std::string operator()(std::string_view original, const StripOptions& strip) {
    std::string text(original);
    // Searching is slow, and most texts hold nothing that a pattern could start with.
    const auto has = [&](auto part) { return text.contains(part); };
    const bool tagged = has('<') || has('[');
    if (strip.quotes && tagged) blank_quote_blocks(text);
    if (strip.quotes && (has('>') || has("&gt;"))) blank(text, quoted_line_.find(text));
    if (strip.markup && tagged) blank(text, tag_.find(text));
    if (strip.links && (has("://") || has("ww.") || has("WW."))) blank(text, link_.find(text));
    return text;
  }

 private:
  static constexpr std::string_view bbcode_tags =
      R"(\[/?(?:[bius*]|url|img|quote|code|color|size|font|list|center|email|spoiler))"
      R"((?:=[^\]\n]{0,2000}+)?\])";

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

  detail::Pattern quote_tag_{
      R"(\[/?quote(?:[= ][^\]\n]{0,200}+)?\]|</?blockquote(?:\s[^<>]{0,500}+)?>)"};
  // A line that starts with ">5" compares.
  detail::Pattern quoted_line_{R"((?m)^[ \t]*+(?:>|&gt;)(?![=\d]).*+)"};
  detail::Pattern tag_;
  detail::Pattern link_{R"((?:https?://|ftp://|www\.(?=\w))[^\s<>"\]]*+)"};
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
