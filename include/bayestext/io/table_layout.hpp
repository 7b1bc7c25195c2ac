#pragma once

// Finding a table's separator, quoting and header.

#include <bayestext/io/records.hpp>
#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// The columns that a reader will ask a table for. Each is a name, or a position from 1.
struct WantedColumns {
  std::vector<std::string> required;
  std::vector<std::string> optional = {};
  /// For a table whose required columns all go by position.
  bool header = false;
};

/// Where a table's rows come from.
struct TableLayout {
  /// Blank for a column that has none.
  std::vector<std::string> names;
  /// Reads the next row. False at the end.
  std::function<bool(Record&)> next;
  /// Whether further fields may follow the named ones.
  bool ragged = false;
};

namespace detail {

inline constexpr Index max_title_lines = 50;
inline constexpr std::array separators{'\t', ',', ';', '|', ' '};

/// Names agree in any letter case, and with ".", "_" and space alike.
inline std::string column_key(std::string_view name) {
  std::string lower = ascii_lower(name);
  std::ranges::replace_if(lower, [](char c) { return c == '.' || c == '_'; }, ' ');
  return lower;
}

inline std::optional<Index> column_position(std::string_view name) {
  const auto number = parse_number<Index>(name);
  return number && *number > 0 ? std::optional(*number - 1) : std::nullopt;
}

inline bool has_column(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::contains(names, column_key(name), column_key);
}

inline std::vector<std::string> names_in(const Record& header) {
  std::vector<std::string> names(header.size());
  for (Index i = 0; i < header.size(); ++i) names[i] = ascii_lower(header[i]);
  return names;
}

/// A file with R's backslashes has more stray quotes if it is read without them.
inline Records records_of(std::string_view text, char separator) {
  const auto strays = [&](Quoting quoting) {
    Index count = 0;
    Records records(text, separator, quoting);
    for (Record record; records.next(record);) count += record.stray_quotes;
    return count;
  };
  const bool from_r =
      text.contains("\\\"") && strays(Quoting::backslash) == 0 && strays(Quoting::doubled) > 0;
  return {text, separator, from_r ? Quoting::backslash : Quoting::doubled};
}

/// R's write.table starts each row with its name, and the header with nothing for it. `records` has
/// just read the header. Only quotes or tabs show that the further field is no stray comma.
inline bool has_row_names(Records records, const Record& header) {
  Index rows = 0;
  bool used_last = false;
  for (Record row; (rows < max_title_lines || !used_last) && records.next(row); ++rows) {
    const bool marked = (header.all_quoted() && row.quoted(0)) ||
                        (records.separator() == '\t' && header.size() > 1);
    if (row.size() != header.size() + 1 || !marked || row[0].empty()) return false;
    used_last = used_last || row.filled(header.size());
  }
  return used_last;
}

/// The rows of `records`, less the first `skipped` fields of each.
inline TableLayout layout_of(const TextFile& file, Records records, std::vector<std::string> names,
                             Index skipped = 0) {
  records.expect_fields(std::ssize(names) + skipped);
  const auto next = [&file, records, skipped](Record& record) mutable {
    const Index blanks = records.blanks();
    if (!records.next(record)) return false;
    if (records.blanks() > blanks) file.remark("Blank rows skipped", records.blanks() - blanks);
    if (record.stray_quotes > 0 && !records.allows_stray_quotes()) {
      file.fail_at(record.line,
                   "a field opens with a quote that is not closed at its end; expected "
                   "quotes inside a quoted field to be doubled");
    }
    record.fields.erase(record.fields.begin(), record.fields.begin() + skipped);
    return true;
  };
  return {std::move(names), next};
}

class HeaderSearch {
 public:
  HeaderSearch(const TextFile& file, WantedColumns wanted)
      : file_(&file), wanted_(std::move(wanted)), nearest_(wanted_.required) {
    for (const char separator : separators) readings_.emplace_back(file.text(), separator);
  }

  /// The first record, under any separator, that has all the required names.
  TableLayout run() {
    Record record;
    for (Index titles = 0; titles < max_title_lines; ++titles) {
      for (Records& records : readings_) {
        if (!records.next(record) || !is_header(records, record)) continue;
        if (titles > 0 && lies_within_table(record)) refuse();
        file_->remark("Title lines skipped above the header of " + file_->name(), titles);
        return layout_below(record.line, records.separator());
      }
    }
    refuse();
  }

