#pragma once

// Sentences of the closing text that several commands share.

#include <bayestext/corpus/placement.hpp>
#include <bayestext/io/cells.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// The first few, for the terminal.
inline std::string some_of(std::vector<std::string> items) {
  constexpr std::size_t most = 12;
  const std::string rest = items.size() > most ? concat(" and ", items.size() - most, " more") : "";
  items.resize(std::min(items.size(), most));
  return joined(items) + rest;
}

/// Such as "1 file" and "2 files".
inline std::string counted(Index count, const char* noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

inline constexpr const char* guarded =
    " that a spreadsheet would run as a formula, and so have an apostrophe before them in the "
    "tables";

/// What a user would not expect of the documents.
class DocumentNotes {
 public:
  explicit DocumentNotes(const Corpus& corpus) {
    std::vector<std::string> ids(corpus.contexts());
    for (Index d = 0; d < corpus.contexts(); ++d) ids[d] = corpus.id(d);
    const Index first = corpus.own_contexts().begin;
    const auto id = [&](Index d) { return io::shown(ids[d]); };
    const auto place = [&](Index d) { return concat("document ", first + d + 1); };
    const auto note = [&](const char* key, const std::string& what, FunctionRef<bool(Index)> holds,
                          FunctionRef<std::string(Index)> name) {
      std::vector<std::string> names;
      Index count = 0;
      const auto add_own = [&] {
        for (Index d = 0; d < corpus.contexts(); ++d) {
          if (holds(d) && count++ < named) names.push_back(name(d));
        }
      };
      corpus.reduce(add_own, names, count);
      add(key, what, count, names);
    };
    const std::vector<Index> repeats =
        repeated_contexts(corpus, [&](Index d) { return std::string_view(ids[d]); });
    note(
        "empty", "Documents without terms, whose shares are only the prior's and count in no mean",
        [&](Index d) { return corpus.words(d).empty(); }, id);
    note(
        "repeated_ids", "Rows that repeat an earlier id, and are kept as documents of their own",
        [&](Index d) { return std::ranges::binary_search(repeats, first + d); }, id);
    note("blank_ids", "Rows with a blank id", [&](Index d) { return ids[d].empty(); }, place);
    note(
        "guarded_ids", concat("Ids", guarded), [&](Index d) { return io::needs_guard(ids[d]); },
        id);
  }

  std::vector<std::string> sentences;
  std::map<std::string, Index> counts;

 private:
  static constexpr Index named = 5;

  void add(const char* key, const std::string& what, Index count,
           const std::vector<std::string>& names) {
    counts[key] = count;
    if (count == 0) return;
    sentences.push_back(
        concat(what, ": ", count, " (", joined(names), count > named ? ", ...)." : ")."));
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
