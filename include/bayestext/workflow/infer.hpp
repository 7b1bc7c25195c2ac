#pragma once

#include <bayestext/io/write_document_results.hpp>
#include <bayestext/workflow/event_reports.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/notes.hpp>
#include <bayestext/workflow/output.hpp>
#include <bayestext/workflow/saved_events.hpp>
#include <bayestext/workflow/text_model.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

inline Result infer_events(const std::string& folder, const std::vector<std::string>& files,
                           const InferOptions& options) {
  if (files.empty()) fail("documents came for a fit of events; expected files of events");
  OptionValues changed{{"threads", {std::to_string(options.inference.threads)}},
                       {"seed", {std::to_string(options.inference.seed)}}};
  if (options.format) changed["format"] = {*options.format};
  if (options.date_format) changed["date-format"] = {*options.date_format};
  if (options.header) changed["header"] = {"true"};
  if (options.skip_bad_rows) changed["skip-bad-rows"] = {"true"};
  SavedFit saved = SavedFit::finished_in(folder);
  SavedEvents fitted(saved, changed);
  Output output("infer", options.out, options.overwrite, {files.begin(), files.end()});
  Reading reading(options.encoding.empty() ? fitted.options.file.read.encoding : options.encoding);
  const EventLog log = fitted.inputs.read_more(files, reading);
  reading.finish();
  if (log.events.empty()) fail(joined(files), ": has no events; expected at least one");
  const NewEvents scores = fitted.scores(log);
  output.add_table("events.tsv", [log, scores](const io::TableTarget& to) {
    io::write_event_scores(to, log, scores);
  });
  output.summary()["model"] = folder;
  output.add_remarks(reading.remarks());
  report_news(output, fitted.news(log, scores), fitted.inputs.labels(fitted.events));
  return output.finish();
}

/// The posts' stances, and the component of each term that the model knows.
inline void report_intentions(Output& output, const TextModel& fitted, const NewTexts& read,
                              const std::vector<Inference>& inferences) {
  const Corpus& corpus = read.corpus;
  std::vector<bool> is_known(corpus.vocabulary().size());
  for (Index w = 0; w < corpus.vocabulary().size(); ++w)
    is_known[w] = fitted.model.vocabulary().find(corpus.vocabulary()[w]).has_value();
  Corpus::Data data =
      with_tokens(corpus, [&](Index token) { return is_known[corpus.words()[token]]; }).data();
  data.ids = corpus.data().ids;
  const Corpus known(std::move(data));
  if (const auto pair = stance_pair(fitted.model.families())) {
    std::vector<Stance> balances;
    balances.reserve(inferences.size());
    for (const Inference& own : inferences)
      balances.push_back(
          balance_of(own.shares[pair->agree], own.shares[pair->disagree], own.draws, 0.9));
    output.add_table("stance.tsv",
                     [known, stances = fitted.stance.stances(known, balances, 0.9)](
                         const io::TableTarget& to) { io::write_stances(to, known, stances); });
  }
  if (read.texts.empty()) return;
  std::vector<TextSpan> spans;
  std::vector<TokenLabel> labels;
  for (Index token = 0; token < corpus.tokens(); ++token) {
    if (is_known[corpus.words()[token]]) spans.push_back(read.spans[token]);
  }
  for (const Inference& own : inferences) labels.append_range(own.labels);
  output.add_table("tokens.tsv",
                   [known, texts = read.texts, spans, labels](const io::TableTarget& to) {
                     io::write_token_labels(to, known, texts, spans, labels);
                   });
}

}  // namespace detail

BAYESTEXT_API Result infer(const std::string& model, const Documents& documents,
                           const InferOptions& options) {
  require_no_fit_in(options.out);
  const bool in_folder = std::filesystem::is_directory(model);
  const io::Path path = in_folder ? io::Path(model) / "model.bin" : io::Path(model);
  if (in_folder && std::filesystem::exists(io::Path(model) / "contexts.tsv") &&
      !std::filesystem::exists(path))
    return detail::infer_events(model, documents.files, options);
  if (in_folder && !std::filesystem::exists(path))
    fail(model, ": has no model.bin; expected the results of lda, stm, jti or events");
  TextModel loaded = TextModel::load(path);
  const DocumentModel& fitted = loaded.model;
  DocumentFiles& files = loaded.files;
  files.format = options.format.value_or(files.format);
  detail::require_document_format(files.format);
  if (options.id_column) files.columns.id = options.id_column;
  files.columns.text = options.text_column.value_or(files.columns.text);
  files.columns.header = files.columns.header || options.header;
  if (const auto& format = options.date_format) files.structure.set_date_format(*format);
  Reading reading(options.encoding);
  if (const auto& words = options.vocabulary) files.read_vocabulary(reading.whole(*words));

  Output output("infer", options.out, options.overwrite,
                {documents.files.begin(), documents.files.end()});
  const NewTexts read =
      files.read_new(documents, loaded.extractor, options.inference.threads, reading);
  const Corpus& corpus = read.corpus;
  reading.finish();
  InferenceOptions inference = options.inference;
  inference.token_labels = fitted.families().size() > 1;
  if (const auto pair = stance_pair(fitted.families()))
    inference.drawn_components = {pair->agree, pair->disagree};
  const Stopwatch watch;
  const auto inferences =
      std::make_shared<const std::vector<Inference>>(fitted.infer(corpus, inference));
  const double seconds = watch.seconds();

  output.add_table("documents.tsv", [=, families = fitted.families()](const io::TableTarget& to) {
    io::write_inferences(to, corpus, families, *inferences);
  });
  output.add_table("unknown.tsv", [=](const io::TableTarget& to) {
    io::TableWriter table(to);
    table.end_row("id", "unknown_tokens");
    for (Index d = 0; d < corpus.contexts(); ++d)
      table.end_row(corpus.id(d), (*inferences)[d].unknown);
    table.finish();
  });
  if (inference.token_labels) detail::report_intentions(output, loaded, read, *inferences);
  Index unknown = 0;
  for (const Inference& own : *inferences) unknown += own.unknown;
  const DocumentNotes notes(corpus);
  output.summary().update(Json{{"model", path.string()},
                               {"tokens", corpus.tokens() - unknown},
                               {"unknown_tokens", unknown},
                               {"contexts", corpus.contexts()},
                               {"vocabulary", fitted.vocabulary().size()},
                               {"sweeps", options.inference.sweeps},
                               {"sampling_seconds", seconds},
                               {"documents", notes.counts}});
  output.note("Inferred the shares of ", corpus.contexts(), " documents. The model does not know ",
              unknown, " of their ", corpus.tokens(), " tokens.");
  output.add_remarks(reading.remarks());
  output.add_notes(notes.sentences);
  return output.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
