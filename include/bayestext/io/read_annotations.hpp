#pragma once

// The small tables that go with a file of events.

#include <bayestext/analysis/conflict.hpp>
#include <bayestext/analysis/word_scale.hpp>
#include <bayestext/core/event_filter.hpp>
#include <bayestext/io/dates.hpp>
#include <bayestext/io/table.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace bayestext::io {

namespace detail {

/// A key may come twice only with one value.
template <class Map, class Value>
void insert_once(Map& map, const Table& table, Index key, const Value& value) {
  if (table[key].empty()) table.reject(key, "a name");
  if (map.emplace(table[key], value).first->second != value) {
    table.reject(key, "it once, not again with another value");
  }
}

}  // namespace detail

/// The columns `word score`. A blank or NA score is no score.
inline Scale read_scale(const Path& path) {
  const TextFile file(path);
  Table table(file, {"word", "score"});
  const Index word = table.column("word");
  const Index score = table.column("score");
  Scale scale;
  while (table.next()) {
    if (!table.is_missing(score)) detail::insert_once(scale, table, word, table.number(score));
  }
  if (scale.empty()) fail(file.name(), ": has no scores; expected at least one");
  return scale;
}

/// The columns `from to`.
inline ActorMap read_actor_map(const Path& path) {
  const TextFile file(path);
  Table table(file, {"from", "to"});
  const Index from = table.column("from");
  const Index to = table.column("to");
  ActorMap actors;
  while (table.next()) detail::insert_once(actors, table, from, std::string(table[to]));
  return actors;
}

/// The columns `source target start end hostility`, with a row for each direction.
inline std::vector<Dispute> read_disputes(const Path& path, const std::string& date_format = {}) {
  const TextFile file(path);
  Table table(file, {"source", "target", "start", "end", "hostility"});
  DateColumns dates(table, date_format);
  const auto actor = [&](const char* name) {
    if (table[table.column(name)].empty()) table.reject(table.column(name), "an actor");
    return std::string(table[table.column(name)]);
  };
  const auto date_key = [&](const char* name) {
    const auto key = dates.read(table.column(name));
    if (!key) table.reject(table.column(name), DateColumns::expected());
    return *key;
  };
  struct Row {
    WordId start;
    WordId end;
    Index line;
  };
  std::vector<Dispute> disputes;
  std::vector<Row> rows;
  while (table.next()) {
    const Index column = table.column("hostility");
    const double hostility = table.number(column);
    if (hostility != std::clamp(std::floor(hostility), 0.0, 5.0)) {
      table.reject(column, "a whole number up to 5");
    }
    disputes.push_back({{actor("source"), actor("target")}, {}, {}, static_cast<int>(hostility)});
    rows.push_back({date_key("start"), date_key("end"), table.line()});
  }
  const std::vector<Date> resolved = dates.resolve();
  for (Index i = 0; const auto& [start, end, line] : rows) {
    if (resolved[end] < resolved[start]) {
      file.fail_at(line, "ends on ", to_string(resolved[end]), "; expected ",
                   to_string(resolved[start]), " or later");
    }
    disputes[i].start = resolved[start];
    disputes[i++].end = resolved[end];
  }
  return disputes;
}

}  // namespace bayestext::io
