#pragma once

#include <bayestext/core/event_filter.hpp>
#include <bayestext/io/dates.hpp>
#include <bayestext/io/event_formats.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::io {

struct EventFileOptions {
  EventFormat format = EventFormat::table;
  /// Each is a name, a position from 1, or empty for the format's own column.
  std::string date_column = {};
  std::string source_column = {};
  std::string target_column = {};
  std::string word_column = {};
  /// For a table whose columns all go by position. A first row whose date has no digit is a header
  /// anyway.
  bool header = false;
  /// See `parse_date_as`.
  std::string date_format = {};
  /// Cuts actors to this many letters, as 3 turns the code ISRGOV into its country; 0 for all.
  Index actor_letters = 0;
  /// Counts a row with a bad date or a blank field in `EventLog::dropped`, and goes on.
  bool skip_bad_rows = false;
  /// Actors whose names agree under this, but for a final full stop, take their commonest spelling.
  std::function<std::string(std::string_view)> fold = ascii_lower;
  /// Its ranks divide the files between them, and then the events.
  Team team = {};
};

namespace detail {

class EventRows {
 public:
  EventRows(const TextFile& file, const EventFileOptions& options)
      : options_(&options),
        layout_(event_layout(file, options.format,
                             {options.date_column, options.source_column, options.target_column,
                              options.word_column},
                             options.header)) {
    for (std::size_t i = 0; i < columns_.size(); ++i)
      columns_[i] = table().column(layout_.columns[i]);
  }

  void append_to(EventLog& log) {
    const bool keds = options_->format == EventFormat::keds;
    DateColumns dates(table(),
                      options_->date_format.empty() && keds ? "keds" : options_->date_format);
    const std::size_t first = log.events.size();
    std::vector<WordId> date_keys;
    for (bool opening = true; table().next(); opening = false) {
      if (opening && !table().has_header() && !cell(date).empty() &&
          cell(date).find_first_of("0123456789") == std::string_view::npos) {
        continue;
      }
      if (table().fields() < layout_.least_fields) {
        table().file().fail_at(table().line(), "has ", table().fields(), " fields; expected ",
                               layout_.least_fields, " or more");
      }
      std::string reason = keds && cell(source) == "DOC" && cell(target) == "DOC" ? "comment" : "";
      const auto key = reason.empty() ? dates.read(columns_[date]) : std::nullopt;
      if (reason.empty()) reason = reason_to_drop(key.has_value());
      if (!key || !reason.empty()) {
        ++log.dropped[reason];
        continue;
      }
      log.add(Date(), actor(source), actor(target),
              layout_.cameo ? whole_cameo_code(cell(word)) : cell(word));
      date_keys.push_back(*key);
    }
    const std::vector<Date> resolved = dates.resolve();
    for (std::size_t i = 0; i < date_keys.size(); ++i)
      log.events[first + i].date = resolved[date_keys[i]];
  }

 private:
  enum Role : std::uint8_t { date, source, target, word };

  Table& table() { return layout_.table; }
  [[nodiscard]] std::string_view cell(Role role) const { return layout_.table[columns_[role]]; }

  [[nodiscard]] std::string_view actor(Role role) const {
    const std::string_view name = cell(role);
    std::size_t end = options_->actor_letters > 0 ? 0 : name.size();
    for (Index letters = 0; end < name.size(); ++end) {
      if (!is_continuation(name[end]) && letters++ == options_->actor_letters) break;
    }
    return name.substr(0, end);
  }

  /// Empty for a good row.
  std::string reason_to_drop(bool has_date) {
    const auto bad = [&](Role role, std::string reason, const std::string& expected) {
      if (!options_->skip_bad_rows)
        table().reject(columns_[role], expected + " (--skip-bad-rows drops such rows)");
      return reason;
    };
    if (!has_date) {
      return bad(
          date, cell(date).empty() ? "blank date" : "bad date",
          DateColumns::expected() + ", or one that fits --date-format, such as %m/%d/%y or excel");
    }
    for (const auto& [role, name] :
         {std::pair(source, "source"), {target, "target"}, {word, "word"}}) {
      const std::string_view value = cell(role);
      if (layout_.has_gaps &&
          (value.empty() || value == "NA" || value == "NULL" || value.starts_with("---"))) {
        return role == word ? "no event code" : concat("no ", name, " country");
      }
      if (value.empty()) return bad(role, concat("blank ", name), concat("the event's ", name));
      if (layout_.has_gaps && first_bad_byte(value) < value.size()) {
        return bad(role, "bad encoding", "UTF-8 text");
      }
    }
    return {};
  }

  const EventFileOptions* options_;
  EventLayout layout_;
  std::array<Index, 4> columns_{};
};

inline ActorMap commonest_spellings(const EventLog& log, const EventFileOptions& options) {
  std::vector<Index> uses(log.actors.size());
  for (const Event& event : log.events) {
    ++uses[event.source];
    ++uses[event.target];
  }
  log.team.add_up(uses);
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
  require_at_least("the letters of an actor", options.actor_letters, 0);
  EventLog log;
  for (const Path& path : own_paths(paths, options.team)) {
    // These exports quote news text and web addresses in whatever encoding they came.
    const TextFile file(
        path, options.format != EventFormat::gdelt && options.format != EventFormat::keds);
    detail::EventRows(file, options).append_to(log);
  }
  log = join_ranks(options.team, std::move(log));
  const ActorMap spellings = detail::commonest_spellings(log, options);
  return filter_events(std::move(log), {.actors = spellings});
}

}  // namespace bayestext::io
