#pragma once

#include <bayestext/documents/document_model.hpp>
#include <bayestext/documents/stance.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/workflow/document_files.hpp>

#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// A fitted model of documents with its tokeniser: what model.bin holds.
class TextModel {
 public:
  DocumentModel model = {};
  text::TermExtractor extractor = text::TermExtractor();
  /// How the files of training were laid out, which is the default for new ones.
  DocumentFiles files = {};
  StanceModel stance = {};

  static TextModel load(const io::Path& path) {
    TextModel loaded;
    io::load(path, loaded.model, loaded.extractor, loaded.files, loaded.stance);
    return loaded;
  }

  void save(const io::SharedPath& path) const { io::save(path, model, extractor, files, stance); }

  /// One result for each text. A model of ready-made terms splits them at white space.
  [[nodiscard]] std::vector<Inference> infer(const std::vector<std::string>& texts,
                                             const InferenceOptions& options = {}) const {
    return model.infer(
        files.is_text() ? extractor.corpus(texts, {}, options.threads) : make_corpus(texts),
        options);
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