 private:
  bool is_header(const Records& records, const Record& record) {
    // Only R parts columns by spaces, and it quotes their names.
    if (records.separator() == ' ' && !record.all_quoted()) return false;
    const std::vector<std::string> names = names_in(record);
    std::vector<std::string> missing = wanted_.required;
    std::erase_if(missing, [&](const std::string& name) { return has_column(names, name); });
    if (!missing.empty() && missing.size() < nearest_.size()) nearest_ = missing;
    return missing.empty();
  }

  /// One name may as well be a value, in a table whose true header lacks it.
  [[nodiscard]] bool lies_within_table(const Record& candidate) const {
    const std::vector<std::string> names = names_in(candidate);
    const auto has = [&](const std::string& name) { return has_column(names, name); };
    if (wanted_.required.size() > 1 || std::ranges::any_of(wanted_.optional, has)) return false;
    return std::ranges::any_of(separators, [&](char separator) {
      Records records(file_->text(), separator);
      Record record;
      records.next(record);
      const Index width = record.size();
      // A spreadsheet pads a title with blanks, and pandas leaves the first name blank.
      bool even = width > 1 && separator != ' ';
      for (Index i = 1; i < width; ++i) even = even && record.filled(i);
      while (even && record.line <= candidate.line && records.next(record))
        even = record.size() == width;
      return even;
    });
  }

  [[nodiscard]] TableLayout layout_below(Index line, char separator) const {
    Record header;
    const auto after_header = [&](char with) {
      Records records = records_of(file_->text(), with);
      while (records.next(header) && header.line < line) {
      }
      return records;
    };
    const Records records = after_header(separator);
    const std::vector<std::string> names = names_in(header);
    if (has_row_names(records, header)) return layout_of(*file_, records, names, 1);
    if (names.size() > 1) return layout_of(*file_, records, names);
    for (const char other : separators) {
      const Records named = after_header(other);
      if (has_row_names(named, header)) return layout_of(*file_, named, names, 1);
    }
    return layout_of(*file_, after_header(Records::no_separator), names);
  }

  [[noreturn]] void refuse() const {
    std::string_view text = trim(file_->text());
    const std::string_view first_line = take_line(text);
    file_->require_text(first_line);
    fail(file_->name(), ": has no column ", shown(nearest_.front()), " and starts with ",
         shown(first_line), "; expected a header with ", joined(wanted_.required, ", ", shown),
         ", other columns by name or position, or another format");
  }

  const TextFile* file_;
  WantedColumns wanted_;
  std::vector<std::string> nearest_;
  std::vector<Records> readings_;
};

/// The first separator that gives the opening records one size, of at least `columns` fields.
inline TableLayout layout_by_position(const TextFile& file, Index columns, bool header) {
  Record record;
  for (const Index least : {std::max<Index>(columns, 2), columns}) {
    for (const char separator : std::span(separators).first(4)) {
      Records records = records_of(file.text(), separator);
      Records trial = records;
      bool even = trial.next(record) && record.size() >= least;
      const Index size = record.size();
      for (Index line = 0; even && line < max_title_lines && trial.next(record); ++line)
        even = record.size() == size;
      if (!even) continue;
      if (header) records.next(record);
      return layout_of(file, records, header ? names_in(record) : std::vector<std::string>(size));
    }
  }
  std::string_view text = trim(file.text());
  const std::string_view first_line = take_line(text);
  file.require_text(first_line);
  fail(file.name(), ": starts with ", shown(first_line), "; expected rows of one length, with ",
       columns, " fields or more");
}

}  // namespace detail

/// Lines above the header are titles. If all required columns go by position, there is no header
/// unless `wanted` says so.
inline TableLayout find_layout(const TextFile& file, WantedColumns wanted) {
  Index last = 0;
  std::erase_if(wanted.required, [&](const std::string& name) {
    const auto position = detail::column_position(name);
    last = std::max(last, position.value_or(-1) + 1);
    return position.has_value();
  });
  return wanted.required.empty() ? detail::layout_by_position(file, last, wanted.header)
                                 : detail::HeaderSearch(file, std::move(wanted)).run();
}

/// For a format without a header. It has tabs and `quoting`, unless it was saved again as CSV.
inline Records headless_records(const TextFile& file, Quoting quoting) {
  std::string_view text = trim(file.text());
  const std::string_view first_line = take_line(text);
  if (first_line.contains('\t')) return {file.text(), '\t', quoting};
  const bool semicolons = std::ranges::count(first_line, ';') > std::ranges::count(first_line, ',');
  return {file.text(), semicolons ? ';' : ','};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
