#pragma once

#include <bayestext/core/team_corpus.hpp>
#include <bayestext/io/read_counts.hpp>
#include <bayestext/io/read_documents.hpp>
#include <bayestext/io/read_matrix_market.hpp>
#include <bayestext/text/term_extractor.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::cli {

/// How files of documents are laid out.
struct DocumentFiles {
  std::string format = "table";
  io::TextColumns columns = {};
  std::optional<Vocabulary> vocabulary = {};

  [[nodiscard]] bool is_text() const { return format == "table"; }
  [[nodiscard]] bool has_word_order() const { return is_text() || format == "tokens"; }

  void read_vocabulary(const std::string& path) {
    if (has_word_order())
      fail("--vocab came with the format ", format, "; expected a format of counts");
    vocabulary = io::read_vocabulary(path);
  }

  /// `extractor` is for texts alone.
  [[nodiscard]] Corpus read(const std::vector<std::string>& paths,
                            const text::TermExtractor& extractor, Index threads) const {
    if (is_text()) {
      io::TextTable rows = io::read_texts({paths.begin(), paths.end()}, columns);
      return extractor.corpus(rows.texts, std::move(rows.ids), threads);
    }
    return read_terms(paths, Team());
  }

  /// For the formats whose terms come ready-made. Ranks divide the files between them.
  [[nodiscard]] Corpus read_terms(const std::vector<std::string>& names, const Team& team) const {
    const std::vector<io::Path> paths(names.begin(), names.end());
    std::vector<Corpus> parts;
    Index documents = 0;
    for (const io::Path& path : io::own_paths(paths, team))
      documents += parts.emplace_back(read_file(path)).contexts();
    const Index first_id = 1 + team.place(documents).begin;
    return join_ranks(team, paths.size() == 1 && !parts.empty() ? parts.front()
                                                                : join_documents(parts, first_id));
  }

  void state(State& state) {
    state("format", format);
    state("id_column", columns.id);
    state("text_column", columns.text);
    state("header", columns.header);
    state("vocabulary", vocabulary);
  }

 private:
  [[nodiscard]] Corpus read_file(const io::Path& path) const {
    if (format == "uci") return io::read_uci(path, vocabulary);
    if (format == "ldac") return io::read_ldac(path, vocabulary);
    if (format == "mm") return io::read_matrix_market(path, vocabulary);
    return io::read_tokens(path);
  }
};

}  // namespace bayestext::cli
