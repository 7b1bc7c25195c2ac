#pragma once

#include <bayestext/core/calendar.hpp>
#include <bayestext/core/vocabulary.hpp>
#include <bayestext/io/table.hpp>

#include <date/date.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::io {

/// Years outside this range are taken for typing mistakes.
inline constexpr int first_year = 1500;
inline constexpr int last_year = 2199;

/// `text` under the first of the strptime-style `formats` that fits. A time of day may follow.
inline std::optional<Date> parse_date(const std::string& text,
                                      std::initializer_list<const char*> formats) {
  for (const char* format : formats) {
    std::istringstream in(text);
    in.imbue(std::locale::classic());
    date::year_month_day parts{};
    if (!date::from_stream(in, format, parts)) continue;
    std::string rest;
    std::getline(in, rest);
    const bool ends =
        rest.empty() || (rest.find_first_of(" T,") == 0 && rest.find(':') != std::string::npos);
    const int year = static_cast<int>(parts.year());
    if (ends && parts.ok() && year >= first_year && year <= last_year) return date::sys_days(parts);
  }
  return std::nullopt;
}

/// A date whose spelling leaves no doubt, such as 2021-01-04, 20210104 or 4 Jan 2021.
inline std::optional<Date> parse_date(const std::string& text) {
  if (text.size() == 8 && parse_number<Index>(text)) return parse_date(text, {"%Y%m%d"});
  return parse_date(text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y",
                           "%d%b%Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y", "%a, %b %d, %Y"});
}

/// `format` is as for strptime, or empty for `parse_date`'s spellings, or one of two names: "excel"
/// for a spreadsheet's day numbers, and "keds" for YYMMDD in 1950 to 2049.
inline std::optional<Date> parse_date_as(const std::string& text, const std::string& format) {
  if (format == "keds" && text.size() == 6) return parse_date((text[0] < '5' ? "20" : "19") + text);
  if (format.empty() || format == "keds") return parse_date(text);
  if (format != "excel") return parse_date(text, {format.c_str()});
  // Spreadsheets count a 29 February 1900, so their earlier numbers are off by one.
  const auto days = parse_number<double>(text);
  if (!days || std::isnan(*days) || *days < 61 || *days > 109'574) return std::nullopt;
  return make_date(1899, 12, 30) + std::chrono::days(static_cast<int>(*days));
}

/// The dates of a table. Whether 03/04/2017 has its day or its month first is decided once the
/// whole table is in, by the dates that can be read only one way.
class DateColumns {
 public:
  /// An empty `format` accepts the usual spellings.
  DateColumns(const Table& table, std::string format)
      : table_(&table), format_(std::move(format)) {}

  static std::string expected() {
    return concat("a date such as 2021-01-04, in the years ", first_year, " to ", last_year);
  }

  /// Reads a cell of the current row. Returns a key for `resolve`'s result, or nothing for a bad
  /// date.
  std::optional<WordId> read(Index column) {
    const WordId key =
        spellings_.add(format_.empty() ? without_time((*table_)[column]) : (*table_)[column]);
    if (key == std::ssize(readings_)) readings_.push_back(interpret(spellings_[key], column));
    if (!readings_[key].day_first && !readings_[key].month_first) return std::nullopt;
    return key;
  }

  /// The date for each key.
  [[nodiscard]] std::vector<Date> resolve() const {
    const auto first = [&](auto test) { return std::ranges::find_if(readings_, test); };
    const auto day = first([](const Reading& r) { return r.day_first && !r.month_first; });
    const auto month = first([](const Reading& r) { return r.month_first && !r.day_first; });
    const auto either = first([](const Reading& r) { return r.day_first != r.month_first; });
    const auto none = readings_.end();
    const auto describe = [&](auto reading) {
      return table_->place(reading->line, reading->column) + ": " +
             shown(spellings_[reading - readings_.begin()]);
    };
    if (day != none && month != none) {
      fail(describe(day), " has its day first, but line ", month->line,
           " has its month first; expected one order in the whole file");
    }
    if (day == none && month == none && either != none) {
      fail(describe(either),
           " could have its day or its month first; say which with the date-format "
           "option, as in --date-format %d/%m/%Y or %m/%d/%Y");
    }
    std::vector<Date> dates;
    dates.reserve(readings_.size());
    for (const Reading& r : readings_) {
      dates.push_back((day != none ? r.day_first : r.month_first).value_or(Date()));
    }
    return dates;
  }

 private:
  struct Reading {
    std::optional<Date> day_first;
    std::optional<Date> month_first;
    Index line;
    Index column;
  };

  /// Each spelling is parsed once, and times of day would make nearly all of them differ.
  static std::string_view without_time(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return text;
    const std::size_t gap = text.find_last_of(" T", colon);
    if (gap == std::string_view::npos || colon - gap > 3) return text;
    return text.substr(0, text.find_last_not_of(" T,", gap) + 1);
  }

  [[nodiscard]] Reading interpret(const std::string& text, Index column) const {
    const auto plain = parse_date_as(text, format_);
    if (plain || !format_.empty()) return {plain, plain, table_->line(), column};
    return {parse_date(text, {"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"}),
            parse_date(text, {"%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y"}), table_->line(), column};
  }

  const Table* table_;
  std::string format_;
  Vocabulary spellings_;
  std::vector<Reading> readings_;
};

}  // namespace bayestext::io
