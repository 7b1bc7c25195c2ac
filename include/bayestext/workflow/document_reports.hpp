#pragma once

// What a fit of documents adds to the files, the summary and the terminal.

#include <bayestext/documents/inferrer.hpp>
#include <bayestext/io/write_document_results.hpp>
#include <bayestext/workflow/document_inputs.hpp>
#include <bayestext/workflow/job.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

inline void report_terms(Job& job, const text::TextCorpus& documents) {
  const text::TermRules& rules = documents.extractor.rules();
  job.summary()["terms"] = {
      {"language", rules.words.language},         {"phrases_learned", rules.phrases.size()},
      {"stop_word_tokens", documents.stop_words}, {"pruned_tokens", documents.pruned},
      {"ubiquitous_words", documents.ubiquitous}, {"all_quoted_documents", documents.all_quoted}};
  if (documents.stop_words + documents.pruned > 0) {
    const bool listed =
        documents.stop_words > 0 && !rules.stop_words.empty() && !rules.words.language.empty();
    const char* marks = rules.drop_numbers ? ", marks and bare numbers," : " and marks,";
    job.note("Learned ", counted(std::ssize(rules.phrases), "phrase"), ". Left out ",
             documents.stop_words, " stop words", rules.drop_marks ? marks : "", " and ",
             documents.pruned, " tokens of pruned terms.",
             listed ? concat(" Language: ", rules.words.language, '.') : "");
  }
  if (!documents.ubiquitous.empty()) {
    job.note("Words that most documents have at the same rate, and so count as stop words: ",
             some_of(documents.ubiquitous), '.');
  }
  if (documents.all_quoted > 0)
    job.note("Posts that are all quotation, and so keep it as their words: ", documents.all_quoted,
             '.');
}

inline void report_data(Job& job, const DocumentInputs& inputs, bool dropped_copies) {
  const Corpus& corpus = inputs.corpus();
  job.note("Read ",
           counted(corpus.all_contexts() + inputs.incomplete + (dropped_copies ? inputs.copies : 0),
                   "document"),
           ", which gave ", counted(corpus.all_tokens(), "token"), " of ",
           counted(corpus.vocabulary().size(), "term"), '.');
  if (inputs.added > 0) {
    job.summary()["news"] = {{"documents", inputs.added}};
    job.note("New in this update: ", counted(inputs.added, "document"), '.');
  }
  job.add_remarks(inputs.reading.remarks());
  if (inputs.copies > 0) {
    job.note("Copies of an earlier document, ",
             dropped_copies ? "dropped: " : "kept (--drop-duplicates drops them): ", inputs.copies,
             '.');
    if (dropped_copies) job.summary()["dropped_rows"]["duplicate"] = inputs.copies;
  }
  if (inputs.incomplete > 0) {
    job.note("Documents dropped for a missing value: ", inputs.incomplete, '.');
    job.summary()["dropped_rows"]["missing_value"] = inputs.incomplete;
  }
  const DocumentNotes notes(corpus);
  job.summary()["documents"] = notes.counts;
  job.summary()["documents"]["copies"] = inputs.copies;
  job.add_notes(notes.sentences);
  if (inputs.is_text()) report_terms(job, inputs.documents);
}

/// seeds.tsv is itself a file of seeds, to edit and use again.
inline void report_seeds(Job& job, const DocumentInputs& inputs) {
  std::vector<std::tuple<std::string, std::string, std::string, Index>> rows;
  std::vector<std::string> absent;
  for (const Guidance* family : {&inputs.intentions, &inputs.topics}) {
    const std::vector<Index> occurrences = family->occurrences(inputs.corpus());
    for (Index i = 0; const auto& [name, term] : family->seeds) {
      const bool topic = family == &inputs.topics;
      rows.emplace_back(topic ? "" : name, topic ? name : "", term, occurrences[i]);
      if (occurrences[i++] == 0) absent.push_back(term);
    }
  }
  if (rows.empty()) return;
  job.add_table("seeds.tsv", [rows](const io::TableTarget& to) {
    io::TableWriter table(to);
    table.end_row("intention", "topic", "phrase", "occurrences");
    for (const auto& [intention, topic, phrase, count] : rows)
      table.end_row(intention, topic, phrase, count);
    table.finish();
  });
  job.summary()["absent_seeds"] = absent;
  for (std::string& term : absent) term = io::shown(term);
  if (!absent.empty()) job.note("Seeds that never occur: ", some_of(absent), '.');
}

