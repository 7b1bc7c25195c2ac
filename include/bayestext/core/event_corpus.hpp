#pragma once

#include <bayestext/core/calendar.hpp>
#include <bayestext/core/corpus.hpp>
#include <bayestext/core/event_log.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace bayestext {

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
  /// One for each series, in alphabetical order.
  std::vector<Dyad> dyads;
  Calendar calendar;
  DroppedRows dropped = {};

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
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index s) {
      const Range own = panel().contexts(s);
      return std::pair(corpus.tokens(own.begin).begin - corpus.tokens(own.end - 1).end, s);
    });
    return order;
  }

  [[nodiscard]] Index events_at(Index series, Index step) const {
    const auto own = context(series, step);
    return own ? corpus.tokens(*own).size() : 0;
  }

  /// The dyad's context at `step`, if it has events then.
  [[nodiscard]] std::optional<Index> context(Index series, Index step) const {
    const Index next = panel().context_from(series, step);
    if (next == panel().contexts(series).end || panel().step(next) != step) return std::nullopt;
    return next;
  }
};

namespace detail {

/// Renumbers the words that `events` use in alphabetical order. Returns their vocabulary.
inline Vocabulary alphabetise(const Vocabulary& old, std::vector<Event>& events,
                              const std::vector<WordId Event::*>& fields) {
  std::vector<WordId> numbers(old.size(), -1);
  std::vector<WordId> used;
  for (const Event& event : events) {
    for (const auto field : fields) {
      if (std::exchange(numbers[event.*field], 0) < 0) used.push_back(event.*field);
    }
  }
  std::ranges::sort(used, [&](WordId a, WordId b) { return old[a] < old[b]; });
  Vocabulary sorted;
  for (const WordId id : used) numbers[id] = sorted.add(old[id]);
  for (Event& event : events) {
    for (const auto field : fields) event.*field = numbers[event.*field];
  }
  return sorted;
}

}  // namespace detail

/// The result does not depend on the order of the events.
inline EventCorpus make_event_corpus(EventLog log, TimeStep step = TimeStep::week) {
  std::vector<Event>& events = log.events;
  if (events.empty()) {
    std::string reasons;
    for (const auto& [reason, rows] : log.dropped) {
      reasons += concat("; ", rows, " dropped: ", reason);
    }
    fail("there are no events", reasons, "; expected at least one");
  }
  const Vocabulary actors =
      detail::alphabetise(log.actors, events, {&Event::source, &Event::target});
  Corpus::Data data{.vocabulary = detail::alphabetise(log.words, events, {&Event::word})};

  const auto [earliest, latest] = std::ranges::minmax(events, {}, &Event::date);
  const Calendar calendar(step, earliest.date);
  const Index steps = calendar.step_of(latest.date) + 1;
  if (steps > limits::steps) {
    fail("the events run from ", to_string(earliest.date), " to ", to_string(latest.date), ", or ",
         steps, " time steps; expected at most ", limits::steps);
  }
  for (Event& event : events) event.date = calendar.first_day(calendar.step_of(event.date));
  std::ranges::sort(events, {},
                    [](const Event& e) { return std::tie(e.source, e.target, e.date, e.word); });

  std::vector<Dyad> dyads;
  std::vector<Index> series_starts;
  std::vector<Index> step_of;
  data.starts.clear();
  for (const Event* previous = nullptr; const Event& event : events) {
    const bool new_dyad =
        previous == nullptr || event.source != previous->source || event.target != previous->target;
    if (new_dyad) {
      dyads.push_back({actors[event.source], actors[event.target]});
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
  return {Corpus(std::move(data)), std::move(dyads), calendar, std::move(log.dropped)};
}

}  // namespace bayestext
