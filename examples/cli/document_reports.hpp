#pragma once

// What a fit of documents adds to the files, the summary and the terminal.

#include "document_inputs.hpp"
#include "fit_job.hpp"

#include <bayestext/analysis/inferrer.hpp>
#include <bayestext/io/write_document_results.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

namespace bayestext::cli {

/// The first few, for the terminal.
inline std::string some_of(std::vector<std::string> items) {
  constexpr std::size_t most = 12;
  const std::string rest = items.size() > most ? concat(" and ", items.size() - most, " more") : "";
  items.resize(std::min(items.size(), most));
  return joined(items) + rest;
}

inline Index count_distinct(const Team& team, const std::vector<std::string>& texts) {
  std::vector<std::vector<std::string>> parcels(team.ranks());
  for (const std::string& text : texts)
    parcels[std::hash<std::string>()(text) % parcels.size()].push_back(text);
  const std::vector<std::string> own =
      deliver(team, [&](Index to) { return std::move(parcels[to]); });
  return team.sum(std::ssize(std::unordered_set<std::string_view>(own.begin(), own.end())));
}

inline void report_terms(FitJob& job, const DocumentInputs& inputs) {
  if (!inputs.is_text()) return;
  if (const Index repeats =
          inputs.corpus().all_contexts() - count_distinct(job.team(), inputs.table.ids);
      repeats > 0) {
    job.note("Rows that repeat an earlier id, and are kept as documents of their own: ", repeats,
             '.');
  }
  const text::TextCorpus& documents = inputs.documents;
  const std::size_t phrases = documents.extractor.rules().phrases.size();
  job.summary()["terms"] = {{"phrases_learned", phrases},
                            {"stop_word_tokens", documents.stop_words},
                            {"pruned_tokens", documents.pruned}};
  if (documents.stop_words + documents.pruned == 0) return;
  job.note("Learned ", phrases, " phrases. Left out ", documents.stop_words, " stop words and ",
           documents.pruned, " tokens of pruned terms.");
}

/// seeds.tsv is itself a file of seeds, to edit and use again.
inline void report_seeds(FitJob& job, const DocumentInputs& inputs) {
  if (inputs.intentions.seeds.empty() && inputs.topics.seeds.empty()) return;
  io::TableWriter table(job.folder() / "seeds.tsv");
  table.end_row("intention", "topic", "phrase", "occurrences");
  std::vector<std::string> absent;
  for (const Guidance* family : {&inputs.intentions, &inputs.topics}) {
    const std::vector<Index> occurrences = family->occurrences(inputs.corpus());
    for (Index i = 0; const auto& [name, term] : family->seeds) {
      const bool topic = family == &inputs.topics;
      table.end_row(topic ? "" : name, topic ? name : "", term, occurrences[i]);
      if (occurrences[i++] == 0) absent.push_back(term);
    }
  }
  table.finish();
  job.summary()["absent_seeds"] = absent;
  for (std::string& term : absent) term = io::shown(term);
  if (!absent.empty()) job.note("Seeds that never occur: ", some_of(absent), '.');
}

inline void report_labels(FitJob& job, const DocumentInputs& inputs) {
  if (!job.team().any(!inputs.table.labels.empty())) return;
  const std::vector<std::string> names = inputs.intentions.all_names();
  Json& summary = job.summary()["labels"] = {{"used", Json::object()}, {"other", Json::object()}};
  std::vector<std::string> used;
  std::vector<std::string> others;
  for (const auto& [label, count] : inputs.label_counts) {
    const bool named = std::ranges::count(names, label) > 0;
    summary[named ? "used" : "other"][label] = count;
    (named ? used : others).push_back(concat(io::shown(label), " (", count, ')'));
  }
  job.note("Labels used: ", used.empty() ? "none" : some_of(used), '.');
  if (!others.empty())
    job.note("Values that name no intention, and so label nothing: ", some_of(others), '.');
}

inline void report_components(FitJob& job, const DocumentInputs& inputs,
                              const Posterior& posterior) {
  const std::vector<ComponentQuality> quality = component_quality(posterior);
  io::write_quality(job.folder() / "quality.tsv", posterior, quality);
  ComponentQuality mean;
  for (const auto& [coherence, exclusivity] : quality) {
    mean.coherence += coherence / static_cast<double>(quality.size());
    mean.exclusivity += exclusivity / static_cast<double>(quality.size());
  }
  job.summary()["quality"] = {{"coherence_npmi", mean.coherence},
                              {"exclusivity", mean.exclusivity}};
  io::write_phrases(job.folder() / "phrases.tsv", posterior,
                    std::array{inputs.intentions, inputs.topics});
  io::write_examples(job.folder() / "examples.tsv", posterior, inputs.table.texts);
}

inline void report_heldout(FitJob& job, const HeldOutScore& completion,
                           const HeldOutScore& left_to_right) {
  job.add_heldout(completion, "document completion");
  job.summary()["heldout"]["left_to_right"] = {
      {"log_likelihood_per_token", left_to_right.per_token()},
      {"perplexity", left_to_right.perplexity()},
      {"tokens", left_to_right.tokens},
      {"unseen_words", left_to_right.unseen_words}};
  if (completion.tokens == 0) return;
  job.note("Held-out perplexity: ", completion.perplexity(), " by document completion, and ",
           left_to_right.perplexity(), " by the left-to-right estimator.");
}

}  // namespace bayestext::cli
