#pragma once

#include "commands.hpp"
#include "output_folder.hpp"
#include "progress_bar.hpp"

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/core/version.hpp>
#include <bayestext/io/write_analyses.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/run/chains.hpp>

#include <atomic>
#include <csignal>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace bayestext::cli {

/// What all fits share: the run with its progress bar, the common files and the closing words.
class FitJob {
 public:
  /// `inputs` are the files that the fit reads, which it must not replace.
  FitJob(const FitSettings& settings, const std::vector<std::optional<std::string>>& inputs)
      : settings_(settings),
        folder_(settings.output,
                {"summary.json",   "components.tsv",    "contexts.tsv",  "documents.tsv",
                 "trace.csv",      "diagnostics.tsv",   "modes.tsv",     "curves.tsv",
                 "heldout.tsv",    "frames.tsv",        "phrases.tsv",   "quality.tsv",
                 "examples.tsv",   "intervals.tsv",     "groups.tsv",    "tokens.tsv",
                 "seeds.tsv",      "truth.png",         "posterior.png", "perplexity.tsv",
                 "perplexity.svg", "log_likelihood.svg"},
                inputs) {}

  [[nodiscard]] const OutputFolder& folder() const { return folder_; }
  [[nodiscard]] Json& summary() { return summary_; }
  [[nodiscard]] Index threads() const { return threads_or_all(settings_.threads); }
  [[nodiscard]] static bool stopped() { return interrupted != 0; }
  [[nodiscard]] RunOptions run_options() const {
    return {settings_.sweeps.value_or(default_sweeps_), settings_.warmup, settings_.thin};
  }
  void set_default_sweeps(Index sweeps) { default_sweeps_ = sweeps; }

  template <class Make>
  [[nodiscard]] auto chains(const Make& make, std::optional<Index> count = {}) const {
    return make_chains(count.value_or(settings_.chains),
                       {.seed = settings_.seed, .threads = settings_.threads}, make);
  }

  /// Fits the chains under a progress bar. Ctrl-C ends them early.
  template <class Model, class... ObserverLists>
  std::vector<Fit> sample(const std::string& label, Chains<Model>& chains,
                          const RunOptions& options, ObserverLists&... observers) {
    std::signal(SIGINT, interrupt);
    std::signal(SIGTERM, interrupt);
    ProgressBar bar(label, chains.size() * Schedule(options).sweeps(), settings_.output.quiet);
    std::vector progress(chains.size(), [&bar](const Model&, const Progress&) {
      bar.advance();
      return stopped() ? Control::stop : Control::proceed;
    });
    return fit_chains(chains, options, observers..., progress);
  }

  /// The main fit: samples, pools, judges convergence and writes the common tables.
  template <class Model, class... ObserverLists>
  PooledFit run(Chains<Model>& chains, ObserverLists&... observers) {
    const Index threads_each = chains.models.front().threads();
    std::vector<Fit> fits = sample("", chains, run_options(), observers...);
    if (stopped()) keep_furthest(fits, chains.models, observers...);
    summarise(fits, std::min(chains.side_by_side, chains.size()), threads_each);
    PooledFit pooled = pool(std::move(fits));
    write_tables(pooled);
    return pooled;
  }

  template <class... Parts>
  void note(const Parts&... parts) {
    notes_.push_back(concat(std::setprecision(4), parts...));
  }

  void add_verdict(const std::string& sentence, bool converged) {
    convergence_.verdict.push_back(sentence);
    convergence_.converged = convergence_.converged && converged;
  }

  void add_heldout(const HeldOutScore& score, const std::string& method) {
    summary_["heldout"] = {{"method", method},
                           {"log_likelihood_per_token", score.per_token()},
                           {"perplexity", score.perplexity()},
                           {"tokens", score.tokens},
                           {"unseen_words", score.unseen_words},
                           {"unseen_contexts", score.unseen_contexts}};
    if (score.tokens == 0) {
      note("Training saw too little of the held-out file to score any of it.");
      return;
    }
    note("Held-out log likelihood: ", score.per_token(), " for each of ", score.tokens, " tokens.");
  }

  /// Writes summary.json last, as the mark of a whole result. Returns the exit status.
  int finish(const PooledFit& fit) {
    summary_["convergence"] = {{"converged", convergence_.converged},
                               {"modes", fit.modes.size()},
                               {"verdict", convergence_.verdict}};
    summary_["finished"] = !stopped();
    summary_["options"] = options();
    folder_.write("summary.json", summary_);
    if (!settings_.output.quiet) {
      print_top_words(fit.posterior());
      for (const auto* lines : {&notes_, &convergence_.verdict}) {
        std::cout << '\n';
        for (const std::string& line : *lines) std::cout << line << '\n';
      }
      std::cout << "\nResults are in " << settings_.output.directory << '\n';
    }
    if (summary_["finished"] == true) return 0;
    std::cerr << "bayestext: stopped early; the results cover what was done\n";
    return 128 + interrupted;
  }

