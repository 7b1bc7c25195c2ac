#pragma once

// The small tables that go with a file of documents.

#include <bayestext/core/seed.hpp>
#include <bayestext/io/name_counts.hpp>
#include <bayestext/io/table.hpp>

#include <map>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// The terms are as the file has them.
struct SeedLists {
  std::vector<Seed> intentions;
  std::vector<Seed> topics;
};

/// The column `phrase`, with `intention` or `topic` or both. Each row fills one of those two. Names
/// take their usual spelling.
inline SeedLists read_seeds(const InputFile& input, const Fold& fold = ascii_lower) {
  const TextFile file(input);
  Table table(file, {.required = {"phrase"}, .optional = {"intention", "topic"}});
  const Index phrase = table.column("phrase");
  const Index topic = table.find("topic") ? table.column("topic") : -1;
  const Index intention = table.find("intention") || topic < 0 ? table.column("intention") : -1;
  SeedLists lists;
  NameCounts names;
  while (table.next()) {
    const auto filled = [&](Index column) { return column >= 0 && !table.is_missing(column); };
    if (filled(topic) && filled(intention)) table.reject(topic, "a blank beside an intention");
    const Index column = filled(topic) || intention < 0 ? topic : intention;
    const std::string name = table.term(column, "a name");
    names.add(name);
    (column == topic ? lists.topics : lists.intentions)
        .push_back({name, table.term(phrase, "a word or phrase")});
  }
  const NameCounts::Spellings usual = names.usual_spellings(fold);
  if (usual.empty()) fail(file.name(), ": has no seeds; expected at least one");
  for (auto* list : {&lists.intentions, &lists.topics}) {
    for (Seed& seed : *list) seed.name = usual.at(seed.name);
  }
  return lists;
}

/// Numbers that describe terms.
struct TermTable {
  std::vector<std::string> terms;
  /// By column name, a value for each term.
  std::map<std::string, std::vector<double>> columns;
};

/// The column `phrase`, and any others with numbers. A blank or NA is 0.
inline TermTable read_term_table(const InputFile& input) {
  const TextFile file(input);
  Table table(file, {.required = {"phrase"}});
  const Index phrase = table.column("phrase");
  TermTable result;
  while (table.next()) {
    result.terms.push_back(table.term(phrase, "a word or phrase"));
    for (const std::string& name : table.names()) {
      if (name.empty() || name == "phrase") continue;
      const Index column = table.column(name);
      result.columns[name].push_back(table.number_if_any(column).value_or(0));
    }
  }
  if (result.columns.empty())
    fail(file.name(), ": has no numbers; expected a column beside \"phrase\"");
  return result;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
