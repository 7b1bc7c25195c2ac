#pragma once

#include <bayestext/core/event_filter.hpp>
#include <bayestext/io/dates.hpp>
#include <bayestext/io/table.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::io {

enum class EventFormat : std::uint8_t {
  /// Any separator, with a header.
  table,
  /// The paper's six tab-separated columns: document, tuple, date, source, receiver and path.
  acl
};

struct EventFileOptions {
  EventFormat format = EventFormat::table;
  std::string date_column = "date";
  std::string source_column = "source";
  std::string target_column = "target";
  std::string word_column = "word";
  /// As for strptime. If empty, the usual spellings are accepted.
  std::string date_format = {};
  /// Counts a row with a bad date or a blank field in `EventLog::dropped`, and goes on.
  bool skip_bad_rows = false;
  /// Actors whose names agree under this, but for a final full stop, take their commonest spelling.
  std::function<std::string(std::string_view)> fold = ascii_lower;
};

namespace detail {

inline void read_event_rows(Table table, const EventFileOptions& options, EventLog& log) {
  const Index date_column = table.column(options.date_column);
  const std::array columns{table.column(options.source_column), table.column(options.target_column),
                           table.column(options.word_column)};
  const std::array<std::string, 3> roles{"source", "target", "word"};
  DateColumns dates(table, options.date_format);
  const std::size_t first = log.events.size();
  std::vector<WordId> date_keys;
  while (table.next()) {
    const auto drop = [&](Index column, const std::string& reason, const std::string& expected) {
      if (!options.skip_bad_rows) {
        table.reject(column, expected + " (--skip-bad-rows drops such rows)");
      }
      ++log.dropped[reason];
    };
    const auto key = dates.read(date_column);
    const auto* blank = std::ranges::find_if(columns, [&](Index c) { return table[c].empty(); });
    if (!key) {
      drop(date_column, table[date_column].empty() ? "blank date" : "bad date",
           DateColumns::expected() + ", or one that fits --date-format");
    } else if (blank != columns.end()) {
      const std::string& role = roles[blank - columns.begin()];
      drop(*blank, "blank " + role, "the event's " + role);
    } else {
      log.add(Date(), table[columns[0]], table[columns[1]], table[columns[2]]);
      date_keys.push_back(*key);
    }
  }
  const std::vector<Date> resolved = dates.resolve();
  for (std::size_t i = 0; i < date_keys.size(); ++i) {
    log.events[first + i].date = resolved[date_keys[i]];
  }
}

inline ActorMap commonest_spellings(const EventLog& log, const EventFileOptions& options) {
  std::vector<Index> uses(log.actors.size());
  for (const Event& event : log.events) {
    ++uses[event.source];
    ++uses[event.target];
  }
  std::vector<Index> order(uses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](Index a) { return std::pair(-uses[a], std::string_view(log.actors[a])); });
  ActorMap by_key;
  ActorMap spellings;
  for (const Index a : order) {
    std::string key = options.fold(log.actors[a]);
    if (key.ends_with('.')) key.pop_back();
    spellings[log.actors[a]] = by_key.emplace(key, log.actors[a]).first->second;
  }
  return spellings;
}

}  // namespace detail

/// The events of all `paths` together.
inline EventLog read_events(const std::vector<Path>& paths, const EventFileOptions& options = {}) {
  const std::vector names{options.date_column, options.source_column, options.target_column,
                          options.word_column};
  std::vector<std::string> acl_names{"document", "tuple"};
  for (const std::string& name : names) acl_names.push_back(ascii_lower(name));
  EventLog log;
  for (const Path& path : paths) {
    const TextFile file(path);
    detail::read_event_rows(
        options.format == EventFormat::acl ? Table(file, '\t', acl_names) : Table(file, names),
        options, log);
  }
  const ActorMap spellings = detail::commonest_spellings(log, options);
  return filter_events(std::move(log), {.actors = spellings});
}

}  // namespace bayestext::io
