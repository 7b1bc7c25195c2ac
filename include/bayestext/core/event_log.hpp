#pragma once

#include <bayestext/core/calendar.hpp>
#include <bayestext/core/vocabulary.hpp>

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
};

}  // namespace bayestext
