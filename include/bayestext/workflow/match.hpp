#pragma once

#include <bayestext/io/paths.hpp>
#include <bayestext/io/read_annotations.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/output.hpp>
#include <bayestext/workflow/reading.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {
namespace detail {

inline std::string patterns_of(const Lexicon::Entry& entry) { return joined(entry.patterns, "; "); }

/// Each with its first two digits, whose score stands in for a missing one.
inline Vocabulary codes_of(const Lexicon& lexicon) {
  Vocabulary codes;
  for (const auto& [phrase, entry] : lexicon.entries()) {
    codes.add(entry.code());
    codes.add(entry.code().substr(0, 2));
  }
  return codes;
}

inline void write_conflicts(const io::TableTarget& path, const Lexicon& lexicon) {
  io::TableWriter table(path);
  table.end_row("phrase", "code", "count", "chosen", "patterns");
  for (const auto& [phrase, entry] : lexicon.entries()) {
    if (entry.codes.size() == 1) continue;
    for (const auto& [code, count] : entry.codes) {
      table.end_row(phrase, code, count, code == entry.code() ? 1 : 0, patterns_of(entry));
    }
  }
  table.finish();
}

}  // namespace detail

BAYESTEXT_API Result match(const MatchOptions& options) {
  Output output("match", options.out, options.overwrite,
                {options.paths, options.patterns, options.scale});
  Reading reading(options.encoding);
  const std::vector<io::NamedPath> paths = io::read_paths(reading.whole(options.paths));
  const Lexicon lexicon(io::read_patterns(reading.whole(options.patterns)));
  const Scale scale =
      match_scale(io::read_scale(reading.whole(options.scale)), detail::codes_of(lexicon));
  reading.finish();

  output.add_table("matches.tsv", [=](const io::TableTarget& to) {
    io::TableWriter table(to);
    table.end_row("word", "code", "score", "label", "patterns");
    for (const auto& [text, path] : paths) {
      const Lexicon::Entry* entry = lexicon.match(path);
      if (entry == nullptr) continue;
      table.end_row(text, entry->code(), score_of_code(scale, entry->code()).value_or(NAN),
                    path_phrase(path), detail::patterns_of(*entry));
    }
    table.finish();
  });
  output.add_table("conflicts.tsv",
                   [=](const io::TableTarget& to) { detail::write_conflicts(to, lexicon); });
  const Index matched = std::ranges::count_if(
      paths, [&](const auto& own) { return lexicon.match(own.path) != nullptr; });
  const Index conflicts = std::ranges::count_if(
      lexicon.entries(), [](const auto& own) { return own.second.codes.size() > 1; });
  output.summary().update(
      Json{{"paths", paths.size()}, {"matched", matched}, {"conflicts", conflicts}});
  output.add_remarks(reading.remarks());
  output.note("Matched ", matched, " of ", paths.size(), " paths. ", conflicts,
              " phrases have conflicting codes; see conflicts.tsv.");
  output.note("Pass matches.tsv to `bayestext events` as --scale.");
  return output.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
