#pragma once

// Small operations on the text of files.

#include <bayestext/core/ascii.hpp>

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

inline std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline bool has_digit(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos;
}

/// The text without the ".0" that pandas gives whole numbers in a column with blanks.
inline std::string_view without_zero_fraction(std::string_view text) {
  return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Takes the first line off `rest`. A line ends in LF, CR or both.
inline std::string_view take_line(std::string_view& rest) {
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, is_line_end));
  rest.remove_prefix(line.size());
  if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  return line;
}

inline std::ptrdiff_t count_line_ends(std::string_view text) {
  std::ptrdiff_t ends = std::ranges::count(text, '\n');
  for (auto at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
    ends += text.substr(at).starts_with("\r\n") ? 0 : 1;
  return ends;
}

/// Whether a byte of UTF-8 is not the first of its character.
inline bool is_continuation(char byte) {
  return boost::locale::utf::utf_traits<char>::is_trail(byte);
}

/// The first byte that is not part of UTF-8 text, or the size if there is none.
[[gnu::flatten]] inline std::size_t first_bad_byte(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* at = next;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete || point == 0) return at - text.begin();
  }
  return text.size();
}

/// A value for an error message: in quotes, on one line, and not too long.
inline std::string shown(std::string_view value) {
  std::size_t length = std::min<std::size_t>(value.size(), 80);
  while (length < value.size() && is_continuation(value[length])) {
    ++length;
  }
  std::string text(value.substr(0, length));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return '"' + text + (length < value.size() ? "...\"" : "\"");
}

/// The whole of `text` as a number, whatever the locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

/// At most `bytes` of a text, cut between characters.
inline std::string_view start_of(std::string_view text, std::size_t bytes) {
  while (bytes < text.size() && bytes > 0 && is_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
