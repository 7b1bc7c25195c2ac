#include "commands.hpp"
#include "output_folder.hpp"

#include <bayestext/core/version.hpp>
#include <bayestext/io/paths.hpp>
#include <bayestext/io/read_annotations.hpp>

#include <cmath>
#include <iostream>
#include <string>

namespace bayestext::cli {
namespace {

std::string patterns_of(const Lexicon::Entry& entry) { return joined(entry.patterns, "; "); }

/// Returns the number of phrases with several codes.
Index write_conflicts(const io::TeamPath& path, const Lexicon& lexicon) {
  io::TableWriter table(path);
  table.end_row("phrase", "code", "count", "chosen", "patterns");
  Index conflicts = 0;
  for (const auto& [phrase, entry] : lexicon.entries()) {
    if (entry.codes.size() == 1) continue;
    ++conflicts;
    for (const auto& [code, count] : entry.codes) {
      table.end_row(phrase, code, count, code == entry.code() ? 1 : 0, patterns_of(entry));
    }
  }
  table.finish();
  return conflicts;
}

}  // namespace

int match_paths(const MatchSettings& settings) {
  const OutputFolder folder(settings.output, {"summary.json", "matches.tsv", "conflicts.tsv"},
                            {settings.paths, settings.patterns, settings.scale});
  const std::vector<io::NamedPath> paths = io::read_paths(settings.paths);
  const Lexicon lexicon(io::read_patterns(settings.patterns));
  const Scale scale = io::read_scale(settings.scale);

  io::TableWriter table(folder / "matches.tsv");
  table.end_row("word", "code", "score", "label", "patterns");
  Index matched = 0;
  for (const auto& [text, path] : paths) {
    const Lexicon::Entry* entry = lexicon.match(path);
    if (entry == nullptr) continue;
    ++matched;
    table.end_row(text, entry->code(), score_of_code(scale, entry->code()).value_or(NAN),
                  path_phrase(path), patterns_of(*entry));
  }
  table.finish();
  const Index conflicts = write_conflicts(folder / "conflicts.tsv", lexicon);
  folder.write("summary.json", {{"version", version},
                                {"command", "match"},
                                {"paths", paths.size()},
                                {"matched", matched},
                                {"conflicts", conflicts}});
  if (!settings.output.quiet) {
    std::cout << "Matched " << matched << " of " << paths.size() << " paths. " << conflicts
              << " phrases have conflicting codes; see conflicts.tsv.\nPass "
              << (folder / "matches.tsv").path.string() << " to `bayestext events` as --scale.\n";
  }
  return 0;
}

}  // namespace bayestext::cli
