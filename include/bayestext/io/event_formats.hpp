#pragma once

// Where each format of events keeps its date, actors and word.

#include <bayestext/io/table.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::io {

enum class EventFormat : std::uint8_t {
  /// Any separator, with a header or with columns by position.
  table,
  /// The paper's six tab-separated columns: document, tuple, date, source, receiver and path.
  acl,
  /// Countries and CAMEO codes of the Integrated Crisis Early Warning System.
  icews,
  /// Countries and CAMEO codes of GDELT 1.0 or 2.0 event exports.
  gdelt,
  /// The output of the KEDS and TABARI coders.
  keds
};

/// Restores the leading zero that a spreadsheet takes from a CAMEO code, where that is certain:
/// codes have three or four digits, and the first two are at most 20.
inline std::string whole_cameo_code(std::string_view code) {
  const bool digits = code.find_first_not_of("0123456789") == std::string_view::npos;
  const bool short_of_one =
      (code.size() == 2 && code[0] != '0') || (code.size() == 3 && code >= "210");
  return (digits && short_of_one ? "0" : "") + std::string(code);
}

namespace detail {

/// The date, source, target and word.
using EventColumns = std::array<std::string, 4>;

struct EventLayout {
  Table table;
  EventColumns columns;
  /// Whether rows without a country or a code are ordinary.
  bool has_gaps = false;
  bool cameo = false;
  Index least_fields = 0;
};

inline EventColumns columns_or(EventColumns given, const EventColumns& usual) {
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].empty()) given[i] = usual[i];
  }
  return given;
}

inline EventLayout gdelt_layout(const TextFile& file, const EventColumns& given) {
  const std::string top = ascii_lower(file.text().substr(0, 4096));
  const bool named = top.find("actor1countrycode") != std::string::npos;
  const char* day = !named || top.find("sqldate") != std::string::npos ? "sqldate" : "day";
  const EventColumns columns =
      columns_or(given, {day, "actor1countrycode", "actor2countrycode", "eventcode"});
  if (named) return {Table(file, {columns.begin(), columns.end()}), columns, true, true};

  // The first 35 columns are the same in the backfiles (57), the daily files (58) and 2.0 (61).
  const Records records(file.text(), '\t', false);
  if (Records first = records;
      first.next() && first.size() != 57 && first.size() != 58 && first.size() != 61) {
    file.fail_at(first.line(), "has ", first.size(),
                 " tab-separated fields; expected the 57, 58 or 61 of a GDELT event export");
  }
  std::vector<std::string> names(61);
  for (const auto& [place, name] : {std::pair(1, "sqldate"),
                                    {5, "actor1code"},
                                    {7, "actor1countrycode"},
                                    {15, "actor2code"},
                                    {17, "actor2countrycode"},
                                    {26, "eventcode"},
                                    {27, "eventbasecode"},
                                    {28, "eventrootcode"}}) {
    names[place] = name;
  }
  return {Table(file, records, names), columns, true, true, 35};
}

/// An entry of `given` that is not empty replaces the format's own column.
inline EventLayout event_layout(const TextFile& file, EventFormat format, const EventColumns& given,
                                bool header) {
  if (format == EventFormat::gdelt) {
    EventLayout layout = gdelt_layout(file, given);
    layout.cameo = given[3].empty();
    return layout;
  }
  if (format == EventFormat::icews) {
    const EventColumns columns =
        columns_or(given, {"event date", "source country", "target country", "cameo code"});
    return {Table(file, {columns.begin(), columns.end()}, true), columns, true, given[3].empty()};
  }
  const EventColumns columns = columns_or(given, {"date", "source", "target", "word"});
  if (format == EventFormat::table)
    return {Table(file, {columns.begin(), columns.end()}, header), columns};
  if (format == EventFormat::acl) {
    return {Table(file, Records(file.text(), '\t'),
                  {"document", "tuple", "date", "source", "target", "word"}),
            columns};
  }
  return {
      Table(file, Records(file.text(), '\t', false), {"date", "source", "target", "word"}, true),
      columns, true, false, 4};
}

}  // namespace detail
}  // namespace bayestext::io
