#pragma once

#include <bayestext/core/error.hpp>

#include <zlib.h>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace bayestext::io {

using Path = std::filesystem::path;

inline constexpr Index max_file_bytes = Index{16} << 30U;

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\n";
  const auto begin = text.find_first_not_of(space);
  if (begin == std::string_view::npos) return {};
  return text.substr(begin, text.find_last_not_of(space) + 1 - begin);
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

/// A UTF-8 file, gzipped or not, in memory. Its lines end in "\n", however they were saved.
class TextFile {
 public:
  explicit TextFile(const Path& path) : name_(path.string()) {
    read();
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    unify_line_ends();
    check_encoding();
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
  void read() {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(name_.c_str(), "rb"), &gzclose);
    if (!file) fail(name_, ": cannot be opened (", std::generic_category().message(errno), ")");
    constexpr int chunk = 1 << 18;
    for (int got = chunk; got == chunk;) {
      const std::size_t size = text_.size();
      if (std::ssize(text_) > max_file_bytes) {
        fail(name_, ": is too large; expected at most 16 GiB of text");
      }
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

  void check_encoding() const {
    namespace utf = boost::locale::utf;
    for (auto next = text_.begin(); next != text_.end();) {
      const auto at = next;
      const utf::code_point point = utf::utf_traits<char>::decode(next, text_.end());
      if (point == utf::illegal || point == utf::incomplete || point == 0) {
        fail_at(1 + std::count(text_.begin(), at, '\n'), "has the byte ",
                static_cast<int>(static_cast<unsigned char>(*at)),
                "; expected UTF-8 text, so save the file with that encoding");
      }
    }
  }

  std::string name_;
  std::string text_;
};

}  // namespace bayestext::io
