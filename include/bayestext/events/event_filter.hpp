#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/events/event_log.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// New names for actors. One that is not listed keeps its name; an empty name drops its events.
using ActorMap = std::map<std::string, std::string, std::less<>>;

/// By default nothing is dropped.
struct EventFilter {
  ActorMap actors = {};
  /// Both days are included.
  std::optional<Date> since = {};
  std::optional<Date> until = {};
  bool drop_self_dyads = false;
  /// Keeps one of the events that share a day, source, target and word.
  bool drop_duplicates = false;
  Index min_dyad_events = 1;
  Index min_word_count = 1;
};

namespace detail {

template <class Test>
Index drop_events(EventLog& log, const std::string& reason, const Test& test) {
  const Index dropped = log.reduce(static_cast<Index>(std::erase_if(log.events, test)));
  if (dropped > 0) log.dropped[reason] += dropped;
  return dropped;
}

template <class Key>
Index drop_rare(EventLog& log, const std::string& reason, Index fewest, const Key& key) {
  if (fewest <= 1) return 0;
  std::unordered_set<Index> rare;
  for (const auto& [value, count] : count_events(log, key)) {
    if (count < fewest) rare.insert(value);
  }
  return drop_events(log, reason, [&](const Event& event) { return rare.contains(key(event)); });
}

inline void rename_actors(EventLog& log, const ActorMap& names) {
  Vocabulary renamed;
  std::vector<WordId> numbers;
  for (Index a = 0; a < log.actors.size(); ++a) {
    const auto entry = names.find(log.actors[a]);
    numbers.push_back(renamed.add(entry == names.end() ? log.actors[a] : entry->second));
  }
  for (Event& event : log.events) {
    event.source = numbers[event.source];
    event.target = numbers[event.target];
  }
  log.actors = std::move(renamed);
  const auto blank = log.actors.find("");
  drop_events(log, "actor mapped to nothing",
              [&](const Event& e) { return e.source == blank || e.target == blank; });
}

}  // namespace detail

/// Applies the filter's rules in their order, and counts what each drops in `EventLog::dropped`.
BAYESTEXT_BULK EventLog filter_events(EventLog log, const EventFilter& filter) {
  require_at_least("the fewest events of a dyad", filter.min_dyad_events, 0);
  require_at_least("the lowest count of a word", filter.min_word_count, 0);
  const Date since = filter.since.value_or(Date::min());
  const Date until = filter.until.value_or(Date::max());
  if (until < since) {
    fail("the period ends on ", to_string(until), "; expected ", to_string(since), " or later");
  }

  if (!filter.actors.empty()) detail::rename_actors(log, filter.actors);
  detail::drop_events(log, "before the first date", [&](const Event& e) { return e.date < since; });
  detail::drop_events(log, "after the last date", [&](const Event& e) { return e.date > until; });
  if (filter.drop_self_dyads) {
    detail::drop_events(log, "self-dyad", [](const Event& e) { return e.source == e.target; });
  }
  if (filter.drop_duplicates) {
    detail::group_events(log, detail::day_of);
    sort_by(log.events,
            [](const Event& e) { return std::tie(e.date, e.source, e.target, e.word); });
    const auto repeats = std::ranges::unique(log.events);
    if (const Index all = log.reduce(std::ssize(repeats)); all > 0) log.dropped["duplicate"] += all;
    log.events.erase(repeats.begin(), repeats.end());
  }
  // Dropping a rare word can make a dyad rare, and the other way round.

  for (Index dropped = 1; dropped > 0;) {
    detail::drop_rare(log, "rare dyad", filter.min_dyad_events, detail::dyad_of);
    dropped = detail::drop_rare(log, "rare word", filter.min_word_count,
                                [](const Event& e) { return e.word; });
  }
  return log;
}

/// The events that `held_out(event, place)` refuses, and those that it takes. Every process gets
/// all of the latter.
template <class Test>
std::pair<EventLog, EventLog> split_events(const EventLog& log, const Test& held_out) {
  std::pair<EventLog, EventLog> parts{log.without_events(), {log.actors, log.words, {}, {}}};
  const auto split_own = [&, first = log.first_place()] {
    for (Index place = first; const Event& event : log.events)
      (held_out(event, place++) ? parts.second : parts.first).events.push_back(event);
  };
  log.reduce(split_own, parts.second.events);
  return parts;
}

/// Holds out every tenth event, in an order that does not depend on the log's.
inline std::pair<EventLog, EventLog> hold_out_tenth(EventLog log) {
  detail::group_events(log, detail::day_of);
  sort_by(log.events, [&](const Event& e) {
    return std::tie(e.date, log.actors[e.source], log.actors[e.target], log.words[e.word]);
  });
  return split_events(log, [](const Event&, Index place) { return place % 10 == 9; });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
