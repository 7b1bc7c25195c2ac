#pragma once

#include <bayestext/core/corpus.hpp>
#include <bayestext/core/messages.hpp>
#include <bayestext/io/table.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::io {

/// One document a line, with terms between spaces. Its id is its line's number, from 1.
inline Corpus read_tokens(const Path& path) {
  const TextFile file(path);
  CorpusBuilder builder;
  file.for_each_line([&](Index number, std::string_view line) {
    builder.add_terms(line);
    builder.end_document(std::to_string(number));
  });
  return std::move(builder).build();
}

/// Each is a name, or a position from 1.
struct TextColumns {
  /// If left out, the column "id" or, where there is none, the row's number from 1.
  std::optional<std::string> id = {};
  std::string text = "text";
  std::optional<std::string> label = {};
  std::optional<std::string> group = {};
  /// For a table whose columns all go by position. A first row whose text is "text" is a header
  /// anyway.
  bool header = false;
};

/// Each list has an entry for each row, or is empty if its column was not asked for.
struct TextTable {
  std::vector<std::string> ids;
  std::vector<std::string> texts;
  /// Blank where the file has a blank or NA.
  std::vector<std::string> labels;
  std::vector<std::string> groups;

  /// Moves rows between the ranks until this one has `rows`.
  void redeal(const Team& team, Index rows) {
    for (auto* list : {&ids, &texts, &labels, &groups}) bayestext::redeal(team, *list, rows);
  }

  void state(State& state) {
    state.spread("ids", ids);
    state.spread("texts", texts);
    state.spread("labels", labels);
    state.spread("groups", groups);
  }
};

namespace detail {

inline void append_texts(const TextFile& file, const TextColumns& columns, TextTable& rows,
                         Index& all_rows) {
  std::vector<std::string> required{columns.text};
  for (const auto& name : {columns.id, columns.label, columns.group}) {
    // Other names are checked once the header is known, for a clearer message.
    if (name && parse_number<Index>(columns.text)) required.push_back(*name);
  }
  Table table(file, required, columns.header);
  const auto column = [&](const std::optional<std::string>& name) {
    return name ? std::optional(table.column(*name)) : std::nullopt;
  };
  const Index text = table.column(columns.text);
  const auto id = !columns.id && table.find("id") ? column("id") : column(columns.id);
  const auto label = column(columns.label);
  const auto group = column(columns.group);
  for (bool opening = true; table.next(); opening = false) {
    if (opening && !table.has_header() && ascii_lower(table[text]) == "text") continue;
    // An editor may trim the separator before an empty text, but no more than that.
    if (table.fields() < text) table.reject(text, "a whole row");
    rows.texts.emplace_back(table.untrimmed(text));
    ++all_rows;
    rows.ids.push_back(id ? std::string(table[*id]) : std::to_string(all_rows));
    if (label) rows.labels.emplace_back(table.is_missing(*label) ? "" : table[*label]);
    if (group) rows.groups.emplace_back(table[*group]);
  }
}

}  // namespace detail

/// One document a row, from all `paths` together. Ranks divide the files, and then the rows.
inline TextTable read_texts(const std::vector<Path>& paths, const TextColumns& columns = {},
                            const Team& team = {}) {
  TextTable rows;
  Index all_rows = 0;
  const auto read_own = [&] {
    for (const Path& path : own_paths(paths, team))
      detail::append_texts(TextFile(path), columns, rows, all_rows);
  };
  relay(team, read_own, all_rows);
  rows.redeal(team, team.part_of(all_rows).size());
  return rows;
}

}  // namespace bayestext::io
