#pragma once

// Which files a command writes.

#include <bayestext/report/json.hpp>

#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

inline constexpr const char* checkpoint_name = "checkpoint.bin";

/// The result of one kind replaces only that of the same kind.
inline std::string result_kind(const std::string& command) {
  return command == "events" || command == "lda" || command == "stm" || command == "jti" ||
                 command == "pixels" || command == "fit"
             ? "fit"
             : command;
}

inline std::vector<std::string> fit_files(const std::string& command, const Json& options) {
  std::vector<std::string> names{"summary.json", "components.tsv", "trace.csv", "diagnostics.tsv",
                                 "report.html"};
  const auto option = [&](const char* name, const Json& usual = {}) {
    return options.value(name, usual);
  };
  const auto add_if = [&](bool written, const char* name) {
    if (written) names.emplace_back(name);
  };
  add_if(option("chains") != 1, "modes.tsv");
  // The results of version 0.1 lack this option, and some tables.
  const bool recent = options.contains("start");
  add_if(recent, "shares.tsv");
  if (command == "events") {
    names.insert(names.end(), {"contexts.tsv", "curves.tsv"});
    add_if(options.contains("heldout"), "heldout.tsv");
    add_if(option("frames").is_array(), "frames.tsv");
  } else if (command == "fit") {
    names.emplace_back("documents.tsv");
  } else if (command == "pixels") {
    names.insert(names.end(), {"documents.tsv", "truth.png", "posterior.png", "perplexity.tsv",
                               "perplexity.svg", "log_likelihood.svg", "states/sweep_*.png"});
  } else {
    names.insert(names.end(),
                 {"documents.tsv", "quality.tsv", "phrases.tsv", "examples.tsv", "model.bin"});
    const bool jti = command == "jti";
    const bool text = option("format") == "table" || option("format") == "mallet";
    add_if(option("intervals") == "all" || (jti && option("intervals") != "none"), "intervals.tsv");
    add_if(text && option("token-labels", jti) != false, "tokens.tsv");
    add_if(options.contains("group-column"), "groups.tsv");
    add_if(options.contains("seeds"), "seeds.tsv");
    add_if(recent && options.contains("group-column"), "group_shares.tsv");
    add_if(recent && (options.contains("group-column") || options.contains("covariates")),
           "effects.tsv");
    add_if(recent && options.contains("seeds"), "keywords.tsv");
    add_if(options.contains("date-column"), "trends.tsv");
    add_if(options.contains("content-column") || options.contains("drifting-words"),
           "varying_words.tsv");
    add_if(command == "stm", "correlations.tsv");
    const bool named = options.contains("seeds") || options.contains("label-column") ||
                       options.contains("intention-names");
    add_if(recent && jti && named, "stance.tsv");
    add_if(recent && jti && named && options.contains("group-column"), "stance_groups.tsv");
    add_if(option("topics").is_array(), "topics.tsv");
  }
  return names;
}

/// All that `command` may write, but for its checkpoint. `options` are as summary.json has them.
inline std::vector<std::string> result_files(const std::string& command, const Json& options) {
  if (result_kind(command) == "fit") return fit_files(command, options);
  if (command == "infer") return {"summary.json", "documents.tsv", "unknown.tsv"};
  if (command == "curves") return {"summary.json", "curves.tsv"};
  if (command == "match") return {"summary.json", "matches.tsv", "conflicts.tsv"};
  const bool events = options.value("model", "") == "events";
  return {events ? "events.tsv" : "texts.tsv", events ? "true_contexts.tsv" : "true_documents.tsv",
          "true_components.tsv", "true_parameters.json"};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
