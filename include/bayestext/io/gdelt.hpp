#pragma once

// The event exports of GDELT, as its codebooks describe them.

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/io/table_layout.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io::detail {

/// The backfiles have 57 fields, the daily files of 1.0 have 58, and 2.0 has 61.
inline std::vector<std::string> gdelt_names(Index fields) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& prefix, std::string_view list) {
    for_each_term(list, [&](std::string_view name) { names.push_back(concat(prefix, name)); });
  };
  add("", "globaleventid sqldate monthyear year fractiondate");
  for (const char* actor : {"actor1", "actor2"}) {
    add(actor,
        "code name countrycode knowngroupcode ethniccode religion1code religion2code type1code "
        "type2code type3code");
  }
  add("",
      "isrootevent eventcode eventbasecode eventrootcode quadclass goldsteinscale nummentions "
      "numsources numarticles avgtone");
  for (const char* place : {"actor1geo_", "actor2geo_", "actiongeo_"}) {
    add(place, "type fullname countrycode adm1code");
    add(place, fields == 61 ? "adm2code lat long featureid" : "lat long featureid");
  }
  add("", "dateadded sourceurl");
  return names;
}

inline bool has_gdelt_header(const TextFile& file) {
  const std::string top = ascii_lower(file.text().substr(0, 4096));
  return top.contains("actor1") && top.contains("actor2");
}

inline TableLayout gdelt_export_layout(const TextFile& file) {
  const Records records = headless_records(file, Quoting::none);
  Record first;
  if (Records(records).next(first) &&
      !std::ranges::contains(std::array{57, 58, 61}, first.size())) {
    file.fail_at(first.line, "has ", first.size(),
                 " fields; expected the 57, 58 or 61 of a GDELT event export");
  }
  TableLayout layout = layout_of(file, records, gdelt_names(first.size()));
  layout.ragged = true;
  return layout;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io::detail
