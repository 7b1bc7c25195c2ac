#pragma once

// Dependency paths in the ACL 2013 corpus's JSON form, and TABARI's verb patterns.

#include <bayestext/core/word_labels.hpp>
#include <bayestext/events/lexicon.hpp>
#include <bayestext/io/table.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// A list of arcs `["A", relation, direction]` and words `["W", lemma, part of speech]`, or nothing
/// if `text` is anything else.
inline std::optional<DependencyPath> parse_path(std::string_view text) {
  if (!text.starts_with('[')) return std::nullopt;
  const auto json = nlohmann::ordered_json::parse(text, nullptr, false);
  if (!json.is_array() || json.empty()) return std::nullopt;
  DependencyPath path;
  for (const auto& item : json) {
    const bool three_texts = item.is_array() && item.size() == 3 &&
                             std::ranges::all_of(item, &nlohmann::ordered_json::is_string);
    if (!three_texts || (item[0] != "A" && item[0] != "W")) return std::nullopt;
    path.push_back({item[0] == "W", item[1].get<std::string>(), item[2].get<std::string>()});
  }
  return path;
}

/// A word's label, or a path as a phrase, such as "agree to release". Any other word stays as it
/// is.
inline std::string readable(const std::string& word, const WordLabels& labels = {}) {
  if (const auto label = labels.find(word); label != labels.end()) return label->second;
  const auto path = parse_path(word);
  return path ? path_phrase(*path) : word;
}

struct NamedPath {
  std::string text;
  DependencyPath path;
};

/// The distinct paths of a file in which each line holds one, alone or as a tab-separated field.
/// The first line may be a header.
inline std::vector<NamedPath> read_paths(const InputFile& input) {
  const TextFile file(input);
  Vocabulary seen;
  std::vector<NamedPath> paths;
  file.require_text(file.text());
  Records records(file.text(), '\t');
  Record record;
  for (bool first = true; records.next(record); first = false) {
    Index field = record.size() - 1;
    while (field > 0 && !record[field].starts_with("[[")) --field;
    if (seen.find(record[field])) continue;
    if (const auto parsed = parse_path(record[field])) {
      paths.push_back({seen[seen.add(record[field])], *parsed});
    } else if (!first) {
      file.fail_at(record.line, "has ", shown(record[field]),
                   R"(; expected a path such as [["A","semagent","->"],["W","meet","verb"]])");
    }
  }
  if (paths.empty()) fail(file.name(), ": has no path; expected one on each line");
  return paths;
}

/// Tab-separated, with no header: code, head verb, pattern.
inline std::vector<VerbPattern> read_patterns(const InputFile& input) {
  const TextFile file(input);
  std::vector<VerbPattern> patterns;
  Table table(file, detail::layout_of(file, {file.text(), '\t'}, {"code", "verb", "pattern"}));
  while (table.next()) {
    if (table.is_missing(0)) table.reject(0, "an event code");
    if (table[2].empty()) table.reject(2, "a pattern, after a code and a verb with tabs between");
    patterns.push_back({std::string(table[0]), std::string(table[2])});
  }
  return patterns;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