inline void report_labels(Job& job, const DocumentInputs& inputs) {
  if (inputs.corpus().reduce(std::ssize(inputs.table.labels)) == 0) return;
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

inline void report_components(Job& job, const std::shared_ptr<const DocumentInputs>& inputs) {
  const auto fit = job.result().fit;
  const std::vector<ComponentQuality> quality = component_quality(fit->posterior());
  job.add_table("quality.tsv", [=](const io::TableTarget& to) {
    io::write_quality(to, fit->posterior(), quality, fit->stability);
  });
  const ComponentQuality mean = mean_quality(quality);
  job.summary()["quality"] = {{"coherence_npmi", mean.coherence},
                              {"exclusivity", mean.exclusivity},
                              {"stability", fit->stability.mean()}};
  job.add_table("phrases.tsv", [=](const io::TableTarget& to) {
    io::write_phrases(to, fit->posterior(), std::array{inputs->intentions, inputs->topics});
  });
  job.add_table("examples.tsv", [=](const io::TableTarget& to) {
    io::write_examples(to, fit->posterior(), inputs->table.texts);
  });
}

inline void report_comparison(Job& job, const TopicComparison& comparison) {
  job.add_table("topics.tsv", [comparison](const io::TableTarget& to) {
    io::write_topic_comparison(to, comparison);
  });
  const auto& [rows, best, chosen, tokens] = comparison;
  Json& listed = job.summary()["comparison"] = {
      {"chosen", rows[chosen].topics}, {"tokens", tokens}, {"rows", Json::array()}};
  for (const TopicComparison::Row& row : rows) {
    listed["rows"].push_back({{"topics", row.topics},
                              {"heldout", row.log_likelihood_per_token},
                              {"coherence", row.quality.coherence},
                              {"exclusivity", row.quality.exclusivity},
                              {"stability", row.stability}});
    job.note(counted(row.topics, "topic"), ": held-out ", row.log_likelihood_per_token,
             std::setprecision(2), ", coherence ", row.quality.coherence, ", exclusivity ",
             row.quality.exclusivity,
             std::isnan(row.stability)
                 ? ""
                 : concat(std::setprecision(2), ", stability ", row.stability),
             '.');
  }
  const std::string reason =
      chosen == best
          ? concat("they predict held-out documents best",
                   chosen + 1 == std::ssize(rows) ? ", and still more might predict better" : "")
          : concat(std::setprecision(2),
                   "they are the fewest that predict held-out documents within two standard errors "
                   "of the best, ",
                   rows[best].topics, " (lower by ", -rows[chosen].difference, ", standard error ",
                   rows[chosen].standard_error, ')');
  job.note("Fitted ", counted(rows[chosen].topics, "topic"), ": ", reason, '.');
  listed["reason"] = job.result().notes.back();
}

/// Not every model has the left-to-right estimator.
inline void report_heldout(Job& job, const HeldOutScore& completion,
                           const std::optional<HeldOutScore>& left_to_right) {
  job.add_heldout(completion, "document completion");
  if (left_to_right) {
    job.summary()["heldout"]["left_to_right"] = {
        {"log_likelihood_per_token", left_to_right->per_token()},
        {"perplexity", left_to_right->perplexity()},
        {"tokens", left_to_right->tokens},
        {"unseen_words", left_to_right->unseen_words}};
  }
  if (completion.tokens == 0) {
    job.note("Training saw too little of the held-out file to score any of it.");
  } else {
    job.note("Held-out perplexity: ", completion.perplexity(), " by document completion",
             left_to_right ? concat(std::setprecision(4), ", and ", left_to_right->perplexity(),
                                    " by the left-to-right estimator.")
                           : ".");
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
