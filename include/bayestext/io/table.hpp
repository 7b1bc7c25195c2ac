#pragma once

#include <bayestext/io/records.hpp>
#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::io {

/// Reads the rows of a file by column. `file` must outlive it.
class Table {
 public:
  /// The header is the first record, under a tab, comma, semicolon or bar, that has all the
  /// `required` names in any letter case. Lines above it are titles.
  Table(const TextFile& file, const std::vector<std::string>& required)
      : file_(&file), records_(file.text(), '\t') {
    std::vector<Records> readings;
    for (const char separator : {'\t', ',', ';', '|'}) {
      readings.emplace_back(file.text(), separator);
    }
    std::vector<std::string> nearest = required;
    for (Index line = 0; line < max_title_lines; ++line) {
      for (Records& records : readings) {
        if (!records.next()) continue;
        names_.clear();
        for (Index i = 0; i < records.size(); ++i) names_.push_back(ascii_lower(records[i]));
        std::vector<std::string> missing = required;
        std::erase_if(missing, [&](const std::string& name) { return find(name).has_value(); });
        if (missing.empty()) {
          records_ = records;
          records_.expect_fields(records.size());
          return;
        }
        if (missing.size() < nearest.size()) nearest = missing;
      }
    }
    const std::string_view text = trim(file.text());
    fail(file.name(), ": has no column ", shown(nearest.front()), " and starts with ",
         shown(text.substr(0, text.find('\n'))), "; expected a header with ", listed(required),
         ", or another format");
  }

  /// A file without a header.
  Table(const TextFile& file, char separator, std::vector<std::string> names)
      : file_(&file), records_(file.text(), separator), names_(std::move(names)) {
    records_.expect_fields(std::ssize(names_));
  }

  [[nodiscard]] const TextFile& file() const { return *file_; }

  [[nodiscard]] std::optional<Index> find(std::string_view name) const {
    const auto place = std::ranges::find(names_, ascii_lower(name));
    if (place == names_.end()) return std::nullopt;
    return place - names_.begin();
  }

  [[nodiscard]] Index column(std::string_view name) const {
    const auto place = find(name);
    if (!place || std::ranges::count(names_, names_[*place]) > 1) {
      fail(file_->name(), ": has the columns ", listed(names_), "; expected exactly one ",
           shown(name));
    }
    return *place;
  }

  /// Moves to the next row, passing over blank ones and repeats of the header.
  bool next() {
    while (records_.next()) {
      if (records_.malformed()) {
        file_->fail_at(line(),
                       "a field opens with a quote that is not closed at its end; expected "
                       "quotes inside a quoted field to be doubled");
      }
      for (Index i = std::ssize(names_); i < records_.size(); ++i) {
        if (records_[i].empty()) continue;
        file_->fail_at(line(), "has ", records_.size(), " fields; expected ", names_.size(),
                       ", with quotes around any that holds the separator");
      }
      if (!repeats_header()) return true;
    }
    return false;
  }

  [[nodiscard]] Index line() const { return records_.line(); }
  [[nodiscard]] Index fields() const { return records_.size(); }
  [[nodiscard]] std::string_view operator[](Index column) const { return records_[column]; }

  [[nodiscard]] std::string_view untrimmed(Index column) const {
    return records_.untrimmed(column);
  }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] bool is_missing(Index column) const {
    const std::string text = ascii_lower(records_[column]);
    return text.empty() || text == "na" || text == "n/a" || text == "nan";
  }

  /// A decimal comma counts as a point, unless it could be setting off thousands.
  [[nodiscard]] double number(Index column) const {
    std::string text(records_[column]);
    if (text.starts_with("\u2212")) text.replace(0, std::string_view("\u2212").size(), "-");
    const std::size_t comma = text.find(',');
    if (comma != std::string::npos && text.size() - comma != 4) text[comma] = '.';
    const auto value = parse_number<double>(text);
    if (!value || !std::isfinite(*value)) reject(column, "a number such as -2.5");
    return *value;
  }

  /// "file, line 3, column 2 (source)"
  [[nodiscard]] std::string place(Index line, Index column) const {
    return concat(file_->name(), ", line ", line, ", column ", column + 1, " (", names_[column],
                  ")");
  }

  [[noreturn]] void reject(Index column, std::string_view expected) const {
    const std::string_view value = records_[column];
    fail(place(line(), column), ": is ", value.empty() ? "blank" : shown(value), "; expected ",
         expected);
  }

 private:
  static constexpr Index max_title_lines = 50;

  static std::string listed(const std::vector<std::string>& names) {
    return joined(names, ", ", shown);
  }

  [[nodiscard]] bool repeats_header() const {
    for (Index i = 0; i < std::ssize(names_); ++i) {
      if (records_[i].size() != names_[i].size() || ascii_lower(records_[i]) != names_[i]) {
        return false;
      }
    }
    return names_.size() > 1;
  }

  const TextFile* file_;
  Records records_;
  std::vector<std::string> names_;
};

}  // namespace bayestext::io
