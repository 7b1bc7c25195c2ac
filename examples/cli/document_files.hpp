#pragma once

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
    std::vector<Corpus> parts;
    parts.reserve(paths.size());
    for (const std::string& path : paths) parts.push_back(read_terms(path));
    return parts.size() == 1 ? parts.front() : join_documents(parts);
  }

  void state(State& state) {
    state("format", format);
    state("id_column", columns.id);
    state("text_column", columns.text);
    state("header", columns.header);
    state("vocabulary", vocabulary);
  }

 private:
  [[nodiscard]] Corpus read_terms(const std::string& path) const {
    if (format == "uci") return io::read_uci(path, vocabulary);
    if (format == "ldac") return io::read_ldac(path, vocabulary);
    if (format == "mm") return io::read_matrix_market(path, vocabulary);
    return io::read_tokens(path);
  }
};

}  // namespace bayestext::cli
