#pragma once

#include <bayestext/io/read_seeds.hpp>
#include <bayestext/models/named_switch.hpp>
#include <bayestext/workflow/document_files.hpp>
#include <bayestext/workflow/more_documents.hpp>
#include <bayestext/workflow/option_names.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// All that `lda`, `stm` and `jti` read, so that a bad file is found before any sampling.
class DocumentInputs {
 public:
  /// Only a `structural` model reads the columns.
  DocumentInputs(const DocumentOptions& options, bool structural, const Host& host)
      : reading(options.encoding, host), options_(options), structural_(structural) {}

  void read(const Documents& given) {
    name_ = given.files.empty() ? "the input" : joined(given.files);
    files = {.format = options_.format,
             .columns = options_.columns,
             .structure = DocumentColumns(options_.structure)};
    if (const auto& path = options_.vocabulary) files.read_vocabulary(reading.whole(*path));
    seeds_ = read_seeds();
    seeds_.topics.append_range(options_.model.topic_guidance.seeds);
    seeds_.intentions.append_range(options_.model.intention_guidance.seeds);
    documents = read_training(given);
    attach_columns();
    if (corpus().all_tokens() == 0) {
      fail(name_, ": has no tokens",
           documents.pruned + documents.stop_words > 0 ? " but stop words and pruned terms" : "",
           "; expected at least one");
    }
    topics = guidance(options_.model.topic_guidance, seeds_.topics);
    intentions = guidance(options_.model.intention_guidance, seeds_.intentions);
    name_intentions();
    respell(table.groups, {}, "Groups");
    read_term_features();
    if (const auto& path = options_.heldout) {
      Reading whole(options_.encoding);
      heldout = files.read_new(*path, documents.extractor, options_.job.threads, whole).corpus;
      reading.add(*path, whole);
    }
    reading.finish();
  }

  /// Adds documents to those of a loaded fit, in one process. Earlier ones keep their places.
  void add(const Documents& given) {
    name_ = given.files.empty() ? "the input" : joined(given.files);
    files.columns = options_.columns;
    files.columns.may_lack_labels = true;
    heldout.reset();
    if (!options_.structure.date_format.empty())
      files.structure.set_date_format(options_.structure.date_format);
    const Index before = corpus().contexts();
    if (structural_) table.columns = corpus().columns();
    // Without them in the model, a checkpoint does not hold how the columns were read.
    if (!structural_)
      (files.structure = DocumentColumns(options_.structure))
          .learn(table.columns, reading.empty_corpus());
    is_text() ? add_texts(given) : add_terms(given);
    added = corpus().contexts() - before;
    if (added == 0) fail(name_, ": has no new documents; expected at least one");
    attach_columns();
    label_counts.clear();
    name_intentions();
    respell(table.groups, {}, "Groups");
    reading.finish();
  }

  Reading reading;
  /// Documents that the last update added.
  Index added = 0;
  /// Documents that are the same as an earlier one.
  Index copies = 0;
  /// Documents that were dropped for a missing value.
  Index incomplete = 0;
  DocumentFiles files;
  /// Empty unless the input is a table of texts.
  io::TextTable table;
  text::TextCorpus documents;
  std::optional<Corpus> heldout;
  Guidance topics;
  Guidance intentions;
  /// How often each value of the label column occurs. Those that name an intention are spelled as
  /// it is.
  std::map<std::string, Index> label_counts;
  std::map<std::string, NamedSwitch::TermValues> term_features;

  [[nodiscard]] const Corpus& corpus() const { return documents.corpus; }
  [[nodiscard]] bool is_text() const { return files.is_text(); }

  /// Takes the corpus with its documents in other processes, and moves the texts along.
  void follow(const Corpus& moved) {
    documents.corpus = moved;
    reading.follow(moved, table, documents.spans);
  }

