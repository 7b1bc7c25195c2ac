#pragma once

#include <bayestext/events/event_filter.hpp>
#include <bayestext/io/date_columns.hpp>
#include <bayestext/io/event_formats.hpp>
#include <bayestext/io/name_counts.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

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
  Fold fold = ascii_lower;
  /// Its ranks divide the files between them, and then the events.
  Team team = {};
  /// The step that the events are for. Dates that are bare months or years need as long a one.
  TimeStep step = TimeStep::day;
  /// Of the events that share an id in ICEWS, GDELT or POLECAT, keeps only the earliest.
  bool drop_repeated_ids = false;
  ReadOptions read = {};
};

namespace detail {

/// How coders of events write that they found no actor or no code.
inline bool is_gap_marker(std::string_view text) {
  return text.starts_with("---") || text.starts_with("***") || text == "--" || text == "None";
}

class EventRows {
 public:
  EventRows(const TextFile& file, const EventFileOptions& options)
      : options_(&options),
        layout_(event_layout(file, options.format,
                             {options.date_column, options.source_column, options.target_column,
                              options.word_column},
                             options.header)),
        columns_(find_columns()),
        is_export_(options.format != EventFormat::table && options.format != EventFormat::acl),
        scheme_(scheme_of(name(word), options.format)),
        lists_(holds_lists(name(source)) || holds_lists(name(target))),
        id_(table()
                .find(options.format == EventFormat::gdelt ? "globaleventid" : "event id")
                .value_or(-1)),
        label_(label_column()),
        dates_(table(), date_format(), options.step) {}

  EventRows(const EventRows&) = delete;
  EventRows& operator=(const EventRows&) = delete;

  /// `ids` gets an entry for each new event that has an id, with its place in `log`.
  void append_to(EventLog& log, std::vector<Occurrence>& ids) {
    const Index first = std::ssize(log.events);
    for (bool opening = true; table().next(); opening = false) {
      if (opening && !table().has_header() && !cell(date).empty() && !has_digit(cell(date)))
        continue;
      if (table().fields() < layout_.least_fields) {
        table().file().fail_at(table().line(), "has ", table().fields(), " fields; expected ",
                               layout_.least_fields, " or more");
      }
      if (const std::string reason = add_row(log, ids); !reason.empty()) ++log.dropped[reason];
    }
    // Among a coder's markers a blank is one more gap. Without them it is more likely a slip.
    if (first_blank_ && !has_markers_) fail(*first_blank_);
    resolve(log, first);
  }

 private:
  enum Role : std::uint8_t { date, source, target, word };
  static constexpr const char* skip_advice = " (--skip-bad-rows drops such rows)";

  Table& table() { return layout_.table; }
  [[nodiscard]] std::string_view cell(Role role) const { return layout_.table[columns_[role]]; }
  [[nodiscard]] const std::string& name(Role role) const {
    return layout_.table.names()[columns_[role]];
  }

  [[nodiscard]] std::array<Index, 4> find_columns() const {
    std::array<Index, 4> columns{};
    std::ranges::transform(layout_.columns, columns.begin(),
                           [&](const std::string& column) { return layout_.table.column(column); });
    return columns;
  }

  [[nodiscard]] Index label_column() const {
    if (options_->format == EventFormat::keds) return columns_[word] + 1;
    return column_key(name(word)) == "cameo code" ? layout_.table.find("event text").value_or(-1)
                                                  : -1;
  }

  [[nodiscard]] std::string date_format() const {
    if (!options_->date_format.empty()) return options_->date_format;
    if (name(date) == "monthyear") return "%Y%m";
    return options_->format == EventFormat::keds ? "keds" : "";
  }

  [[nodiscard]] std::string_view cut(std::string_view actor) const {
    std::size_t end = options_->actor_letters > 0 ? 0 : actor.size();
    for (Index letters = 0; end < actor.size(); ++end) {
      if (!is_continuation(actor[end]) && letters++ == options_->actor_letters) break;
    }
    return actor.substr(0, end);
  }

  void read_actors(Role role, std::vector<std::string_view>& actors) const {
    actors.clear();
    for (const auto part : std::views::split(cell(role), lists_ ? ';' : '\0')) {
      const std::string_view actor = trim(std::string_view(part));
      if (!actor.empty() && !is_gap_marker(actor) && !std::ranges::contains(actors, cut(actor)))
        actors.push_back(cut(actor));
    }
  }

