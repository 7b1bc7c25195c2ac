#pragma once

#include <bayestext/core/vocabulary.hpp>
#include <bayestext/io/dates.hpp>
#include <bayestext/io/table.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Each gives the first day of a bare month or year.
inline std::optional<Date> parse_month(const std::string& text) {
  return parse_date(text, {"%Y-%m", "%Y/%m", "%m/%Y", "%b %Y", "%b-%Y"});
}
inline std::optional<Date> parse_year(const std::string& text) {
  return parse_date(std::string(without_zero_fraction(text)), {"%Y"});
}

/// The dates of a table. Whether 03/04/2017 has its day or its month first is decided once the
/// whole table is in, by the dates that can be read only one way.
class DateColumns {
 public:
  /// An empty `format` accepts the usual spellings. Bare months and years need as long a `step`.
  DateColumns(const Table& table, std::string format, TimeStep step = TimeStep::day)
      : table_(&table), format_(std::move(format)), step_(step) {}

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
    const auto read = day != none ? &Reading::day_first : &Reading::month_first;
    if (either != none && has_year_first(read)) {
      fail(describe(either),
           " could have its year first or last; say which with the date-format option, as in "
           "--date-format %y/%m/%d or %d/%m/%y");
    }
    std::vector<Date> dates;
    dates.reserve(readings_.size());
    for (const Reading& r : readings_) dates.push_back((r.*read).value_or(Date()));
    return dates;
  }

  /// A year if any date so far was a bare year, and so on.
  [[nodiscard]] TimeStep coarsest() const { return coarsest_; }

  /// The first line that has the date with this key.
  [[nodiscard]] Index line_of(WordId key) const { return readings_[key].line; }

 private:
  struct Reading {
    std::optional<Date> day_first;
    std::optional<Date> month_first;
    Index line;
    Index column;
  };

  /// Whether dates such as 21/01/25 all fit that order too, and then lie far closer together.
  [[nodiscard]] bool has_year_first(std::optional<Date> Reading::* read) const {
    std::vector<Date> as_read;
    std::vector<Date> reversed;
    for (Index key = 0; const Reading& r : readings_) {
      const std::string& text = spellings_[key++];
      if (r.day_first == r.month_first) continue;
      const auto date = parse_date(text, {"%y/%m/%d", "%y.%m.%d", "%y-%m-%d"});
      if (!date || text.size() != 8) return false;
      as_read.push_back((r.*read).value_or(Date()));
      reversed.push_back(*date);
    }
    const auto span = [](const std::vector<Date>& dates) {
      return std::ranges::max(dates) - std::ranges::min(dates);
    };
    return 2 * span(reversed) < span(as_read);
  }

  /// Each spelling is parsed once, and times of day would make nearly all of them differ.
  static std::string_view without_time(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return text;
    const std::size_t gap = text.find_last_of(" T", colon);
    if (gap == std::string_view::npos || colon - gap > 3) return text;
    return text.substr(0, text.find_last_not_of(" T,", gap) + 1);
  }

  void require_step(TimeStep precision, Index column) const {
    if (step_ >= precision) return;
    table_->reject(column, precision == TimeStep::month ? "a day, or --step month for bare months"
                                                        : "a day, or --step year for bare years");
  }

  [[nodiscard]] Reading interpret(const std::string& text, Index column) {
    const auto certain = [&](std::optional<Date> date, TimeStep precision) {
      if (date) require_step(precision, column);
      if (date) coarsest_ = std::max(coarsest_, precision);
      return Reading{date, date, table_->line(), column};
    };
    if (const auto day = parse_date_as(text, format_); day || !format_.empty())
      return certain(day, precision_of(format_));
    if (const auto month = parse_month(text)) return certain(month, TimeStep::month);
    if (const auto year = parse_year(text)) return certain(year, TimeStep::year);
    return {
        parse_date(text, {"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y"}),
        parse_date(text, {"%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y", "%m/%d/%y", "%m.%d.%y", "%m-%d-%y"}),
        table_->line(), column};
  }

  const Table* table_;
  std::string format_;
  TimeStep step_;
  TimeStep coarsest_ = TimeStep::day;
  Vocabulary spellings_;
  std::vector<Reading> readings_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
