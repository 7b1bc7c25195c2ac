#pragma once

// One date from its text.

#include <bayestext/events/calendar.hpp>
#include <bayestext/io/strings.hpp>

#include <array>
#include <chrono>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Years outside this range are taken for typing mistakes.
inline constexpr int first_year = 1500;
inline constexpr int last_year = 2199;
/// In every format, a year of two digits is this one or one of the 99 after it.
inline constexpr int first_short_year = 1950;

namespace detail {

inline bool has_conversion(std::string_view format, std::string_view letters) {
  for (auto at = format.find('%'); at < format.size() - 1; at = format.find('%', at + 2)) {
    if (letters.contains(format[at + 1])) return true;
  }
  return false;
}

/// The standard parser passes over a weekday that does not fit.
inline bool fits_weekday(std::string_view text, std::string_view format, Date date) {
  constexpr std::array names{"sun", "mon", "tue", "wed", "thu", "fri", "sat"};
  return !ascii_lower(format).starts_with("%a") ||
         ascii_lower(text).starts_with(names[std::chrono::weekday(date).c_encoding()]);
}

inline std::optional<Date> date_within_limits(std::chrono::year_month_day parts) {
  const int year = static_cast<int>(parts.year());
  if (!parts.ok() || year < first_year || year > last_year) return std::nullopt;
  return parts;
}

/// `number` counts days of `per_day` units from `origin`.
inline std::optional<Date> counted_date(double number, double per_day, Date origin) {
  const double days = std::floor(number / per_day);
  const bool inside = std::abs(days) < 1e6;
  if (!inside) return std::nullopt;
  return date_within_limits(origin + std::chrono::days(static_cast<int>(days)));
}

}  // namespace detail

/// The shortest time step that dates of this format can be placed in.
inline TimeStep precision_of(std::string_view format) {
  if (!format.contains('%') || detail::has_conversion(format, "dejFDxcuw")) return TimeStep::day;
  return detail::has_conversion(format, "mbBh") ? TimeStep::month : TimeStep::year;
}

/// `text` under the first of the strptime-style `formats` that fits. A time of day may follow. A
/// month or a year stands for its first day.
inline std::optional<Date> parse_date(const std::string& text,
                                      std::initializer_list<const char*> formats) {
  for (const std::string format : formats) {
    const TimeStep precision = precision_of(format);
    const std::string lacking =
        concat(precision > TimeStep::day ? "%d " : "", precision > TimeStep::month ? "%m " : "");
    std::istringstream in(std::string("1 1 ", 2 * lacking.size() / 3) + text);
    in.imbue(std::locale::classic());
    std::chrono::year_month_day parts{};
    if (!std::chrono::from_stream(in, (lacking + format).c_str(), parts)) continue;
    std::string rest;
    std::getline(in, rest);
    const bool time_follows = rest.find_first_of(" T,") == 0 && rest.contains(':');
    if (!rest.empty() && !time_follows) continue;
    if (detail::has_conversion(format, "yDx") && !detail::has_conversion(format, "C")) {
      const int years = (static_cast<int>(parts.year()) + 100 - (first_short_year % 100)) % 100;
      parts = std::chrono::year(first_short_year + years) / parts.month() / parts.day();
    }
    const auto date = detail::date_within_limits(parts);
    if (date && detail::fits_weekday(text, format, *date)) return date;
  }
  return std::nullopt;
}

/// A day whose spelling leaves no doubt, such as 2021-01-04, 20210104 or 4 Jan 2021.
inline std::optional<Date> parse_date(const std::string& text) {
  // Fourteen digits end in a time of day.
  if (const std::string_view digits = without_zero_fraction(text); parse_number<Index>(digits)) {
    if (digits.size() != 8 && digits.size() != 14) return std::nullopt;
    return parse_date(text.substr(0, 8), {"%Y%m%d"});
  }
  return parse_date(
      text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %y",
             "%d%b%Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y", "%a, %b %d, %Y"});
}

/// `format` is as for strptime, or empty for `parse_date`'s spellings, or one of three names:
/// "excel" for a spreadsheet's day numbers, "unix" for seconds or milliseconds since 1970, and
/// "keds" for YYMMDD.
inline std::optional<Date> parse_date_as(const std::string& text, const std::string& format) {
  const auto number = parse_number<double>(text);
  if (format == "keds" && number && text.size() >= 3 && text.size() <= 6) {
    // A spreadsheet takes the leading zeros from the years 2000 to 2009.
    return parse_date(std::string(6 - text.size(), '0') + text, {"%y%m%d"});
  }
  if (format.empty() || format == "keds") return parse_date(text);
  if (format != "excel" && format != "unix") return parse_date(text, {format.c_str()});
  if (!number) return std::nullopt;
  if (format == "unix")
    return detail::counted_date(*number, std::abs(*number) < 1e10 ? 86'400 : 86'400e3, Date());
  // Spreadsheets count a 29 February 1900, so their earlier numbers are off by one.
  return *number < 61 ? std::nullopt : detail::counted_date(*number, 1, make_date(1899, 12, 30));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