  /// Returns why the row is dropped, or nothing.
  std::string add_row(EventLog& log, std::vector<Occurrence>& ids) {
    if (options_->format == EventFormat::keds && cell(source) == "DOC" && cell(target) == "DOC")
      return "comment";
    const auto is_text = [&](Index column) { return table().is_text(column); };
    if (options_->skip_bad_rows && !std::ranges::all_of(columns_, is_text)) return "bad encoding";
    const auto key = dates_.read(columns_[date]);
    if (!key) return bad_date();
    read_actors(source, sources_);
    read_actors(target, targets_);
    for (const Role role : {source, target, word}) {
      if (std::string reason = gap(role); !reason.empty()) return reason;
    }
    const Index pairs = std::ssize(sources_) * std::ssize(targets_);
    if (pairs > most_pairs)
      table().reject(columns_[source], concat("at most ", most_pairs, " pairs of countries"));
    if (pairs > 1) table().file().remark("Further events made from lists of countries", pairs - 1);
    const bool has_id = is_export_ && id_ >= 0 && !table().is_missing(id_);
    for (const std::string_view from : sources_) {
      for (const std::string_view to : targets_) {
        if (has_id) ids.push_back({id_of(table()[id_], from, to), 0, std::ssize(log.events)});
        log.events.push_back(
            {Date(), log.actors.add(from), log.actors.add(to), words_.add(cell(word))});
        date_keys_.push_back(*key);
      }
    }
    labels_.resize(words_.size());
    if (std::string& label = labels_[log.events.back().word]; label.empty()) label = label_in_row();
    return {};
  }

  /// KEDS has it in brackets, and in capitals.
  [[nodiscard]] std::string label_in_row() const {
    if (label_ < 0 || label_ >= layout_.table.fields() || !layout_.table.is_text(label_) ||
        layout_.table.is_missing(label_))
      return {};
    const std::string_view text = layout_.table[label_];
    if (options_->format != EventFormat::keds) return std::string(text);
    return text.starts_with('(') && text.ends_with(')')
               ? ascii_lower(trim(text.substr(1, text.size() - 2)))
               : "";
  }

  [[nodiscard]] Digest id_of(std::string_view id, std::string_view from,
                             std::string_view to) const {
    return lists_ ? Digest(concat(id, '\t', from, '\t', to)) : Digest(without_zero_fraction(id));
  }

  std::string bad_date() {
    if (options_->skip_bad_rows)
      return table().is_missing(columns_[date]) ? "blank date" : "bad date";
    table().reject(
        columns_[date],
        concat(DateColumns::expected(),
               ", or one that fits --date-format, such as %m/%d/%y, excel or unix", skip_advice));
  }

  /// Empty if the cell has a value.
  std::string gap(Role role) {
    static constexpr std::array names{"date", "source", "target", "word"};
    const bool missing = table().is_missing(columns_[role]);
    const bool coded = is_export_ && scheme_ != CodeScheme::none;
    const bool marked = role == word ? is_gap_marker(cell(word)) ||
                                           (coded && scheme_ != CodeScheme::cameo_or_weis &&
                                            !code_number(cell(word)))
                                     : (role == source ? sources_ : targets_).empty();
    if (missing && !is_export_) {
      if (!options_->skip_bad_rows && !first_blank_) {
        first_blank_ =
            table().complaint(columns_[role], concat("the event's ", names[role], skip_advice));
      }
      return concat("blank ", names[role]);
    }
    // R puts quotes around the NULL that ICEWS has for a blank.
    if (!missing && !marked && !(is_export_ && cell(role) == "NULL")) return {};
    has_markers_ = true;
    return role == word ? "no event code" : concat("no ", names[role], " country");
  }

