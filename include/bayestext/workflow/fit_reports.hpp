#pragma once

// What every fit adds to the files, the summary and the terminal.

#include <bayestext/io/write_analyses.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/workflow/output.hpp>

#include <algorithm>
#include <format>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Users' text must not steer the terminal.
inline std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

inline void report_run(Output& output, const std::vector<Fit>& fits, Index side_by_side,
                       Index threads_each) {
  const Fit& first = fits.front();
  output.result().finished = first.progress.finished();
  const Corpus& corpus = first.posterior.corpus();
  const double log_joint = first.trace["log_joint"][first.trace.sweeps() - 1];
  double seconds = 0;
  for (const Fit& fit : fits) {
    seconds += fit.progress.sampling_seconds / static_cast<double>(side_by_side);
  }
  output.summary().update(
      Json{{"tokens", corpus.all_tokens()},
           {"contexts", corpus.all_contexts()},
           {"vocabulary", corpus.vocabulary().size()},
           {"components", first.posterior.components()},
           {"chains", fits.size()},
           {"sweeps", first.progress.sweep},
           {"warmup", first.trace.warmup()},
           {"search_sweeps", first.progress.search},
           {"draws", first.posterior.draws()},
           {"threads", side_by_side * threads_each},
           {"sampling_seconds", seconds},
           {"log_joint_per_token", log_joint / static_cast<double>(corpus.all_tokens())}});
  output.note(first.progress.sweep, " sweeps",
              fits.size() > 1 ? concat(" of ", fits.size(), " chains") : "", " over ",
              corpus.all_tokens(), " tokens in ", corpus.all_contexts(), " contexts took ",
              std::format("{:.1f} s.", seconds));
}

inline void report_pooled_fit(Output& output, const Convergence& convergence, Index top_words,
                              double interval, const WordLabels& labels) {
  const auto fit = output.result().fit;
  const Index words = fit->posterior().corpus().vocabulary().size();
  const Index tokens = fit->posterior().corpus().all_tokens();
  const Index components = fit->posterior().components();
  // Nearly all rows of so large a table would only repeat the prior.
  if (top_words == limits::words && words * components > std::max<Index>(2'000'000, tokens)) {
    top_words = std::max<Index>(std::max<Index>(500'000, tokens / 2) / components, 50);
    output.note("components.tsv has each component's ", top_words, " likeliest words; --top-words ",
                words, " writes all.");
  }
  output.add_table("components.tsv", [fit, top_words, labels](const io::TableTarget& to) {
    io::write_components(to, fit->posterior(), top_words, labels);
  });
  output.add_table("shares.tsv", [fit, interval](const io::TableTarget& to) {
    io::write_overall_shares(to, *fit, interval);
  });
  output.add_table("trace.csv",
                   [fit](const io::TableTarget& to) { io::write_traces(to, fit->traces); });
  output.add_table("diagnostics.tsv", [convergence](const io::TableTarget& to) {
    io::write_diagnostics(to, convergence);
  });
  if (fit->modes.size() == 1) return;
  output.add_table("modes.tsv", [fit, labels](const io::TableTarget& to) {
    io::write_modes(to, *fit, 20, labels);
  });
  output.note(
      "The chains found ", fit->modes.size(),
      " different fits, whose top words are in modes.tsv. The components are those of the best, "
      "chain ",
      fit->best_chain() + 1, '.');
}

inline void report_verdict(Output& output, const Convergence& convergence) {
  const PooledFit& fit = *output.result().fit;
  output.result().verdict = convergence.verdict;
  Json gaps = Json::object();
  for (const Published& own : convergence.results) {
    if (fit.chains() > 1) gaps[own.name] = own.error.gap();
  }
  output.summary()["convergence"] = {{"converged", convergence.converged},
                                     {"modes", fit.modes.size()},
                                     {"best_chain", fit.best_chain() + 1},
                                     {"stable_components", (fit.stability >= stable_from).count()},
                                     {"seed_gaps", gaps},
                                     {"verdict", convergence.verdict}};
}

inline std::vector<std::string> overview_of(const PooledFit& fit, const WordLabels& labels) {
  const Posterior& posterior = fit.posterior();
  std::vector<std::string> lines;
  const Eigen::ArrayXd shares = posterior.overall_shares();
  for (Index k = 0; k < posterior.components(); ++k) {
    std::string words;
    for (const auto& [word, probability] : posterior.top_words(k, 10)) {
      if (words.size() < 70) words += (words.empty() ? "  " : ", ") + io::readable(word, labels);
    }
    const std::string stability =
        fit.chains() > 1 ? std::format("  stability {:.2f}", fit.stability[k]) : "";
    lines.push_back(std::format("{:<14}{:5.1f}%{}{}", posterior.name(k), 100 * shares[k], stability,
                                one_line(words)));
  }
  return lines;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
