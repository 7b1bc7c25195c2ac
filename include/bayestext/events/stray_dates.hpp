#pragma once

#include <bayestext/events/event_filter.hpp>

#include <algorithm>
#include <map>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Refuses a few events that lie far from all others, as a mistyped year does: the empty steps
/// between would be most of the fit. A side on which `filter` has a date is taken as meant.
inline void require_no_stray_dates(const EventLog& log, TimeStep step,
                                   const EventFilter& filter = {}) {
  const std::map<Index, Index> days = detail::count_events(log, detail::day_of);
  const Index events = log.reduce(std::ssize(log.events));
  if (events < 4) return;
  const auto date = [](Index day) { return Date(std::chrono::days(day)); };
  const Calendar calendar(step, date(days.begin()->first));
  // Without the outer fiftieth on each side, the days show how long the real period is.
  const Index few = std::max<Index>(events / 50, 1);
  const auto inner = [&](auto entry) {
    for (Index passed = entry->second; passed <= few; passed += entry->second) ++entry;
    return entry->first;
  };
  const Index span = inner(days.rbegin()) - inner(days.begin());

  const auto check = [&](auto entry, const char* option) {
    const Index outermost = entry->first;
    for (Index strays = entry->second; strays <= few; strays += entry->second) {
      const Index stray = entry->first;
      const Index next = (++entry)->first;
      const Index steps = std::abs(calendar.step_of(date(next)) - calendar.step_of(date(stray)));
      if (std::abs(next - stray) <= std::max<Index>(span, 731) || steps <= 100) continue;
      const auto place = log.first_rows.find(stray);
      fail(place != log.first_rows.end() ? place->second : "an event", ": has the date ",
           to_string(date(stray)), ", and all but ", strays, " of the ", events, " events are ",
           steps, " time steps or more from it; expected ", option, ' ', to_string(date(next)),
           " to drop such events, or ", option, ' ', to_string(date(outermost)), " to keep them");
    }
  };
  if (!filter.since) check(days.begin(), "--since");
  if (!filter.until) check(days.rbegin(), "--until");
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