 private:
  static inline std::atomic<int> interrupted = 0;

  static void interrupt(int signal) {
    interrupted = signal;
    std::signal(signal, SIG_DFL);  // A second one ends the program at once.
  }

  /// After a stop, a chain that has hardly begun must not pass for a result.
  template <class... Lists>
  void keep_furthest(std::vector<Fit>& fits, Lists&... lists) {
    const Index all = std::ssize(fits);
    Index furthest = 0;
    for (const Fit& fit : fits) furthest = std::max(furthest, fit.progress.sweep);
    for (Index i = all - 1; i >= 0; --i) {
      if (fits[i].progress.sweep == furthest) continue;
      const auto drop = [i](auto& list) {
        if (!list.empty()) list.erase(list.begin() + i);
      };
      (drop(fits), ..., drop(lists));
    }
    if (std::ssize(fits) < all) {
      note("Kept the ", fits.size(), " of ", all, " chains that got furthest.");
    }
  }

  void summarise(const std::vector<Fit>& fits, Index side_by_side, Index threads_each) {
    const Fit& first = fits.front();
    const Corpus& corpus = first.posterior.corpus();
    const double log_joint = first.trace["log_joint"][first.trace.sweeps() - 1];
    double seconds = 0;
    for (const Fit& fit : fits) {
      seconds += fit.progress.sampling_seconds / static_cast<double>(side_by_side);
    }
    summary_.update(
        Json{{"tokens", corpus.tokens()},
             {"contexts", corpus.contexts()},
             {"vocabulary", corpus.vocabulary().size()},
             {"components", first.posterior.components()},
             {"chains", fits.size()},
             {"sweeps", first.progress.sweep},
             {"warmup", first.trace.warmup()},
             {"draws", first.posterior.draws()},
             {"threads", side_by_side * threads_each},
             {"sampling_seconds", seconds},
             {"log_joint_per_token", log_joint / static_cast<double>(corpus.tokens())}});
    note(first.progress.sweep, " sweeps",
         fits.size() > 1 ? concat(" of ", fits.size(), " chains") : "", " over ", corpus.tokens(),
         " tokens in ", corpus.contexts(), " contexts took ", std::fixed, std::setprecision(1),
         seconds, " s.");
  }

  void write_tables(const PooledFit& fit) {
    convergence_ = assess_convergence(fit);
    folder_.clear();
    io::write_components(folder_ / "components.tsv", fit.posterior(), settings_.top_words);
    io::write_traces(folder_ / "trace.csv", fit.traces);
    io::write_diagnostics(folder_ / "diagnostics.tsv", convergence_);
    if (fit.modes.size() == 1) return;
    io::write_modes(folder_ / "modes.tsv", fit);
    convergence_.verdict.back() += " modes.tsv has each mode's top words.";
  }

  [[nodiscard]] Json options() const {
    Json options = Json::object();
    for (const auto& [name, values] : settings_.options) {
      Json typed = Json::array();
      for (const std::string& text : values) {
        const Json parsed = Json::parse(text, nullptr, false);
        typed.push_back(parsed.is_number() || parsed.is_boolean() ? parsed : Json(text));
      }
      if (!typed.empty()) options[name] = typed.size() == 1 ? typed.front() : typed;
    }
    return options;
  }

  static void print_top_words(const Posterior& posterior) {
    const Eigen::ArrayXd shares = posterior.overall_shares();
    for (Index k = 0; k < posterior.components(); ++k) {
      std::string words;
      for (const auto& [word, probability] : posterior.top_words(k, 10)) {
        if (words.size() < 70) words += (words.empty() ? "  " : ", ") + io::readable(word);
      }
      // Users' text must not steer the terminal.
      std::ranges::replace_if(words, [](unsigned char c) { return c < ' '; }, ' ');
      std::cout << std::left << std::setw(14) << posterior.name(k) << std::right << std::setw(5)
                << concat(std::fixed, std::setprecision(1), 100 * shares[k]) << '%' << words
                << '\n';
    }
  }

  FitSettings settings_;
  Index default_sweeps_ = RunOptions().sweeps;
  OutputFolder folder_;
  Json summary_ = {
      {"version", version}, {"command", settings_.command}, {"dropped_rows", Json::object()}};
  std::vector<std::string> notes_;
  Convergence convergence_;
};

}  // namespace bayestext::cli
