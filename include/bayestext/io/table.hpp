#pragma once

#include <bayestext/io/records.hpp>
#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::io {

inline constexpr Index max_field_bytes = 100'000'000;

/// Reads the rows of a file by column. `file` must outlive it. A column goes by its name, in any
/// letter case and with ".", "_" and space alike, or by its position from 1.
class Table {
 public:
  /// The header is the first record, under a tab, comma, semicolon or bar, that has all the
  /// `required` names. Lines above it are titles. If all are positions, there is no header unless
  /// `header` says so.
  Table(const TextFile& file, std::vector<std::string> required, bool header = false)
      : file_(&file), records_(file.text(), '\t') {
    Index last = 0;
    for (const std::string& name : required) last = std::max(last, position(name).value_or(-1) + 1);
    std::erase_if(required, [](const std::string& name) { return position(name).has_value(); });
    required.empty() ? find_separator(last, header) : find_header(required);
    records_.expect_fields(std::ssize(names_));
  }

  /// A file of a known layout, without a header. With `ragged`, further fields may follow.
  Table(const TextFile& file, Records records, std::vector<std::string> names, bool ragged = false)
      : file_(&file), records_(std::move(records)), names_(std::move(names)), ragged_(ragged) {
    records_.expect_fields(std::ssize(names_));
  }

  [[nodiscard]] const TextFile& file() const { return *file_; }

  [[nodiscard]] std::optional<Index> find(std::string_view name) const {
    const auto place = std::ranges::find(names_, key(name), key);
    if (place != names_.end()) return place - names_.begin();
    const auto number = position(name);
    return number < std::ssize(names_) ? number : std::nullopt;
  }

  [[nodiscard]] Index column(std::string_view name) const {
    const auto place = find(name);
    if (!place || std::ranges::count(names_, key(name), key) > 1) {
      fail(file_->name(), ": has ",
           has_header() ? "the columns " + listed(names_) : concat(names_.size(), " columns"),
           "; expected exactly one ", shown(name));
    }
    return *place;
  }

  [[nodiscard]] bool has_header() const {
    return std::ranges::any_of(names_, [](const std::string& name) { return !name.empty(); });
  }

  /// Moves to the next row, passing over blank ones and repeats of the header.
  bool next() {
    while (records_.next()) {
      if (records_.malformed()) {
        file_->fail_at(line(),
                       "a field opens with a quote that is not closed at its end; expected "
                       "quotes inside a quoted field to be doubled");
      }
      for (Index i = std::ssize(names_); i < records_.size() && !ragged_; ++i) {
        if (records_[i].empty()) continue;
        file_->fail_at(line(), "has ", records_.size(), " fields; expected ", names_.size(),
                       ", with quotes around any that holds the separator");
      }
      for (Index i = 0; std::ssize(file_->text()) > max_field_bytes && i < records_.size(); ++i) {
        if (std::ssize(records_.untrimmed(i)) <= max_field_bytes) continue;
        file_->fail_at(line(), "has a field of ", records_.untrimmed(i).size(),
                       " bytes; expected at most ", max_field_bytes);
      }
      const bool fence = records_.size() == 1 && records_[0] == "```";  // Pasted from Markdown.
      if (!repeats_header() && !fence) return true;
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
    return concat(file_->name(), ", line ", line, ", column ", column + 1,
                  names_[column].empty() ? "" : " (" + names_[column] + ')');
  }

  [[noreturn]] void reject(Index column, std::string_view expected) const {
    const std::string_view value = records_[column];
    fail(place(line(), column), ": is ", value.empty() ? "blank" : shown(value), "; expected ",
         expected);
  }

 private:
  static constexpr Index max_title_lines = 50;

  static constexpr std::array separators{'\t', ',', ';', '|'};

  static std::string key(std::string_view name) {
    std::string lower = ascii_lower(name);
    std::ranges::replace_if(lower, [](char c) { return c == '.' || c == '_'; }, ' ');
    return lower;
  }

  static std::optional<Index> position(std::string_view name) {
    const auto number = parse_number<Index>(name);
    return number && *number > 0 ? std::optional(*number - 1) : std::nullopt;
  }

  void take_names(const Records& records) {
    names_.clear();
    for (Index i = 0; i < records.size(); ++i) names_.push_back(ascii_lower(records[i]));
  }

  [[nodiscard]] std::string first_line() const {
    const std::string_view text = trim(file_->text());
    return shown(text.substr(0, text.find('\n')));
  }

  void find_header(const std::vector<std::string>& required) {
    std::vector<Records> readings;
    readings.reserve(separators.size());
    for (const char separator : separators) readings.emplace_back(file_->text(), separator);
    std::vector<std::string> nearest = required;
    for (Index line = 0; line < max_title_lines; ++line) {
      for (Records& records : readings) {
        if (!records.next()) continue;
        take_names(records);
        std::vector<std::string> missing = required;
        std::erase_if(missing, [&](const std::string& name) { return find(name).has_value(); });
        if (missing.empty()) {
          records_ = records;
          return;
        }
        if (missing.size() < nearest.size()) nearest = missing;
      }
    }
    fail(file_->name(), ": has no column ", shown(nearest.front()), " and starts with ",
         first_line(), "; expected a header with ", listed(required),
         ", other columns by name or position, or another format");
  }

  /// The first that gives the opening records one size, of at least `columns` fields.
  void find_separator(Index columns, bool header) {
    for (const Index least : {std::max<Index>(columns, 2), columns}) {
      for (const char separator : separators) {
        Records trial(file_->text(), separator);
        bool even = trial.next() && trial.size() >= least;
        const Index size = trial.size();
        for (Index line = 0; even && line < max_title_lines && trial.next(); ++line)
          even = trial.size() == size;
        if (!even) continue;
        records_ = Records(file_->text(), separator);
        names_.resize(size);
        if (header && records_.next()) take_names(records_);
        return;
      }
    }
    fail(file_->name(), ": starts with ", first_line(), "; expected rows of one length, with ",
         columns, " fields or more");
  }

  static std::string listed(const std::vector<std::string>& names) {
    return joined(names, ", ", shown);
  }

  [[nodiscard]] bool repeats_header() const {
    for (Index i = 0; i < std::ssize(names_); ++i) {
      if (records_[i].size() != names_[i].size() || ascii_lower(records_[i]) != names_[i]) {
        return false;
      }
    }
    return names_.size() > 1 && has_header();
  }

  const TextFile* file_;
  Records records_;
  std::vector<std::string> names_;
  bool ragged_ = false;
};

}  // namespace bayestext::io
