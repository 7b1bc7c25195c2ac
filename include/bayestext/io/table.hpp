#pragma once

#include <bayestext/io/cells.hpp>
#include <bayestext/io/json_table.hpp>
#include <bayestext/io/table_layout.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

inline constexpr Index max_field_bytes = 100'000'000;

/// Reads the rows of a file by column. `file` must outlive it. A column goes by its name, in any
/// letter case and with ".", "_" and space alike, or by its position from 1.
class Table {
 public:
  /// Of text with separators, or of JSON objects.
  Table(const TextFile& file, const WantedColumns& wanted)
      : Table(file, is_json(file) ? json_layout(file, wanted) : find_layout(file, wanted)) {}

  Table(const TextFile& file, TableLayout layout) : file_(&file), layout_(std::move(layout)) {}

  [[nodiscard]] const TextFile& file() const { return *file_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return layout_.names; }

  [[nodiscard]] std::optional<Index> find(std::string_view name) const {
    const auto place = std::ranges::find(names(), detail::column_key(name), detail::column_key);
    if (place != names().end()) return place - names().begin();
    const auto number = detail::column_position(name);
    return number < std::ssize(names()) ? number : std::nullopt;
  }

  [[nodiscard]] Index column(std::string_view name) const {
    const auto place = find(name);
    if (!place || std::ranges::count(names(), detail::column_key(name), detail::column_key) > 1) {
      fail(file_->name(), ": has ",
           has_header() ? "the columns " + joined(names(), ", ", shown)
                        : concat(names().size(), " columns"),
           "; expected exactly one ", shown(name));
    }
    return *place;
  }

  [[nodiscard]] bool has_header() const {
    return std::ranges::any_of(names(), [](const std::string& name) { return !name.empty(); });
  }

  /// Moves to the next row, passing over blank ones and repeats of the header. A row of nothing but
  /// pairs of quotes is blank, unless `empty_texts` makes it a row of empty texts.
  bool next(bool empty_texts = false) {
    while (layout_.next(record_)) {
      require_sizes();
      const auto blank = [](const Record::Field& field) { return trim(field.text).empty(); };
      if (!empty_texts && std::ranges::all_of(record_.fields, blank)) {
        file_->remark("Blank rows skipped");
      } else if (repeats_header()) {
        file_->remark("Repeats of the header skipped");
      } else if (record_.size() == 1 && record_[0] == "```" && !record_.quoted(0)) {
        file_->remark("Markdown fences skipped");
      } else {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] Index line() const { return record_.line; }
  [[nodiscard]] Index fields() const { return record_.size(); }
  [[nodiscard]] std::string_view operator[](Index column) const { return trim(untrimmed(column)); }

  [[nodiscard]] std::string_view untrimmed(Index column) const {
    file_->require_text(record_.untrimmed(column), line());
    return record_.untrimmed(column);
  }

  /// Whether `operator[]` can give the cell.
  [[nodiscard]] bool is_text(Index column) const {
    return file_->all_text() || first_bad_byte(record_[column]) == record_[column].size();
  }

  [[nodiscard]] bool is_quoted(Index column) const { return record_.quoted(column); }

  /// Blank, or a marker such as NA that is not in quotes.
  [[nodiscard]] bool is_missing(Index column) const {
    return record_[column].empty() || (!is_quoted(column) && is_missing_marker(record_[column]));
  }

  /// The cell of a table that `TableWriter` may have written, without the guard against formulas.
  /// `expected` describes it, for the error if it is missing.
  [[nodiscard]] std::string term(Index column, std::string_view expected) const {
    if (is_missing(column)) reject(column, expected);
    return std::string(without_guard((*this)[column]));
  }

  [[nodiscard]] double number(Index column) const {
    const auto value = number_in((*this)[column]);
    if (!value) reject(column, "a number such as -2.5");
    return *value;
  }

  [[nodiscard]] std::optional<double> number_if_any(Index column) const {
    return is_missing_number(record_[column]) ? std::nullopt : std::optional(number(column));
  }

  /// "file, line 3, column 2 (source)"
  [[nodiscard]] std::string place(Index line, Index column) const {
    return concat(file_->name(), ", line ", line, ", column ", column + 1,
                  names()[column].empty() ? "" : " (" + names()[column] + ')');
  }

  /// What `reject` says.
  [[nodiscard]] std::string complaint(Index column, std::string_view expected) const {
    const std::string_view value = (*this)[column];
    const bool marker = !value.empty() && is_missing(column);
    return concat(place(line(), column), ": is ", value.empty() ? "blank" : shown(value),
                  marker ? ", which without quotes is a missing value" : "", "; expected ",
                  expected);
  }

  [[noreturn]] void reject(Index column, std::string_view expected) const {
    fail(complaint(column, expected));
  }

 private:
  void require_sizes() const {
    for (Index i = std::ssize(names()); i < record_.size() && !layout_.ragged; ++i) {
      if (record_[i].empty()) continue;
      file_->fail_at(line(), "has ", record_.size(), " fields; expected ", names().size(),
                     ", with quotes around any that holds the separator");
    }
    for (const Record::Field& field : record_.fields) {
      if (std::ssize(field.text) <= max_field_bytes) continue;
      file_->fail_at(line(), "has a field of ", field.text.size(), " bytes; expected at most ",
                     max_field_bytes);
    }
  }

  [[nodiscard]] bool repeats_header() const {
    for (Index i = 0; const std::string& name : names()) {
      const std::string_view cell = record_[i++];
      if (cell.size() != name.size() || ascii_lower(cell) != name) return false;
    }
    return names().size() > 1 && has_header();
  }

  const TextFile* file_;
  TableLayout layout_;
  Record record_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
