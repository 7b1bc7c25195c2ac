#pragma once

#include <bayestext/io/output_file.hpp>
#include <bayestext/io/text_file.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

namespace bayestext::io {

/// Writes rows that pandas, R and spreadsheets read back. Numbers use a point in any locale.
class TableWriter {
 public:
  explicit TableWriter(const Path& path, char separator = '\t', int digits = 7)
      : file_(path), separator_(separator), digits_(digits) {}

  /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
  TableWriter& operator<<(std::string_view text) {
    const bool formula = text.find_first_of("=+-@") == 0 && !is_finite_number(text);
    const bool quoted =
        text.starts_with('"') || (separator_ != '\t' && text.find('"') != std::string_view::npos) ||
        std::ranges::any_of(text,
                            [&](char c) { return c == separator_ || c == '\n' || c == '\r'; });
    if (quoted) row_ += '"';
    if (formula) row_ += '\'';
    if (quoted) {
      for (const char c : text) row_.append(c == '"' ? 2 : 1, c);
      row_ += '"';
    } else {
      row_ += text;
    }
    row_ += separator_;
    return *this;
  }

  /// NaN is left blank.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  TableWriter& operator<<(Number value) {
    std::array<char, 32> text{};
    char* end = text.data();
    if constexpr (std::integral<Number>) {
      end = std::to_chars(end, end + text.size(), value).ptr;
    } else if (!std::isnan(value)) {
      end = std::to_chars(end, end + text.size(), value, std::chars_format::general, digits_).ptr;
    }
    row_.append(text.data(), end) += separator_;
    return *this;
  }

  void end_row() {
    row_.back() = '\n';
    file_.write(row_);
    row_.clear();
  }

  /// Adds the last cells of a row.
  template <class... Cells>
  void end_row(const Cells&... cells) {
    (*this << ... << cells).end_row();
  }

  void finish() { file_.finish(); }

 private:
  static bool is_finite_number(std::string_view text) {
    const auto number = parse_number<double>(text);
    return number && std::isfinite(*number);
  }

  OutputFile file_;
  char separator_;
  int digits_;
  std::string row_;
};

}  // namespace bayestext::io
