#pragma once

#include <bayestext/analysis/used_components.hpp>
#include <bayestext/search/carried_assignments.hpp>
#include <bayestext/workflow/document_inputs.hpp>
#include <bayestext/workflow/saved_fit.hpp>

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// A finished fit of `lda`, `stm` or `jti`, from its checkpoint, for another to go on from.
class SavedDocuments {
 public:
  /// `changed` are as for `SavedFit::set`. A number of topics that was chosen or learned becomes
  /// fixed.
  SavedDocuments(SavedFit& saved, const OptionValues& changed) : saved_(&saved) {
    saved.set(detail::named(files, options, command()), changed);
    // Those moves would renumber the components.
    options.model.relabel = {.every = 0};
    DocumentInputs inputs(options, command() == "stm", {});
    saved.load("inputs", inputs);
    corpus = inputs.corpus();
    std::vector<Fit> fits = saved.fits(corpus, "topic", inputs.topics.all_names());
    ranking_ = bayestext::detail::best_first(fits, saved.leader());
    options.topics = {saved.components() - options.model.intentions};
    if (!std::exchange(options.learn_topics, false)) return;
    used_ = keep_used_components(fits);
    options.topics = {used_.count};
  }

  std::vector<std::string> files;
  DocumentOptions options;
  Corpus corpus;

  [[nodiscard]] const std::string& command() const { return saved_->command(); }
  [[nodiscard]] Index chains() const { return std::ssize(ranking_); }
  [[nodiscard]] Index sweeps() const { return saved_->sweeps(); }

  /// Gives `fresh` these inputs with `more` documents.
  void add_to(DocumentInputs& fresh, const Documents& more) const {
    saved_->load("inputs", fresh);
    fresh.add(more);
  }

  /// Where a chain on the `longer` corpus starts. The best chain comes first.
  [[nodiscard]] std::vector<Component> start(Index chain, const Corpus& longer) const {
    std::vector<Component> assignments(corpus.tokens());
    saved_->load(SavedFit::chain_name(ranking_[chain]) + "/assignments", std::span(assignments));
    if (!used_.orders.empty()) {
      std::vector<Component> numbers(saved_->components());
      for (Component k = 0; const Index own : used_.orders[ranking_[chain]]) numbers[own] = k++;
      for (Component& own : assignments) own = numbers.at(own);
    }
    std::vector<std::optional<Index>> same(longer.contexts());
    for (Index d = 0; d < corpus.contexts(); ++d) same[d] = d;
    Rng rng(StreamKey(options.job.seed).child(-2).child(chain).child(sweeps()));
    return carried_assignments(longer, same, corpus, assignments,
                               options.topics.front() + options.model.intentions, rng);
  }

 private:
  SavedFit* saved_;
  std::vector<Index> ranking_;
  UsedComponents used_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
