#pragma once

#include <bayestext/core/word_labels.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/events/calendar.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The actors and the word are numbers in their log's vocabularies.
struct Event {
  Date date;
  WordId source = 0;
  WordId target = 0;
  WordId word = 0;

  bool operator==(const Event&) const = default;
};

/// Counts of rows that were left out, by reason.
using DroppedRows = std::map<std::string, Index>;

/// Events as they come, in any order.
struct EventLog {
  Vocabulary actors;
  Vocabulary words;
  std::vector<Event> events;
  DroppedRows dropped;
  /// Each rank holds some of the events, and all of the rest.
  Team team = {};
  /// For messages: by days since 1970, the file and line that first had that date. It is not saved.
  std::map<Index, std::string> first_rows = {};
  /// What the input itself calls its words.
  WordLabels labels = {};

  /// Completes a total over the events that this process holds; see `Team::reduce`.
  template <class... Arguments>
  auto reduce(Arguments&&... arguments) const {
    return team.reduce(arguments...);
  }

  /// The number of this process's first event among all.
  [[nodiscard]] Index first_place() const { return team.place(std::ssize(events)).begin; }
  [[nodiscard]] EventLog without_events() const { return {actors, words, {}, dropped, team}; }
  [[nodiscard]] Corpus::Data empty_corpus() const { return {.team = team}; }

  void add(Date date, std::string_view source, std::string_view target, std::string_view word) {
    events.push_back({date, actors.add(source), actors.add(target), words.add(word)});
  }

  void state(State& state) {
    state("actors", actors);
    state("words", words);
    state("dropped", dropped);
    if (state.format() >= 6) state("labels", labels);
    std::vector<std::int32_t> cells;  // Days since 1970-01-01, source, target and word.
    for (const Event& e : events) {
      cells.insert(cells.end(), {static_cast<std::int32_t>(e.date.time_since_epoch().count()),
                                 e.source, e.target, e.word});
    }
    state.divided(team.ranks(), [&] {
      state.slice("events", cells, [&](Index size) {
        const Range own = team.part_of(size / 4);
        return Range{4 * own.begin, 4 * own.end};
      });
    });
    if (!state.loading()) return;
    const auto below = [](WordId id, const Vocabulary& list) {
      return static_cast<WordId>(
          require_between<Index>("an event's actor or word", id, 0, list.size() - 1));
    };
    events.clear();
    for (std::size_t i = 0; i + 3 < cells.size(); i += 4) {
      events.push_back({Date(std::chrono::days(
                            require_between("an event's day", cells[i], -3'000'000, 3'000'000))),
                        below(cells[i + 1], actors), below(cells[i + 2], actors),
                        below(cells[i + 3], words)});
    }
  }
};

namespace detail {

/// Adds up a map of counts over the ranks.
template <class Key>
void add_up(const Team& team, std::map<Key, Index>& counts) {
  team.reduce(
      [&, own = std::exchange(counts, {})] {
        for (const auto& [key, count] : own) counts[key] += count;
      },
      counts);
}

/// How many of all ranks' events have each `key(event)`.
template <class Key>
std::map<Index, Index> count_events(const EventLog& log, const Key& key) {
  std::unordered_map<Index, Index> own;
  for (const Event& event : log.events) ++own[key(event)];
  std::map<Index, Index> counts(own.begin(), own.end());
  add_up(log.team, counts);
  return counts;
}

/// Moves the events so that their keys rise from rank to rank, and equal ones share a rank.
template <class Key>
void group_events(EventLog& log, const Key& key) {
  const Team& team = log.team;
  if (team.alone()) return;
  const Index all = team.reduce(std::ssize(log.events));
  std::vector<Index> first_keys;  // Of each rank but the first.
  for (Index before = 0; const auto& [value, count] : count_events(log, key)) {
    const Index rank = (before + (count / 2)) * team.ranks() / all;
    first_keys.resize(rank, value);
    before += count;
  }
  scatter(team, log.events, [&](const Event& event) {
    return std::ranges::upper_bound(first_keys, key(event)) - first_keys.begin();
  });
}

inline Index day_of(const Event& event) { return event.date.time_since_epoch().count(); }

inline Index dyad_of(const Event& event) { return (event.source * limits::words) + event.target; }

}  // namespace detail

/// The days of the first event and the last.
inline std::pair<Date, Date> period(const EventLog& log) {
  const std::map<Index, Index> days = detail::count_events(log, detail::day_of);
  require_at_least("the number of events", std::ssize(days), 1);
  return {Date(std::chrono::days(days.begin()->first)),
          Date(std::chrono::days(days.rbegin()->first))};
}

/// Makes the ranks' logs into one, in rank order, and gives each rank about as many events.
inline EventLog join_ranks(const Team& team, EventLog log) {
  log.team = team;
  if (team.alone()) return log;
  log.actors.merge_across(team, [&](const auto& renumber) {
    for (Event& event : log.events) {
      renumber(event.source);
      renumber(event.target);
    }
  });
  log.words.merge_across(team, [&](const auto& renumber) {
    for (Event& event : log.events) renumber(event.word);
  });
  detail::add_up(team, log.dropped);
  auto own_rows = std::exchange(log.first_rows, {});
  team.reduce([&] { log.first_rows.merge(own_rows); }, log.first_rows);
  auto own_labels = std::exchange(log.labels, {});
  team.reduce([&] { log.labels.merge(own_labels); }, log.labels);
  redistribute(team, log.events, team.part_of(team.reduce(std::ssize(log.events))).size());
  return log;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