  void state(State& state) {
    if (state.loading()) documents.corpus = reading.empty_corpus();
    state("files", files);
    state("table", table);
    state("documents", documents);
    state("heldout", heldout);
    state("topics", topics);
    state("intentions", intentions);
    state("label_counts", label_counts);
    state("term_features", term_features);
    reading.state(state);
    if (state.format() >= 2) state("copies", copies);
    if (state.format() >= 5) state("incomplete", incomplete);
    if (state.format() >= 6) state("added", added);
    if (!is_text()) return;
    require_size("the list of texts", std::ssize(table.texts), corpus().contexts());
    require_size("the list of ids", std::ssize(table.ids), corpus().contexts());
    require_size("the list of spans", std::ssize(documents.spans), corpus().tokens());
  }

 private:
  void attach_columns() {
    structural_ ? void(documents.corpus = corpus().with_columns(std::exchange(table.columns, {})))
                : void(files.structure = {});
  }

  void add_texts(const Documents& given) {
    io::TextTable rows = files.read_texts(given, reading);
    rows.erase(detail::known_rows(
        corpus(), rows, [&](Index d) { return Digest(table.texts[d]); },
        [&](Index row) { return Digest(rows.texts[row]); }, reading.divided().remarks));
    files.structure.learn_more(rows.columns);
    rows.erase(convert_columns(rows, [&](Index row) { return rows.ids[row]; }));
    table.append(rows);
    table.erase(dropped_copies(table.copies()));
    text::TextOptions options = options_.text;
    options.threads = options_.job.threads;
    documents = text::remake_text_corpus(documents, table.texts, options, table.ids);
  }

  void add_terms(const Documents& given) {
    files.layout.trusted_vocabulary = true;
    Corpus more = files.read_terms(given, reading);
    io::TextTable rows = rows_of(more);
    rows.numbered = !given.corpus || more.data().ids.empty();
    for (Index d = 0; d < more.contexts(); ++d) rows.ids.push_back(more.id(d));
    const auto drop = [&](const std::vector<Index>& places) {
      more = without_documents(more, places);
      rows.erase(places);
    };
    drop(detail::known_rows(
        corpus(), rows, [&](Index d) { return detail::digest_of_terms(corpus(), d); },
        [&](Index d) { return detail::digest_of_terms(more, d); }, reading.divided().remarks));
    files.structure.learn_more(rows.columns);
    drop(convert_columns(rows, [&](Index row) { return rows.ids[row]; }));
    documents.corpus = detail::with_more_documents(corpus(), more, std::exchange(rows.ids, {}));
    table.append(rows);
    const std::vector<Index> repeats =
        dropped_copies(repeated_contexts(corpus(), [&](Index d) { return corpus().words(d); }));
    documents.corpus = without_documents(corpus(), repeats);
    table.erase(repeats);
  }

  /// Counts copies, and returns the places of those to drop.
  std::vector<Index> dropped_copies(std::vector<Index> places) {
    copies = (options_.drop_duplicates ? copies : 0) + std::ssize(places);
    return options_.drop_duplicates ? places : std::vector<Index>();
  }

  /// What a corpus of ready-made terms has beside them.
  [[nodiscard]] io::TextTable rows_of(const Corpus& terms) const {
    const io::TextColumns& columns = options_.columns;
    return {.ids = {},
            .texts = {},
            .labels = columns.label ? terms.columns().texts(*columns.label) : terms.data().labels,
            .groups = io::column_as_texts(terms.columns(), columns.group),
            .columns = io::kept_columns(terms.columns(), files.structure.added_to({}))};
  }

  /// The term that a typed phrase stands for. Terms that came ready-made may join words by "_".
  [[nodiscard]] std::string term_of(const std::string& phrase) const {
    std::string folded =
        text::as_terms(std::array{phrase}, documents.extractor.rules().words).front();
    if (is_text()) return folded;
    if (has_wildcard(phrase)) return phrase;
    for (std::string term : {phrase, text::fold(phrase), folded}) {
      if (corpus().vocabulary().find(term)) return term;
      std::ranges::replace(term, ' ', '_');
      if (corpus().vocabulary().find(term)) return term;
    }
    return phrase;
  }

