#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/io/cells.hpp>
#include <bayestext/io/output_file.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Where a table goes: to a file, or into memory.
struct TableTarget : SharedPath {
  using SharedPath::SharedPath;
  TableTarget(const SharedPath& file) : SharedPath(file) {}
  TableTarget(Columns& table) : SharedPath("a table"), columns(&table) {}

  Columns* columns = nullptr;
};

/// Writes rows that pandas, R and spreadsheets read back. Numbers use a point in any locale. The
/// first row has the names.
class TableWriter {
 public:
  explicit TableWriter(const TableTarget& target, char separator = '\t', int digits = 7)
      : target_(target), separator_(separator), digits_(digits) {
    if (target.columns == nullptr) file_.emplace(target);
  }

  /// Rows so far were common to all processes. From here on, each adds those of its part of
  /// `corpus`.
  void begin_own_rows(const Corpus& corpus) {
    if (!file_) return;
    require_size(concat("the list of processes for ", target_.path.string()), target_.parts(),
                 corpus.parts());
    own_rows_.emplace(target_, [this](std::string_view rows) { file_->write(rows); });
  }

  /// Text that a spreadsheet would run as a formula gets an apostrophe; see `needs_guard`.
  [[gnu::noinline, gnu::flatten]] TableWriter& operator<<(std::string_view text) {
    if (!file_) return keep(text);
    const bool formula = needs_guard(text);
    const bool quoted = is_missing_marker(text) || std::ranges::any_of(text, [&](char c) {
                          return c == separator_ || c == '"' || is_line_end(c);
                        });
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
  [[gnu::noinline, gnu::flatten]] TableWriter& operator<<(Number value) {
    if (!file_) return keep(static_cast<double>(value));
    std::array<char, 32> text{};
    char* end = text.data();
    if constexpr (std::integral<Number>) {
      end = std::to_chars(end, end + text.size(), value).ptr;
    } else if (!std::isnan(value)) {
      end = rounded(end, end + text.size(), value);
    }
    row_.append(text.data(), end) += separator_;
    return *this;
  }

  [[gnu::noinline]] void end_row() {
    column_ = 0;
    if (!file_) return;
    row_.back() = '\n';
    own_rows_ ? own_rows_->write(row_) : file_->write(row_);
    row_.clear();
  }

  /// Adds the last cells of a row.
  template <class... Cells>
  void end_row(const Cells&... cells) {
    (*this << ... << cells).end_row();
  }

  void finish() {
    if (own_rows_) own_rows_->drain();
    if (file_) file_->finish();
  }

 private:
  /// As printf's %g has it. Most numbers are shares, whose digits come several times faster from an
  /// integer.
  char* rounded(char* out, char* last, double value) const {
    int zeros = 0;
    double scale = 10 * least_whole_;
    for (; zeros < 9 && value * scale < least_whole_; ++zeros) scale *= 10;
    const double whole = std::nearbyint(value * scale);
    if (zeros == 9 || whole >= 10 * least_whole_ || digits_ > 9)
      return std::to_chars(out, last, value, std::chars_format::general, digits_).ptr;
    const bool fixed = zeros < 4;
    char* first = fixed ? std::copy_n("0.000", 2 + zeros, out) : out + 1;
    char* end = std::to_chars(first, last, static_cast<std::uint32_t>(whole)).ptr;
    while (end[-1] == '0') --end;
    if (fixed) return end;
    out[0] = std::exchange(out[1], '.');
    end = std::copy_n("e-0", 3, end == first + 1 ? first : end);
    return std::to_chars(end, last, zeros + 1).ptr;
  }

  [[gnu::noinline]] TableWriter& keep(std::string_view text) {
    if (column_ < 0) {
      target_.columns->add_texts(std::string(text), {});
    } else {
      target_.columns->all().at(column_++).texts.emplace_back(text);
    }
    return *this;
  }

  [[gnu::noinline]] TableWriter& keep(double number) {
    Columns::Column& column = target_.columns->all().at(column_++);
    column.numeric = true;
    column.numbers.push_back(number);
    return *this;
  }

  TableTarget target_;
  std::optional<OutputFile> file_;
  Index column_ = -1;  // Negative in the row of names.

  std::optional<Funnel> own_rows_;
  char separator_;
  int digits_;
  double least_whole_ = std::pow(10, digits_ - 1);  // With that many digits.
  std::string row_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
