#pragma once

#include <bayestext/io/read_counts.hpp>
#include <bayestext/io/read_matrix_market.hpp>
#include <bayestext/workflow/document_columns.hpp>
#include <bayestext/workflow/reading.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// New documents. Unless their terms came ready-made, it has their texts and each token's place.
struct NewTexts {
  Corpus corpus;
  std::vector<std::string> texts = {};
  std::vector<TextSpan> spans = {};
};

/// How files of documents are laid out.
struct DocumentFiles {
  std::string format = "table";
  io::TextColumns columns = {};
  std::optional<Vocabulary> vocabulary = {};
  /// Reading the training files sets it for all later ones.
  io::CountLayout layout = {};
  /// What the model reads beside the text.
  DocumentColumns structure = {};

  [[nodiscard]] bool is_text() const { return format == "table" || format == "mallet"; }
  [[nodiscard]] bool has_word_order() const { return is_text() || format == "tokens"; }

  void read_vocabulary(const io::InputFile& file) {
    if (has_word_order())
      fail("--vocab came with the format ", format, "; expected a format of counts");
    vocabulary = io::read_vocabulary(file);
  }

  [[nodiscard]] io::TextTable read_texts(const Documents& documents, Reading& reading) const {
    io::TextColumns wanted = structure.added_to(columns);
    wanted.mallet = format == "mallet";
    return documents.table ? reading.joined(*documents.table, wanted)
                           : reading.texts(documents.files, wanted);
  }

  /// For the formats whose terms come ready-made.
  [[nodiscard]] Corpus read_terms(const Documents& documents, Reading& reading) {
    if (documents.corpus) return reading.joined(*documents.corpus);
    if (documents.table) fail("a table of texts came with the format ", format, "; expected table");
    return reading.terms(
        documents.files, [&](const io::InputFile& file) { return read_file(file); }, layout);
  }

  /// New documents for a fitted model. `extractor` is for texts alone.
  [[nodiscard]] NewTexts read_new(const Documents& documents, const text::TermExtractor& extractor,
                                  Index threads, Reading& reading) const {
    DocumentFiles plain{format,
                        {columns.id, columns.text, {}, {}, columns.header},
                        vocabulary,
                        {true, layout.words_in_rows},
                        structure};
    Remarks* remarks = reading.divided().remarks;
    if (!is_text() || documents.corpus) {
      const Corpus terms = plain.read_terms(documents, reading);
      return {structure.attached(terms, io::kept_columns(terms.columns(), structure.added_to({})),
                                 remarks)};
    }
    io::TextTable rows = plain.read_texts(documents, reading);
    text::Terms terms = extractor(text::split_words(rows.texts, extractor.rules().words, threads));
    terms.data.ids = std::move(rows.ids);
    return {structure.attached(Corpus(std::move(terms.data)), rows.columns, remarks),
            std::move(rows.texts), std::move(terms.spans)};
  }

  void state(State& state) {
    state("format", format);
    state("id_column", columns.id);
    state("text_column", columns.text);
    state("header", columns.header);
    state("vocabulary", vocabulary);
    if (state.format() >= 2) state("words_in_rows", layout.words_in_rows);
    if (state.format() >= 5) state("structure", structure);
  }

 private:
  [[nodiscard]] Corpus read_file(const io::InputFile& path) {
    if (format == "uci") return io::read_uci(path, vocabulary, layout);
    if (format == "ldac") return io::read_ldac(path, vocabulary);
    if (format == "mm") return io::read_matrix_market(path, vocabulary, layout);
    return io::read_tokens(path);
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
