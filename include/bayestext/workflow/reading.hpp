#pragma once

#include <bayestext/corpus/placement.hpp>
#include <bayestext/io/read_documents.hpp>
#include <bayestext/io/read_events.hpp>
#include <bayestext/io/text_file.hpp>
#include <bayestext/text/text.hpp>
#include <bayestext/workflow/host.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Calls the readers, on a host's ranks, and collects what they skip or repair.
class Reading {
 public:
  explicit Reading(std::string encoding, const Host& host = {})
      : encoding_(std::move(encoding)), team_(host.team) {}

  /// For the files that the ranks divide between them.
  io::ReadOptions divided() { return {encoding_, &own_[""]}; }

  /// For a file that every rank reads.
  io::InputFile whole(const std::string& path) {
    return {path, {encoding_, team_.is_first() ? &own_[path] : nullptr}};
  }

  /// Takes in the remarks of another, which has read `path` whole on every rank.
  void add(const std::string& path, Reading& other) {
    if (team_.is_first()) own_[path] = other.own_[""];
  }

  io::TextTable texts(const std::vector<std::string>& files, const io::TextColumns& columns) {
    return io::read_texts({files.begin(), files.end()}, columns, team_, divided());
  }

  EventLog events(const std::vector<std::string>& files, io::EventFileOptions options) {
    options.team = team_;
    options.read = divided();
    return io::read_events({files.begin(), files.end()}, options);
  }

  /// For formats whose terms come ready-made. `layout` is what `read` has learned of the files.
  template <class Layout>
  Corpus terms(const std::vector<std::string>& files,
               FunctionRef<Corpus(const io::InputFile&)> read, Layout& layout) {
    const std::vector<io::Path> paths(files.begin(), files.end());
    std::vector<Corpus> parts;
    Index documents = 0;
    for (const io::Path& path : io::own_paths(paths, team_))
      documents += parts.emplace_back(read({path, divided()})).contexts();
    team_.reduce([&, own = layout] { layout = own; }, layout);  // The last rank always has a file.
    const Index first_id = 1 + team_.place(documents).begin;
    return joined(paths.size() == 1 && !parts.empty() ? parts.front()
                                                      : join_documents(parts, first_id));
  }

  /// To load saved data into.
  [[nodiscard]] Corpus empty_corpus() const { return Corpus({.team = team_}); }
  [[nodiscard]] EventLog empty_log() const { return {{}, {}, {}, {}, team_}; }

  /// Each makes one of what the ranks have in memory.
  [[nodiscard]] Corpus joined(const Corpus& own) const {
    return own.parts() > 1 ? own : join_ranks(team_, own);
  }
  [[nodiscard]] EventLog joined(EventLog own) const { return join_ranks(team_, std::move(own)); }

  [[nodiscard]] io::TextTable joined(const Columns& own, const io::TextColumns& columns) const {
    io::TextTable table = io::texts_of(own, columns, 1 + team_.place(own.rows()).begin);
    table.team = team_;
    return table;
  }

  [[nodiscard]] text::TextCorpus tokenise(const io::TextTable& table,
                                          text::TextOptions options) const {
    options.team = team_;
    return text::make_text_corpus(table.texts, options, table.ids);
  }

  /// `TextTable::erase`, for a table that this did not read.
  void erase(io::TextTable& table, std::span<const Index> places) const {
    table.team = team_;
    table.erase(places);
  }

  /// Moves the texts and their spans to where the documents of `corpus` are.
  void follow(const Corpus& corpus, io::TextTable& table, std::vector<TextSpan>& spans) const {
    table.team = team_;
    table.redistribute(corpus.contexts());
    redistribute(team_, spans, corpus.tokens());
  }

  /// Call it once all is read.
  void finish() {
    const auto add_own = [&] {
      for (const auto& [path, remarks] : std::exchange(own_, {})) {
        for (const auto& [what, count] : remarks)
          all_[path.empty() ? what : concat(what, " (", path, ')')] += count;
      }
    };
    team_.reduce(add_own, all_);
  }

  [[nodiscard]] const std::string& encoding() const { return encoding_; }
  [[nodiscard]] const Remarks& remarks() const { return all_; }

  void state(State& state) {
    if (state.format() >= 2) state("remarks", all_);
  }

 private:
  std::string encoding_;
  Team team_;
  std::map<std::string, Remarks> own_;
  Remarks all_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
