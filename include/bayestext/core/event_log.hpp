#pragma once

#include <bayestext/core/calendar.hpp>
#include <bayestext/core/vocabulary.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext {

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

  void add(Date date, std::string_view source, std::string_view target, std::string_view word) {
    events.push_back({date, actors.add(source), actors.add(target), words.add(word)});
  }

  void state(State& state) {
    state("actors", actors);
    state("words", words);
    state("dropped", dropped);
    std::vector<std::int32_t> cells;  // Days since 1970-01-01, source, target and word.
    for (const Event& e : events) {
      cells.insert(cells.end(), {static_cast<std::int32_t>(e.date.time_since_epoch().count()),
                                 e.source, e.target, e.word});
    }
    state("events", cells);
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

}  // namespace bayestext