  void read_term_features() {
    const auto& path = options_.term_features;
    if (!path) return;
    const io::TermTable rows = io::read_term_table(reading.whole(*path));
    for (Index row = 0; const std::string& phrase : rows.terms) {
      const std::string term = term_of(phrase);
      for (const auto& [name, column] : rows.columns) term_features[name][term] = column[row];
      ++row;
    }
  }

  [[nodiscard]] io::SeedLists read_seeds() {
    const auto& path = options_.seeds;
    if (!path) return {};
    const bool built_in = *path == "english" && !std::filesystem::is_regular_file(*path);
    io::SeedLists seeds = built_in ? io::SeedLists{text::english_stance_seeds(), {}}
                                   : io::read_seeds(reading.whole(*path), text::fold);
    if (!seeds.intentions.empty() && is_lda()) {
      fail(*path, ": has seeds for intentions; expected a column \"topic\", or the command jti");
    }
    return seeds;
  }

  [[nodiscard]] text::TextOptions text_options() {
    text::TextOptions options = options_.text;
    options.threads = options_.job.threads;
    options.purpose =
        options_.terms_for.value_or(is_lda() ? text::Purpose::topics : options.purpose);
    for (const auto* list : {&seeds_.topics, &seeds_.intentions}) {
      for (const Seed& seed : *list) options.seeds.push_back(seed.term);
    }
    if (const auto& source = options_.stop_words) {
      std::vector<std::string>& words = options.stop_words.emplace();
      const text::Language* language = text::find_language(*source);
      if (language != nullptr && !std::filesystem::is_regular_file(*source)) {
        words = text::stop_words(*language, options.purpose);
      } else if (*source != "none") {
        io::TextFile(reading.whole(*source)).for_each_line([&](Index, std::string_view line) {
          for_each_term(line, [&](std::string_view word) { words.emplace_back(word); });
        });
      }
    }
    return options;
  }

  [[nodiscard]] bool is_lda() const { return options_.model.intentions == 0; }

  static OptionValues text_values(DocumentOptions options) {
    OptionList list;
    detail::add_text(list, options);
    return values_of(list);
  }

  text::TextCorpus read_training(const Documents& given) {
    if (is_text()) {
      table = files.read_texts(given, reading);
      files.structure.learn(table.columns, reading.empty_corpus());
      table.erase(convert_columns(table, [&](Index row) { return table.ids[row]; }));
      table.erase(dropped_copies(table.copies()));
      return reading.tokenise(table, text_options());
    }
    const auto& [label, group] = std::tie(options_.columns.label, options_.columns.group);
    if (text_values(options_) != text_values({}) ||
        ((label || group || !files.structure.empty()) && !given.corpus)) {
      fail("an option for text or its columns came with the format ", options_.format,
           "; expected table");
    }
    Corpus kept = files.read_terms(given, reading);
    const auto drop = [&](const std::vector<Index>& places) {
      kept = without_documents(kept, places);
      reading.erase(table, places);
    };
    table = rows_of(kept);
    files.structure.learn(table.columns, reading.empty_corpus());
    drop(convert_columns(table, [&](Index d) { return kept.id(d); }));
    drop(dropped_copies(repeated_contexts(kept, [&](Index d) { return kept.words(d); })));
    return {kept, {}, text::TermExtractor()};
  }

