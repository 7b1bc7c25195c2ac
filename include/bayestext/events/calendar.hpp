#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/state.hpp>
#include <bayestext/core/types.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

using Date = std::chrono::sys_days;

inline Date make_date(int year, unsigned month, unsigned day) {
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (year < 1 || year > 9999 || month > 12 || day > 31 || !date.ok()) {
    fail("year ", year, ", month ", month, ", day ", day, " is no date; expected a real one");
  }
  return date;
}

/// Carries a date as days since 1970-01-01.
inline void date_state(State& state, std::string_view name, Date& date) {
  auto days = static_cast<std::int32_t>(date.time_since_epoch().count());
  state(name, days);
  if (state.loading()) date = Date(std::chrono::days(days));
}

/// As in 2021-01-04.
inline std::string to_string(Date date) {
  const std::chrono::year_month_day parts(date);
  const auto padded = [](unsigned value, std::size_t digits) {
    const std::string text = std::to_string(value);
    return std::string(digits - std::min(digits, text.size()), '0') + text;
  };
  return padded(static_cast<int>(parts.year()), 4) + '-' +
         padded(static_cast<unsigned>(parts.month()), 2) + '-' +
         padded(static_cast<unsigned>(parts.day()), 2);
}

/// Weeks start on Monday.
enum class TimeStep : std::uint8_t { day, week, month, year };

/// Numbers time steps from the one that holds `origin`.
class Calendar {
 public:
  Calendar(TimeStep unit, Date origin) : unit_(unit), first_(ordinal(origin)) {}

  /// Negative before the origin's step.
  [[nodiscard]] Index step_of(Date date) const { return ordinal(date) - first_; }

  [[nodiscard]] Date first_day(Index step) const {
    const auto n = static_cast<int>(first_ + step);
    if (unit_ == TimeStep::day) return Date(std::chrono::days(n));
    if (unit_ == TimeStep::week) return a_monday + std::chrono::weeks(n);
    return std::chrono::year(0) / 1 / 1 +
           std::chrono::months(unit_ == TimeStep::month ? n : 12 * n);
  }

 private:
  static constexpr Date a_monday = std::chrono::year(1970) / 1 / 5;

  [[nodiscard]] Index ordinal(Date date) const {
    if (unit_ == TimeStep::day) return date.time_since_epoch().count();
    if (unit_ == TimeStep::week) {
      return std::chrono::floor<std::chrono::weeks>(date - a_monday).count();
    }
    const std::chrono::year_month_day parts(date);
    const Index year = static_cast<int>(parts.year());
    return unit_ == TimeStep::year ? year : (12 * year) + static_cast<unsigned>(parts.month()) - 1;
  }

  TimeStep unit_;
  Index first_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
