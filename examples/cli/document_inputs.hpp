#pragma once

#include "commands.hpp"

#include <bayestext/io/read_counts.hpp>
#include <bayestext/io/read_documents.hpp>
#include <bayestext/io/read_seeds.hpp>
#include <bayestext/text/text.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::cli {

/// All that `lda` and `jti` read, so that a bad file is found before any sampling.
class DocumentInputs {
 public:
  explicit DocumentInputs(const DocumentSettings& settings)
      : settings_(&settings), seeds_(read_seeds()), documents(read_training()) {
    if (corpus().tokens() == 0) {
      fail(settings.file, ": has no tokens",
           documents.pruned + documents.stop_words > 0 ? " but stop words and pruned terms" : "",
           "; expected at least one");
    }
    topics = guidance(seeds_.topics);
    intentions = guidance(seeds_.intentions);
    intentions.names = settings.intention_names;
    name_intentions();
    if (const auto& path = settings.fit.heldout) heldout = read_new(*path);
  }

  [[nodiscard]] const Corpus& corpus() const { return documents.corpus; }
  [[nodiscard]] bool is_text() const { return settings_->fit.format == "table"; }
  [[nodiscard]] bool has_word_order() const {
    return is_text() || settings_->fit.format == "tokens";
  }

  /// The term that a typed phrase stands for. Terms that came ready-made may join words by "_".
  [[nodiscard]] std::string term_of(const std::string& phrase) const {
    std::string folded = text::as_terms(std::array{phrase}).front();
    if (is_text()) return folded;
    for (std::string term : {phrase, folded}) {
      if (corpus().vocabulary().find(term)) return term;
      std::ranges::replace(term, ' ', '_');
      if (corpus().vocabulary().find(term)) return term;
    }
    return phrase;
  }

 private:
  const DocumentSettings* settings_;
  io::SeedLists seeds_;

 public:
  /// Empty unless the input is a table of texts.
  io::TextTable table;
  text::TextCorpus documents;
  std::optional<Corpus> heldout;
  Guidance topics;
  Guidance intentions;
  /// How often each value of the label column occurs. Those that name an intention are spelled as
  /// it is.
  std::map<std::string, Index> label_counts;

 private:
  [[nodiscard]] io::SeedLists read_seeds() const {
    const auto& path = settings_->seeds;
    if (!path) return {};
    const bool built_in = *path == "english" && !std::filesystem::is_regular_file(*path);
    io::SeedLists seeds =
        built_in ? io::SeedLists{text::english_stance_seeds(), {}} : io::read_seeds(*path);
    if (!seeds.intentions.empty() && settings_->fit.command == "lda") {
      fail(*path, ": has seeds for intentions; expected a column \"topic\", or the command jti");
    }
    return seeds;
  }

  [[nodiscard]] text::TextOptions text_options() const {
    const TextSettings& given = settings_->text;
    text::TextOptions options{
        .strip = {!given.keep_markup, !given.keep_links, !given.keep_quotes},
        .phrases = {given.phrase_words, given.phrase_count, given.phrase_npmi},
        .prune = {given.min_word_count, given.max_document_share, given.max_terms},
        .threads = settings_->fit.threads};
    for (const auto* list : {&seeds_.topics, &seeds_.intentions}) {
      for (const Seed& seed : *list) options.seeds.push_back(seed.term);
    }
    if (const auto& source = given.stop_words) {
      std::vector<std::string>& words = options.stop_words.emplace();
      if (*source == "english") {
        words = text::english_stop_words();
      } else if (*source != "none") {
        for_each_term(io::TextFile(*source).text(),
                      [&](std::string_view word) { words.emplace_back(word); });
      }
    }
    return options;
  }

  [[nodiscard]] Corpus read_terms(const std::string& path) const {
    const std::string& format = settings_->fit.format;
    std::optional<Vocabulary> vocabulary;
    if (const auto& words = settings_->vocabulary) vocabulary = io::read_vocabulary(*words);
    if (format == "uci") return io::read_uci(path, vocabulary);
    if (format == "ldac") return io::read_ldac(path, vocabulary);
    return io::read_tokens(path);
  }

  text::TextCorpus read_training() {
    const DocumentSettings& settings = *settings_;
    if (settings.vocabulary && has_word_order()) {
      fail("--vocab came with the format ", settings.fit.format, "; expected a format of counts");
    }
    if (!is_text()) {
      if (settings.text != TextSettings() || settings.label_column || settings.group_column) {
        fail("an option for text or its columns came with the format ", settings.fit.format,
             "; expected table");
      }
      return {read_terms(settings.file), {}, text::TermExtractor()};
    }
    table = io::read_texts(settings.file, {settings.id_column, settings.text_column,
                                           settings.label_column, settings.group_column});
    return text::make_text_corpus(table.texts, text_options(), table.ids);
  }

  [[nodiscard]] Corpus read_new(const std::string& path) const {
    if (!is_text()) return read_terms(path);
    io::TextTable rows = io::read_texts(path, {settings_->id_column, settings_->text_column});
    return documents.extractor.corpus(rows.texts, std::move(rows.ids), settings_->fit.threads);
  }

  [[nodiscard]] Guidance guidance(std::vector<Seed> seeds) const {
    Guidance result =
        is_text() ? documents.guidance(std::move(seeds)) : Guidance{.seeds = std::move(seeds)};
    for (Seed& seed : result.seeds) {
      if (!is_text()) seed.term = term_of(seed.term);
    }
    result.document_weight = settings_->seed_weight.value_or(result.document_weight);
    result.label_weight = settings_->label_weight.value_or(result.label_weight);
    return result;
  }

  /// Gives names, seeds and labels one spelling, and the corpus its labels.
  void name_intentions() {
    std::map<std::string, std::string> spellings;
    const auto respell = [&](std::string& name) {
      name = spellings.emplace(text::fold(name), name).first->second;
    };
    std::ranges::for_each(intentions.names, respell);
    for (Seed& seed : intentions.seeds) respell(seed.name);
    for (SeedCarrier& carrier : intentions.carriers) respell(carrier.seed.name);
    for (std::string& label : table.labels) {
      respell(label);
      ++label_counts[label];
    }
    label_counts.erase("");
    if (label_counts.empty()) return;
    if (intentions.all_names().empty()) {
      for (const auto& [label, count] : label_counts) intentions.names.push_back(label);
      if (std::ssize(label_counts) > settings_->intentions) {
        intentions.names.resize(std::min<std::size_t>(label_counts.size(), 10));
        fail(settings_->file, ": has ", label_counts.size(), " labels (",
             joined(intentions.names, ", ", io::shown), ") for ", settings_->intentions,
             " intentions; expected --intention-names or --seeds to say which count");
      }
    }
    documents.corpus = corpus().with_labels(table.labels);
  }
};

}  // namespace bayestext::cli