  /// Gives the events from `first` on their dates and words, which only the whole file settles.
  void resolve(EventLog& log, Index first) {
    std::vector<Date> dates = dates_.resolve();
    std::vector<bool> redated(dates.size());
    for (WordId key = 0; Date& day : dates) {
      // GDELT starts in 1979, and gave this year to some events of January 2020.
      const std::chrono::year_month_day parts(day);
      redated[key] =
          options_->format == EventFormat::gdelt && parts.year() == std::chrono::year(1920);
      if (redated[key]) day = parts + std::chrono::years(100);
      log.first_rows.try_emplace(day.time_since_epoch().count(),
                                 concat(table().file().name(), ", line ", dates_.line_of(key++)));
    }
    const std::vector<std::string> codes = whole_codes(words_, scheme_);
    std::vector<WordId> numbers(codes.size());
    std::ranges::transform(codes, numbers.begin(),
                           [&](const auto& code) { return log.words.add(code); });
    for (std::size_t w = 0; w < labels_.size(); ++w) {
      if (!labels_[w].empty()) log.labels.emplace(codes[w], labels_[w]);
    }
    Index repaired = 0;
    Index moved = 0;
    for (auto [event, key] : std::views::zip(log.events | std::views::drop(first), date_keys_)) {
      repaired += codes[event.word] != words_[event.word] ? 1 : 0;
      moved += redated[key] ? 1 : 0;
      event = {dates[key], event.source, event.target, numbers[event.word]};
    }
    table().file().remark("Event codes repaired, as 42 or 42.0 to 042", repaired);
    table().file().remark("Events that GDELT dated 1920, read as 2020", moved);
  }

  static constexpr Index most_pairs = 10'000;

  const EventFileOptions* options_;
  EventLayout layout_;
  std::array<Index, 4> columns_;
  /// Whether rows without a country or a code are ordinary.
  bool is_export_;
  CodeScheme scheme_;
  bool lists_;
  /// The column of ids, or -1.
  Index id_;
  /// Likewise for the words' labels.
  Index label_;
  DateColumns dates_;
  std::vector<WordId> date_keys_;
  Vocabulary words_;
  std::vector<std::string> labels_;
  std::vector<std::string_view> sources_;
  std::vector<std::string_view> targets_;
  std::optional<std::string> first_blank_;
  bool has_markers_ = false;
};

/// ICEWS issues some events again, under the same id and a later date.
inline void handle_repeated_ids(EventLog& log, std::vector<Occurrence> ids,
                                const EventFileOptions& options) {
  const Team& team = options.team;
  const Index first = team.place(std::ssize(log.events)).begin;
  for (Occurrence& id : ids) {
    id.order = bayestext::detail::day_of(log.events[id.place]);
    id.place += first;
  }
  const std::vector<Index> repeats = find_repeats(team, std::move(ids));
  if (repeats.empty()) return;
  if (options.drop_repeated_ids) erase_places(team, log.events, repeats);
  if (!team.is_first()) return;
  if (options.drop_repeated_ids) {
    log.dropped["repeated event id"] += std::ssize(repeats);
  } else {
    add_remark(
        options.read.remarks,
        "Events that repeat an earlier event id, and are kept (--drop-duplicates drops them)",
        std::ssize(repeats));
  }
}

inline ActorMap commonest_spellings(const EventLog& log, const EventFileOptions& options) {
  std::vector<Index> uses(log.actors.size());
  for (const Event& event : log.events) {
    ++uses[event.source];
    ++uses[event.target];
  }
  log.reduce(uses);
  // In alphabetical order, so that the order of the rows settles no tie.
  std::map<std::string_view, Index> by_name;
  for (Index a = 0; a < log.actors.size(); ++a) by_name[log.actors[a]] = uses[a];
  NameCounts counts;
  for (const auto& [name, count] : by_name) counts.add(name, count);
  return counts.usual_spellings(options.fold);
}

}  // namespace detail

/// The events of all `paths` together.
BAYESTEXT_BULK EventLog read_events(const std::vector<Path>& paths,
                                    const EventFileOptions& options = {}) {
  require_at_least("the letters of an actor", options.actor_letters, 0);
  EventLog log;
  std::vector<Occurrence> ids;
  for (const Path& path : own_paths(paths, options.team)) {
    const TextFile file({path, options.read});
    detail::EventRows(file, options).append_to(log, ids);
  }
  detail::handle_repeated_ids(log, std::move(ids), options);
  log = join_ranks(options.team, std::move(log));
  const ActorMap spellings = detail::commonest_spellings(log, options);
  return filter_events(std::move(log), {.actors = spellings});
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
