#pragma once

#include <bayestext/core/memory.hpp>
#include <bayestext/core/team.hpp>
#include <bayestext/io/output_file.hpp>

#include <zlib.h>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace bayestext::io {

inline constexpr std::size_t max_file_bytes = std::size_t{16} << 30U;

inline std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// Whether a byte of UTF-8 is not the first of its character.
inline bool is_continuation(char byte) {
  return boost::locale::utf::utf_traits<char>::is_trail(byte);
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

/// The first byte that is not part of UTF-8 text, or the size if there is none.
inline std::size_t first_bad_byte(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* next = text.begin(); next != text.end();) {
    const auto* at = next;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete || point == 0) return at - text.begin();
  }
  return text.size();
}

/// A pipe reaches one rank at most, and the others would read nothing from it.
inline void require_readable_by_all(const Path& path, const Team& team) {
  std::error_code unknown;
  if (team.alone() || !std::filesystem::exists(path, unknown)) return;
  if (!std::filesystem::is_regular_file(path, unknown) || path == "/dev/stdin") {
    fail(path.string(), ": is no ordinary file; expected one that all ", team.ranks(),
         " ranks can open");
  }
}

/// The files that this rank is to read.
inline std::span<const Path> own_paths(std::span<const Path> paths, const Team& team) {
  for (const Path& path : paths) require_readable_by_all(path, team);
  const Range own = team.part_of(std::ssize(paths));
  return paths.subspan(own.begin, own.size());
}

/// A UTF-8 file, gzipped or not, in memory. Its lines end in "\n", however they were saved.
class TextFile {
 public:
  /// A caller that reads only a few ASCII fields may pass over the encoding of the rest.
  explicit TextFile(const Path& path, bool check_encoding = true) : name_(path.string()) {
    read();
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    if (text_.starts_with("PK\x03\x04")) {
      fail(name_,
           ": is a zip archive or a spreadsheet; expected text, so unzip it or save it as CSV");
    }
    unify_line_ends();
    if (const std::size_t bad = check_encoding ? first_bad_byte(text_) : text_.size();
        bad < text_.size()) {
      fail_at(1 + std::ranges::count(text().substr(0, bad), '\n'), "has the byte ",
              static_cast<int>(static_cast<unsigned char>(text_[bad])),
              "; expected UTF-8 text, so save the file with that encoding");
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  template <class... Parts>
  [[noreturn]] void fail_at(Index line, const Parts&... parts) const {
    fail(name_, ", line ", line, ": ", parts...);
  }

  /// Calls `visit(number, line)`, counting from 1.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    std::string_view rest = text_;
    for (Index number = 1; !rest.empty(); ++number) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      visit(number, rest.substr(0, end));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }

 private:
  static constexpr int chunk = 1 << 16;

  void reserve(std::size_t bytes) {
    if (bytes > max_file_bytes + chunk)
      fail(name_, ": is too large; expected at most 16 GiB of text");
    require_memory(name_ + ", as text,", static_cast<double>(bytes + text_.size()));
    text_.reserve(bytes);
  }

  void read() {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(name_.c_str(), "rb"), &gzclose);
    if (!file) fail(name_, ": cannot be opened (", last_error(), ")");
    std::error_code unknown;
    if (const auto size = std::filesystem::file_size(name_, unknown); !unknown)
      reserve(size + chunk);
    for (int got = chunk; got == chunk;) {
      const std::size_t size = text_.size();
      if (size + chunk > text_.capacity())
        reserve(std::max(size + chunk, std::min(2 * size, max_file_bytes)));
      text_.resize(size + chunk);
      got = gzread(file.get(), &text_[size], chunk);
      text_.resize(size + std::max(got, 0));
    }
    int status = Z_OK;
    const char* reason = gzerror(file.get(), &status);
    if (status != Z_OK) fail(reason, "; expected a whole, readable file");
  }

  void unify_line_ends() {
    if (text_.find('\r') == std::string::npos) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (text_[i] != '\r') {
        text_[kept++] = text_[i];
      } else if (text_[i + 1] != '\n') {
        text_[kept++] = '\n';
      }
    }
    text_.resize(kept);
  }

  std::string name_;
  std::string text_;
};

}  // namespace bayestext::io
