#pragma once

#include "commands.hpp"
#include "output_folder.hpp"
#include "progress_bar.hpp"

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/core/version.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/models/admixture.hpp>
#include <bayestext/run/fit.hpp>

#include <csignal>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace bayestext::cli {

/// What all fits share: the run with its progress bar, the common files and the closing words.
class FitJob {
 public:
  FitJob(const FitSettings& settings, std::vector<std::string> inputs)
      : settings_(settings),
        schedule_(run_options()),
        folder_(settings.output,
                {"summary.json", "components.tsv", "contexts.tsv", "documents.tsv", "trace.csv"},
                with_heldout(std::move(inputs))) {}

  [[nodiscard]] const OutputFolder& folder() const { return folder_; }
  [[nodiscard]] ChainOptions chain() const {
    return {.seed = settings_.seed, .threads = settings_.threads};
  }
  [[nodiscard]] Json& summary() { return summary_; }

  /// Fits `model` and writes the common tables. Ctrl-C ends the run early and keeps what it has.
  template <class Model, class... Observers>
  Fit run(Model& model, Observers&... observers) {
    std::signal(SIGINT, interrupt);
    std::signal(SIGTERM, interrupt);
    Fit result = [&] {
      ProgressBar bar(schedule_.sweeps(), settings_.output.quiet);
      return fit(model, run_options(), observers..., [&](const Model&, const Progress&) {
        bar.advance();
        return interrupted == 0 ? Control::proceed : Control::stop;
      });
    }();
    folder_.clear();
    io::write_components(folder_ / "components.tsv", result.posterior, settings_.top_words);
    io::write_traces(folder_ / "trace.csv", std::span(&result.trace, 1));
    summarise(result, model.threads());
    return result;
  }

  void add_heldout(const HeldOutScore& score, const std::string& method) {
    summary_["heldout"] = {{"method", method},
                           {"log_likelihood_per_token", score.per_token()},
                           {"tokens", score.tokens},
                           {"unseen_words", score.unseen_words},
                           {"unseen_contexts", score.unseen_contexts}};
    notes_.push_back(score.tokens == 0
                         ? "No held-out token has a word and context seen in training."
                         : concat("Held-out log likelihood: ", score.per_token(), " for each of ",
                                  score.tokens, " tokens."));
  }

  void add_dropped(const DroppedRows& dropped) {
    summary_["dropped_rows"] = dropped;
    for (const auto& [reason, rows] : dropped)
      notes_.push_back(concat("Rows dropped (", reason, "): ", rows, '.'));
  }

  /// Writes summary.json last, as the mark of a whole result. Returns the exit status.
  int finish(const Fit& result) {
    summary_["options"] = options();
    folder_.write("summary.json", summary_);
    if (!settings_.output.quiet) {
      print_top_words(result.posterior);
      std::cout << '\n';
      for (const std::string& note : notes_) std::cout << note << '\n';
      std::cout << "Results are in " << settings_.output.directory << '\n';
    }
    if (result.progress.finished()) return 0;
    std::cerr << "bayestext: stopped after sweep " << result.progress.sweep << " of "
              << schedule_.sweeps() << "; the results cover that much\n";
    return 128 + interrupted;
  }

 private:
  static inline volatile std::sig_atomic_t interrupted = 0;

  static void interrupt(int signal) {
    interrupted = signal;
    std::signal(signal, SIG_DFL);  // A second one ends the program at once.
  }

  [[nodiscard]] RunOptions run_options() const {
    return {settings_.sweeps, settings_.warmup, settings_.thin};
  }

  [[nodiscard]] std::vector<std::string> with_heldout(std::vector<std::string> inputs) const {
    if (const auto& heldout = settings_.heldout) inputs.push_back(*heldout);
    return inputs;
  }

  void summarise(const Fit& result, Index threads) {
    const Corpus& corpus = result.posterior.corpus();
    const double log_joint = result.trace["log_joint"][result.trace.sweeps() - 1];
    summary_.update(
        Json{{"tokens", corpus.tokens()},
             {"contexts", corpus.contexts()},
             {"vocabulary", corpus.vocabulary().size()},
             {"components", result.posterior.components()},
             {"sweeps", result.progress.sweep},
             {"warmup", schedule_.warmup()},
             {"draws", result.posterior.draws()},
             {"finished", result.progress.finished()},
             {"threads", threads},
             {"sampling_seconds", result.progress.sampling_seconds},
             {"log_joint_per_token", log_joint / static_cast<double>(corpus.tokens())}});
    notes_.insert(notes_.begin(),
                  concat(result.progress.sweep, " sweeps over ", corpus.tokens(), " tokens in ",
                         corpus.contexts(), " contexts took ", std::setprecision(3),
                         result.progress.sampling_seconds, " s."));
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
        if (words.size() < 80) words += "  " + word;
      }
      // Users' text must not steer the terminal.
      std::ranges::replace_if(words, [](unsigned char c) { return c < ' '; }, ' ');
      std::cout << std::left << std::setw(14) << posterior.name(k) << std::right << std::setw(5)
                << concat(std::fixed, std::setprecision(1), 100 * shares[k]) << '%' << words
                << '\n';
    }
  }

  FitSettings settings_;
  Schedule schedule_;
  OutputFolder folder_;
  Json summary_ = {
      {"version", version}, {"command", settings_.command}, {"dropped_rows", Json::object()}};
  std::vector<std::string> notes_;
};

}  // namespace bayestext::cli
