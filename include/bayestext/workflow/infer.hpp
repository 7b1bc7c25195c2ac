#pragma once

#include <bayestext/io/write_document_results.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/notes.hpp>
#include <bayestext/workflow/output.hpp>
#include <bayestext/workflow/text_model.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

BAYESTEXT_API Result infer(const std::string& model, const Documents& documents,
                           const InferOptions& options) {
  const bool in_folder = std::filesystem::is_directory(model);
  const io::Path path = in_folder ? io::Path(model) / "model.bin" : io::Path(model);
  if (in_folder && !std::filesystem::exists(path)) {
    fail(model,
         ": has no model.bin; expected the results of lda, stm or jti. To score new events, fit "
         "with "
         "--heldout");
  }
  auto [fitted, extractor, files] = TextModel::load(path);
  files.format = options.format.value_or(files.format);
  if (options.id_column) files.columns.id = options.id_column;
  files.columns.text = options.text_column.value_or(files.columns.text);
  files.columns.header = files.columns.header || options.header;
  if (const auto& format = options.date_format) files.structure.set_date_format(*format);
  Reading reading(options.encoding);
  if (const auto& words = options.vocabulary) files.read_vocabulary(reading.whole(*words));
  if (!options.out.empty() && std::filesystem::exists(io::Path(options.out) / "components.tsv")) {
    fail(options.out, " holds a fit, whose files would be replaced; expected another --out");
  }

  Output output("infer", options.out, options.overwrite,
                {documents.files.begin(), documents.files.end()});
  const Corpus corpus = files.read_new(documents, extractor, options.inference.threads, reading);
  reading.finish();
  const Stopwatch watch;
  const auto inferences =
      std::make_shared<const std::vector<Inference>>(fitted.infer(corpus, options.inference));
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
  Index unknown = 0;
  for (const Inference& inference : *inferences) unknown += inference.unknown;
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
