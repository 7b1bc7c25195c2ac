#pragma once

// Where each format of events keeps its date, actors and word.

#include <bayestext/io/event_codes.hpp>
#include <bayestext/io/gdelt.hpp>
#include <bayestext/io/table.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

enum class EventFormat : std::uint8_t {
  /// Any separator, with a header or with columns by position; or JSON lines.
  table,
  /// The paper's six tab-separated columns: document, tuple, date, source, receiver and path.
  acl,
  /// Countries and CAMEO codes of the Integrated Crisis Early Warning System.
  icews,
  /// Countries and CAMEO codes of GDELT 1.0 or 2.0 event exports.
  gdelt,
  /// The output of the KEDS and TABARI coders.
  keds,
  /// Lists of countries, and event types, of ICEWS's successor.
  polecat
};

namespace detail {

/// The date, source, target and word.
using EventColumns = std::array<std::string, 4>;

struct EventLayout {
  Table table;
  EventColumns columns;
  Index least_fields = 0;
};

inline EventColumns columns_or(EventColumns given, const EventColumns& usual) {
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].empty()) given[i] = usual[i];
  }
  return given;
}

inline EventLayout named_layout(const TextFile& file, const EventColumns& columns, bool header) {
  return {Table(file, {.required = {columns.begin(), columns.end()}, .header = header}), columns};
}

inline EventLayout gdelt_layout(const TextFile& file, const EventColumns& given) {
  EventColumns columns =
      columns_or(given, {"sqldate", "actor1countrycode", "actor2countrycode", "eventcode"});
  const bool named = has_gdelt_header(file);
  // The codebooks call the same field by both names.
  if (const std::string date = ascii_lower(columns[0]); date == "sqldate" || date == "day") {
    const bool sql = !named || ascii_lower(file.text().substr(0, 4096)).contains("sqldate");
    columns[0] = sql ? "sqldate" : "day";
  }
  if (named) return named_layout(file, columns, true);
  return {Table(file, gdelt_export_layout(file)), columns, 35};
}

inline EventLayout icews_layout(const TextFile& file, const EventColumns& given) {
  EventColumns columns =
      columns_or(given, {"event date", "source country", "target country", "cameo code"});
  Table table(
      file,
      {.required = {columns.begin(), columns.end() - 1}, .optional = {columns[3]}, .header = true});
  if (given[3].empty() && !table.find(columns[3]) && table.find("event text")) {
    columns[3] = "event text";
    file.remark("Files without a CAMEO Code, whose words are their Event Text");
  }
  return {std::move(table), columns};
}

/// TABARI can put the actor that a report is attributed to before the code.
inline bool has_attribution(Records records) {
  Index votes = 0;
  Record row;
  for (Index rows = 0; rows < 200 && records.next(row); ++rows) {
    if (row[1] != "DOC") votes += code_number(row[3]) ? -1 : Index{code_number(row[4]).has_value()};
  }
  return votes > 0;
}

inline EventLayout keds_layout(const TextFile& file, const EventColumns& columns) {
  const Records records = headless_records(file, Quoting::none);
  TableLayout layout = layout_of(file, records, {"date", "source", "target", "word"});
  if (has_attribution(records)) layout.names.insert(layout.names.end() - 1, "attribution");
  layout.ragged = true;
  return {Table(file, std::move(layout)), columns, 4};
}

/// An entry of `given` that is not empty replaces the format's own column.
inline EventLayout event_layout(const TextFile& file, EventFormat format, const EventColumns& given,
                                bool header) {
  using enum EventFormat;
  if (format == gdelt) return gdelt_layout(file, given);
  if (format == icews) return icews_layout(file, given);
  if (format == polecat) {
    return named_layout(
        file, columns_or(given, {"event date", "actor country", "recipient country", "event type"}),
        true);
  }
  const EventColumns columns = columns_or(given, {"date", "source", "target", "word"});
  if (format == keds) return keds_layout(file, columns);
  if (format == table) return named_layout(file, columns, header);
  return {Table(file, layout_of(file, headless_records(file, Quoting::doubled),
                                {"document", "tuple", "date", "source", "target", "word"})),
          columns};
}

/// A column's name tells what it holds, even in a plain table.
inline CodeScheme scheme_of(const std::string& column, EventFormat format) {
  const std::string key = column_key(column);
  if (key == "eventrootcode") return CodeScheme::cameo_root;
  if (key == "eventcode" || key == "eventbasecode" || key == "cameo code") return CodeScheme::cameo;
  return format == EventFormat::keds && key == "word" ? CodeScheme::cameo_or_weis
                                                      : CodeScheme::none;
}

inline bool holds_lists(const std::string& column) {
  return column_key(column) == "actor country" || column_key(column) == "recipient country";
}

}  // namespace detail
}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
