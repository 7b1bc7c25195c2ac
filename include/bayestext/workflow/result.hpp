#pragma once

#include <bayestext/corpus/columns.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {
struct PooledFit;
}  // namespace bayestext::inline BAYESTEXT_WIDTH

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

class TextModel;

/// What a job gives back.
struct Result {
  /// False if it was stopped. The results then cover what was done, and may be none.
  bool finished = true;
  /// In plain sentences: what has converged, what has not, and what to do.
  std::vector<std::string> verdict = {};
  /// What was read, skipped and measured, in sentences too.
  std::vector<std::string> notes = {};
  /// A line for each component, with its share and its top words.
  std::vector<std::string> overview = {};
  /// The contents of summary.json and of report.html.
  std::string summary = {};
  std::string report = {};
  /// The posterior means and the traces; see analysis/pooling.hpp.
  std::shared_ptr<const PooledFit> fit = {};
  /// Of `lda` and `jti`; see workflow/text_model.hpp.
  std::shared_ptr<const TextModel> model = {};
  /// Some are as large as the model, so each is made when it is asked for.
  std::map<std::string, std::function<Columns()>> tables = {};

  /// By the name of its file, as "documents" is for documents.tsv.
  [[nodiscard]] Columns table(const std::string& name) const {
    if (const auto entry = tables.find(name); entry != tables.end()) return entry->second();
    fail("the result has no table \"", name, "\"; expected one of ",
         joined(tables, ", ", [](const auto& entry) { return entry.first; }));
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
