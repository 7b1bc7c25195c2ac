#pragma once

// From a job's options for columns to those of the model.

#include <bayestext/priors/structure/design.hpp>
#include <bayestext/priors/word_variants.hpp>
#include <bayestext/workflow/options.hpp>

#include <optional>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail {

inline void require_options_suit(const std::string& command, const DocumentOptions& options) {
  const StructureOptions& given = options.structure;
  const auto refuse = [](bool wrong, const auto&... message) {
    if (wrong) fail(message...);
  };
  refuse(options.learn_topics && command != "lda", "--topics auto came with ", command,
         "; expected lda");
  refuse(!given.date && (given.drifting_words || given.step || !given.date_format.empty()),
         "an option for time came without dates; expected --date-column too");
  if (command == "stm") {
    refuse(options.columns.group || options.model.alpha_per_topic,
           "a group or alpha came with stm; expected covariates");
    return;
  }
  refuse(!given.covariates.empty() || given.date || given.content,
         "covariates, dates or content came with ", command, "; expected stm");
  refuse(given.cluster && !options.columns.group,
         "--cluster-column came without groups; expected --group-column too");
  refuse(options.learn_topics && options.model.alpha_per_topic,
         "--alpha came with --topics auto; expected it to be learned");
}

inline Structure structure_of(const StructureOptions& given) {
  Structure structure{.covariates = given.covariates, .time = given.date};
  if (given.cluster) structure.clusters = {*given.cluster};
  return structure;
}

inline WordVariation variation_of(const StructureOptions& given) {
  return {given.content, given.drifting_words ? given.date : std::nullopt};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail
