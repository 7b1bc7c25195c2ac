#pragma once

#include <bayestext/events/event_corpus.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The curves to make of one dyad.
struct WantedCurves {
  Index series = 0;
  /// It needs a scale.
  bool score = false;
  /// With a scale that has both signs, the two intensities come with it.
  bool rate = false;
  bool frames = false;
};

struct CurveChoice {
  Index frames = 0;
  bool has_scale = false;
  /// They get every curve, and no other dyad gets those of the frames.
  std::vector<Dyad> dyads = {};
  /// Steps past the end of the data.
  Index forecast = 0;
  /// For curves that nobody asked for; a row is one step of one curve.
  std::optional<Index> rows = {};
};

inline Index require_forecast(const EventCorpus& events, Index steps) {
  const Index to_last_date =
      events.calendar.step_of(make_date(9999, 12, 31)) + 1 - events.panel().steps();
  return require_between("the forecast's length", steps, 0,
                         std::clamp<Index>(to_last_date, 0, limits::steps));
}

/// The busiest dyads get a score, a rate and frames, with a third of the rows for each kind. By
/// default that is 80,000, and every dyad gets a score if that takes at most 3 rows for each event
/// or 250,000 in all. The result is in the order of the series.
inline std::vector<WantedCurves> choose_curves(const EventCorpus& events,
                                               const CurveChoice& choice) {
  const Index steps = events.panel().steps() + require_forecast(events, choice.forecast);
  const Index rows = require_at_least("the rows for curves", choice.rows.value_or(240'000), 0);
  const Index for_all = choice.rows ? 0 : std::max<Index>(3 * events.corpus.all_tokens(), 250'000);
  const Index dyads = std::ssize(events.dyads);
  const auto in_a_third = [&](Index curves) {
    return std::max<Index>(rows / 3 / (curves * steps), choice.dyads.empty() ? 1 : 0);
  };
  const Index scores = 2 * dyads * steps <= for_all ? dyads : in_a_third(2);
  const Index rates = in_a_third(4);
  const Index frames = choice.dyads.empty() ? in_a_third(2 * choice.frames) : 0;
  std::vector<WantedCurves> wanted(dyads);
  for (Index rank = 0; const Index series : events.busiest_series()) {
    wanted[series] = {series, choice.has_scale && rank < scores, rank < rates, rank < frames};
    ++rank;
  }
  for (const Dyad& dyad : choice.dyads)
    wanted[events.series_of(dyad)] = {events.series_of(dyad), choice.has_scale, true, true};
  std::erase_if(wanted,
                [](const WantedCurves& own) { return !own.score && !own.rate && !own.frames; });
  return wanted;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