  /// Returns the places of the rows to drop, which lack a value.
  std::vector<Index> convert_columns(io::TextTable& rows, FunctionRef<std::string(Index)> id) {
    const Corpus all = reading.empty_corpus();
    std::vector<Index> places;
    Index before = 0;
    const auto place = [&](Index row) {
      return concat(name_, ": document ", before + row + 1, ", with the id ", io::shown(id(row)),
                    ',');
    };
    const auto convert_own = [&] {
      rows.columns = files.structure.converted(rows.columns, place, reading.divided().remarks);
      for (Index row = 0; row < rows.columns.rows(); ++row) {
        const auto lacking = std::ranges::find_if(rows.columns.all(), [row](const auto& column) {
          return DocumentColumns::is_missing(column, row);
        });
        if (lacking == rows.columns.all().end()) continue;
        if (!options_.structure.drop_missing)
          fail(place(row), " has no ", lacking->name,
               "; expected a value, or --drop-missing to drop such documents");
        places.push_back(before + row);
      }
      before += rows.columns.rows();
    };
    all.reduce(convert_own, places, before);
    incomplete += std::ssize(places);
    if (!places.empty() && std::ssize(places) == before)
      fail(name_, ": every document lacks a value among ", rows.columns.description(),
           "; expected some with all");
    return places;
  }

  [[nodiscard]] Guidance guidance(Guidance result, const std::vector<Seed>& seeds) const {
    Guidance found = is_text() ? documents.guidance(seeds) : Guidance{.seeds = seeds};
    result.seeds = std::move(found.seeds);
    result.carriers = std::move(found.carriers);
    for (Seed& seed : result.seeds) {
      if (!is_text()) seed.term = term_of(seed.term);
    }
    if (!is_text())
      result.seeds = text::expand_wildcards(std::move(result.seeds), corpus().vocabulary());
    result.document_weight = options_.seed_weight.value_or(result.document_weight);
    return result;
  }

  /// Gives the values of a column their usual spellings, which it returns.
  io::NameCounts::Spellings respell(std::vector<std::string>& column, io::NameCounts counts,
                                    const std::string& what) {
    const auto count_own = [&] {
      for (const std::string& value : column) counts.add(value);
    };
    corpus().reduce(count_own, counts);
    io::NameCounts::Spellings usual = counts.usual_spellings(text::fold);
    Index changed = 0;
    for (std::string& value : column) {
      changed += usual.at(value) != value ? 1 : 0;
      value = usual.at(value);
    }
    add_remark(reading.divided().remarks, what + " read in their usual spelling", changed);
    return usual;
  }

  /// Gives names, seeds and labels one spelling, and the corpus its labels.
  void name_intentions() {
    // The options outweigh the seeds, and both outweigh any number of labels.
    io::NameCounts given;
    const Index rows = corpus().all_contexts();
    for (const std::string& name : intentions.names) given.add(name, 2 * rows);
    for (const std::string& name : intentions.all_names()) given.add(name, rows);
    const auto usual = respell(table.labels, given, "Labels");
    for (std::string& name : intentions.names) name = usual.at(name);
    for (Seed& seed : intentions.seeds) seed.name = usual.at(seed.name);
    for (SeedCarrier& carrier : intentions.carriers)
      carrier.seed.name = usual.at(carrier.seed.name);
    const auto count_labels = [&] {
      for (const std::string& label : table.labels) ++label_counts[label];
    };
    corpus().reduce(count_labels, label_counts);
    label_counts.erase("");
    if (label_counts.empty()) return;
    if (intentions.all_names().empty()) {
      for (const auto& [label, count] : label_counts) intentions.names.push_back(label);
      if (std::ssize(label_counts) > options_.model.intentions) {
        intentions.names.resize(std::min<std::size_t>(label_counts.size(), 10));
        fail(name_, ": has ", label_counts.size(), " labels (",
             joined(intentions.names, ", ", io::shown), ") for ", options_.model.intentions,
             " intentions; expected --intention-names or --seeds to say which count");
      }
    }
    documents.corpus = corpus().with_labels(table.labels);
  }

  DocumentOptions options_;
  bool structural_;
  std::string name_;
  io::SeedLists seeds_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
