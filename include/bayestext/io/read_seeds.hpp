#pragma once

// The small tables that go with a file of documents.

#include <bayestext/core/seed.hpp>
#include <bayestext/io/table.hpp>

#include <map>
#include <string>
#include <vector>

namespace bayestext::io {

/// The terms are as the file has them.
struct SeedLists {
  std::vector<Seed> intentions;
  std::vector<Seed> topics;
};

/// The column `phrase`, with `intention` or `topic` or both. Each row fills one of those two. Names
/// that differ only in letter case are one name, as it is first spelled.
inline SeedLists read_seeds(const Path& path) {
  const TextFile file(path);
  Table table(file, {"phrase"});
  const Index phrase = table.column("phrase");
  const Index topic = table.find("topic") ? table.column("topic") : -1;
  const Index intention = table.find("intention") || topic < 0 ? table.column("intention") : -1;
  SeedLists lists;
  std::map<std::string, std::string> spellings;
  while (table.next()) {
    const auto filled = [&](Index column) { return column >= 0 && !table.is_missing(column); };
    if (filled(topic) && filled(intention)) table.reject(topic, "a blank beside an intention");
    const Index column = filled(topic) || intention < 0 ? topic : intention;
    if (!filled(column)) table.reject(column, "a name");
    if (table[phrase].empty()) table.reject(phrase, "a word or phrase");
    const std::string& name =
        spellings.emplace(ascii_lower(table[column]), table[column]).first->second;
    (column == topic ? lists.topics : lists.intentions)
        .push_back({name, std::string(table[phrase])});
  }
  if (spellings.empty()) fail(file.name(), ": has no seeds; expected at least one");
  return lists;
}

/// Numbers that describe terms.
struct TermTable {
  std::vector<std::string> terms;
  /// By column name, a value for each term.
  std::map<std::string, std::vector<double>> columns;
};

/// The column `phrase`, and any others with numbers. A blank or NA is 0.
inline TermTable read_term_table(const Path& path) {
  const TextFile file(path);
  Table table(file, {"phrase"});
  const Index phrase = table.column("phrase");
  TermTable result;
  while (table.next()) {
    result.terms.emplace_back(table[phrase]);
    for (const std::string& name : table.names()) {
      if (name.empty() || name == "phrase") continue;
      const Index column = table.column(name);
      result.columns[name].push_back(table.is_missing(column) ? 0 : table.number(column));
    }
  }
  if (result.columns.empty())
    fail(file.name(), ": has no numbers; expected a column beside \"phrase\"");
  return result;
}

}  // namespace bayestext::io
