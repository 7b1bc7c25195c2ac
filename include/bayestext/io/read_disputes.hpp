#pragma once

#include <bayestext/events/conflict.hpp>
#include <bayestext/events/event_filter.hpp>
#include <bayestext/io/date_columns.hpp>
#include <bayestext/io/table.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

namespace detail {

inline int whole_between(const Table& table, const std::string& name, int low, int high) {
  const Index column = table.column(name);
  const double value = table.number(column);
  if (value != std::clamp<double>(std::floor(value), low, high))
    table.reject(column, concat("a whole number from ", low, " to ", high));
  return static_cast<int>(value);
}

inline void require_order(const TextFile& file, Index line, const Dispute& dispute) {
  if (dispute.end >= dispute.start) return;
  file.fail_at(line, "ends on ", to_string(dispute.end), "; expected ", to_string(dispute.start),
               " or later");
}

inline std::vector<Dispute> read_directed_disputes(const TextFile& file,
                                                   const std::string& date_format) {
  Table table(file, {.required = {"source", "target", "start", "end", "hostility"}});
  DateColumns dates(table, date_format);
  const auto actor = [&](const char* name) { return table.term(table.column(name), "an actor"); };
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
    disputes.push_back(
        {{actor("source"), actor("target")}, {}, {}, whole_between(table, "hostility", 0, 5)});
    rows.push_back({date_key("start"), date_key("end"), table.line()});
  }
  const std::vector<Date> resolved = dates.resolve();
  for (auto [dispute, row] : std::views::zip(disputes, rows)) {
    dispute.start = resolved[row.start];
    dispute.end = resolved[row.end];
    require_order(file, row.line, dispute);
  }
  return disputes;
}

/// `side` is "st" or "end". A day of -9 is unknown, and then the dispute covers the whole month.
inline Date mid_date(const Table& table, const std::string& side) {
  const std::chrono::year_month month =
      std::chrono::year(whole_between(table, side + "year", first_year, last_year)) /
      whole_between(table, side + "mon", 1, 12);
  const auto last = static_cast<int>(static_cast<unsigned>((month / std::chrono::last).day()));
  if (table.number(table.column(side + "day")) != -9)
    return month / whole_between(table, side + "day", 1, last);
  table.file().remark("Unknown days of disputes, read as the month's first or last");
  return month / (side == "st" ? 1 : last);
}

inline std::vector<Dispute> read_mid_dyads(const TextFile& file, const ActorMap& countries) {
  Table table(file, {.required = {"ccodea", "ccodeb", "hostleva", "hostlevb"}});
  std::vector<Dispute> disputes;
  while (table.next()) {
    bool mapped = true;
    const auto actor = [&](const char* name) {
      const std::string number = concat(whole_between(table, name, 1, 9999));
      const auto entry = countries.find(number);
      mapped = mapped && entry != countries.end();
      return entry != countries.end() ? entry->second : number;
    };
    const Dyad dyad{actor("ccodea"), actor("ccodeb")};
    if (!mapped) file.remark("Disputes with a country number that --actor-map does not name");
    const Date start = mid_date(table, "st");
    const Date end = mid_date(table, "end");
    disputes.push_back({dyad, start, end, whole_between(table, "hostleva", 0, 5)});
    disputes.push_back(
        {{dyad.target, dyad.source}, start, end, whole_between(table, "hostlevb", 0, 5)});
    require_order(file, table.line(), disputes.back());
  }
  return disputes;
}

}  // namespace detail

/// The columns `source target start end hostility`, with a row for each direction; or the dyadic
/// disputes of the Correlates of War as published, whose country numbers `countries` names.
inline std::vector<Dispute> read_disputes(const InputFile& input,
                                          const std::string& date_format = {},
                                          const ActorMap& countries = {}) {
  const TextFile file(input);
  return ascii_lower(file.text().substr(0, 4096)).contains("ccodea")
             ? detail::read_mid_dyads(file, countries)
             : detail::read_directed_disputes(file, date_format);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
