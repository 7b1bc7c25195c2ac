#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/events/calendar.hpp>
#include <bayestext/events/event_log.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A directed pair of actors.
struct Dyad {
  std::string source;
  std::string target;

  auto operator<=>(const Dyad&) const = default;
};

/// Events as a corpus: a context for each dyad and time step with events, and a series for each
/// dyad.
struct EventCorpus {
  Corpus corpus;
  /// One for each series of the whole corpus, in alphabetical order. The members below use its
  /// numbers.
  std::vector<Dyad> dyads;
  Calendar calendar;
  DroppedRows dropped = {};
  /// The parts of the first and the last step that the data's period covers.
  double first_covered = 1;
  double last_covered = 1;

  [[nodiscard]] const Panel& panel() const { return *corpus.panel(); }

  [[nodiscard]] std::optional<Index> find(const Dyad& dyad) const {
    const auto place = std::ranges::lower_bound(dyads, dyad);
    if (place == dyads.end() || *place != dyad) return std::nullopt;
    return place - dyads.begin();
  }

  [[nodiscard]] Index series_of(const Dyad& dyad) const {
    if (const auto series = find(dyad)) return *series;
    const Dyad& busiest = dyads[busiest_series().front()];
    fail("the dyad ", dyad.source, ':', dyad.target, " has no events; expected one such as ",
         busiest.source, ':', busiest.target);
  }

  /// Those with the most events first.
  [[nodiscard]] std::vector<Index> busiest_series() const {
    std::vector<Index> order(dyads.size());
    std::ranges::iota(order, 0);
    std::vector<Index> events(dyads.size());
    for (Index s = corpus.own_series().begin; s < corpus.own_series().end; ++s) {
      events[s] = corpus.tokens(contexts(s).end - 1).end - corpus.tokens(contexts(s).begin).begin;
    }
    corpus.reduce(events);
    sort_by(order, [&](Index s) { return std::pair(-events[s], s); });
    return order;
  }

  /// Of a series that this process holds.
  [[nodiscard]] Range contexts(Index series) const {
    return panel().contexts(series - corpus.own_series().begin);
  }

  [[nodiscard]] Index events_at(Index series, Index step) const {
    const auto own = context(series, step);
    return own ? corpus.tokens(*own).size() : 0;
  }

  /// The part of a step that the data's period covers.
  [[nodiscard]] double covered(Index step) const {
    return (step == 0 ? first_covered : 1) * (step == panel().steps() - 1 ? last_covered : 1);
  }

  /// The dyad's context at `step`, if it has events then and this process holds it.
  [[nodiscard]] std::optional<Index> context(Index series, Index step) const {
    if (!corpus.own_series().contains(series)) return std::nullopt;
    const Index next = panel().context_from(series - corpus.own_series().begin, step);
    if (next == contexts(series).end || panel().step(next) != step) return std::nullopt;
    return next;
  }
};

namespace detail {

/// Renumbers the words that the events use in alphabetical order. Returns their vocabulary.
inline Vocabulary alphabetise(const Vocabulary& old, EventLog& log,
                              const std::vector<WordId Event::*>& fields) {
  std::vector<WordId> numbers(old.size());
  for (const Event& event : log.events) {
    for (const auto field : fields) numbers[event.*field] = 1;
  }
  log.reduce(numbers);
  std::vector<WordId> used;
  for (WordId id = 0; id < old.size(); ++id) {
    if (numbers[id] > 0) used.push_back(id);
  }
  sort_by(used, [&](WordId id) { return std::string_view(old[id]); });
  Vocabulary sorted;
  for (const WordId id : used) numbers[id] = sorted.add(old[id]);
  for (Event& event : log.events) {
    for (const auto field : fields) event.*field = numbers[event.*field];
  }
  return sorted;
}

/// Measures time in steps, with each day worth the share of a step's events that usually fall on
/// it. So data whose dates are all firsts of months cover whole months.
class StepClock {
 public:
  StepClock(const EventLog& log, const Calendar& calendar) : calendar_(calendar) {
    for (const auto& [day, events] : count_events(log, day_of))
      before_[day_of_step(Date(std::chrono::days(day))) + 1] += static_cast<double>(events);
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
  }

  /// At the start and at the end of a day.
  [[nodiscard]] double before(Date date) const { return time(date, 0); }
  [[nodiscard]] double after(Date date) const { return time(date, 1); }

 private:
  [[nodiscard]] Index day_of_step(Date date) const {
    return (date - calendar_.first_day(calendar_.step_of(date))).count();
  }
  [[nodiscard]] double time(Date date, Index days) const {
    return static_cast<double>(calendar_.step_of(date)) +
           (before_[day_of_step(date) + days] / before_.back());
  }

  Calendar calendar_;
  std::vector<double> before_ = std::vector<double>(367);  // Events, for each day of a step.
};

}  // namespace detail

/// The result does not depend on the order of the events.
BAYESTEXT_BULK EventCorpus make_event_corpus(EventLog log, TimeStep step = TimeStep::week) {
  std::vector<Event>& events = log.events;
  if (log.reduce(std::ssize(events)) == 0) {
    std::string reasons;
    for (const auto& [reason, rows] : log.dropped) {
      reasons += concat("; ", rows, " dropped: ", reason);
    }
    fail("there are no events", reasons, "; expected at least one");
  }
  const Vocabulary actors = detail::alphabetise(log.actors, log, {&Event::source, &Event::target});
  Corpus::Data data = log.empty_corpus();
  data.vocabulary = detail::alphabetise(log.words, log, {&Event::word});

  const auto [earliest, latest] = period(log);
  const Calendar calendar(step, earliest);
  const Index steps = calendar.step_of(latest) + 1;
  if (steps > limits::steps) {
    fail("the events run from ", to_string(earliest), " to ", to_string(latest), ", or ", steps,
         " time steps; expected at most ", limits::steps);
  }
  const detail::StepClock clock(log, calendar);
  detail::group_events(log, detail::dyad_of);
  for (Event& event : events) event.date = calendar.first_day(calendar.step_of(event.date));
  sort_by(events, [](const Event& e) { return std::tie(e.source, e.target, e.date, e.word); });

  std::vector<Event> own_openers;
  std::vector<Index> series_starts;
  std::vector<Index> step_of;
  data.starts.clear();
  for (const Event* previous = nullptr; const Event& event : events) {
    const bool new_dyad =
        previous == nullptr || event.source != previous->source || event.target != previous->target;
    if (new_dyad) {
      own_openers.push_back(event);
      series_starts.push_back(std::ssize(step_of));
    }
    if (new_dyad || event.date != previous->date) {
      step_of.push_back(calendar.step_of(event.date));
      data.starts.push_back(std::ssize(data.words));
    }
    data.words.push_back(event.word);
    previous = &event;
  }
  series_starts.push_back(std::ssize(step_of));
  data.starts.push_back(std::ssize(data.words));
  data.panel.emplace(std::move(series_starts), std::move(step_of), steps);
  std::vector<Event> openers;
  log.reduce([&] { openers.append_range(own_openers); }, openers);
  std::vector<Dyad> dyads;
  dyads.reserve(openers.size());
  for (const Event& event : openers) dyads.push_back({actors[event.source], actors[event.target]});
  return {Corpus(std::move(data)),
          std::move(dyads),
          calendar,
          std::move(log.dropped),
          1 - clock.before(earliest),
          clock.after(latest) - static_cast<double>(steps - 1)};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
