#pragma once

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/io/write_analyses.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/parallel/memory.hpp>
#include <bayestext/report/report.hpp>
#include <bayestext/run/chains.hpp>
#include <bayestext/workflow/checkpoint.hpp>
#include <bayestext/workflow/notes.hpp>
#include <bayestext/workflow/output.hpp>

#include <algorithm>
#include <format>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Thrown when a stop ends a job that has no result to show yet.
struct Stopped {};

/// What all fits share: the run with its checkpoint, the common tables, the verdict and the report.
class Job : public Output {
 public:
  Job(const std::string& command, const JobOptions& options, const OptionValues& values,
      const InputFiles& inputs, const Host& host)
      : Output(command, options.out, options.overwrite || options.resume, inputs, as_json(values),
               host),
        options_(options),
        values_(as_json(values)),
        checkpoint_(command, values, options, folder(), inputs, host) {
    require_between("the number of top words", options.top_words, 1, limits::words);
    summary()["dropped_rows"] = Json::object();
  }

  [[nodiscard]] Index threads() const { return threads_or_all(options_.threads); }
  [[nodiscard]] Json& report() { return report_; }
  [[nodiscard]] RunOptions run_options() const {
    return {options_.sweeps.value_or(default_sweeps_), options_.warmup, options_.thin};
  }
  void set_default_sweeps(Index sweeps) { default_sweeps_ = sweeps; }

  /// The draws of the main fit.
  [[nodiscard]] Index draws() const {
    Progress progress(run_options());
    if (const auto total = checkpoint_.sweeps()) progress.set_sweeps(*total);
    return progress.draws;
  }

  /// Calls `make` to fill `result`, unless an earlier process has saved it.
  template <class Value>
  void once(const std::string& name, Value& result, FunctionRef<void()> make) {
    const io::Describe describe = [&result](State& state) { result.state(state); };
    if (checkpoint_.keep(name, describe)) return;
    checkpoint_.drop(name);
    make();
    checkpoint_.keep(name, describe);
  }

  /// For the whole job. `chain_bytes` is for one chain's model and observers, and `result_bytes`
  /// for what is made of the observers in the end.
  void require_room(const Corpus& corpus, Index components, double chain_bytes,
                    double result_bytes) const {
    // A run without a real end is one that the user means to stop.
    const Index traced =
        std::min<Index>(checkpoint_.sweeps().value_or(run_options().sweeps), 100'000);
    const auto trace = static_cast<double>(traced * (components + 16) * Index{sizeof(double)});
    const Index chains =
        require_between("the number of chains", options_.chains, 1, limits::chains);
    const double sampling = static_cast<double>(chains) *
                            (chain_bytes + Posterior::bytes(corpus, components) + (2 * trace));
    // Aligning chains takes three tables of doubles the size of phi, and the saved model one of
    // floats.
    const auto cells = static_cast<double>(
        components * (corpus.vocabulary().size() + (chains > 1 ? components : 0)));
    constexpr double report_and_buffers = 2e7;
    const double results = ((chains > 1 ? 24 : 8) * cells) + result_bytes + report_and_buffers;
    require_memory(concat("a fit of ", components, " components to ", corpus.all_contexts(),
                          " contexts and ", corpus.vocabulary().size(), " words",
                          chains > 1 ? concat(", in ", chains, " chains,") : ""),
                   memory_in_use(threads()) + (1.15 * (sampling + results)));
  }

  template <class Make>
  [[nodiscard]] auto chains(const Make& make, std::optional<Index> count = {}) const {
    return make_chains(count.value_or(options_.chains),
                       {.seed = options_.seed, .threads = options_.threads}, make);
  }

  /// A fit that comes before the main one, and is of no use unless it is whole.
  template <class Model, class... ObserverLists>
  std::vector<Fit> side_run(const std::string& name, Chains<Model>& chains,
                            const RunOptions& options, ObserverLists&... observers) {
    std::vector<Fit> fits = run_stage(name, options, {}, chains, observers...);
    if (stopped_) throw Stopped();
    return fits;
  }

  /// The main fit: samples, pools, judges convergence and writes the common tables.
  template <class Model, class... ObserverLists>
  std::shared_ptr<const PooledFit> run(Chains<Model>& chains, ObserverLists&... observers) {
    const Index threads_each = chains.models.front().threads();
    std::vector<Fit> fits =
        run_stage("fit", run_options(), checkpoint_.sweeps(), chains, observers...);
    summarise(fits, std::min(chains.side_by_side, chains.size()), threads_each);
    pool_and_judge(std::move(fits));
    return result().fit;
  }

  void add_verdict(const std::string& sentence, bool converged) {
    convergence_.verdict.push_back(sentence);
    convergence_.converged = convergence_.converged && converged;
  }

  void add_heldout(const HeldOutScore& score, const std::string& method) {
    summary()["heldout"] = {{"method", method},
                            {"log_likelihood_per_token", score.per_token()},
                            {"perplexity", score.perplexity()},
                            {"tokens", score.tokens},
                            {"unseen_words", score.unseen_words},
                            {"unseen_contexts", score.unseen_contexts}};
    if (score.tokens == 0) return;
    note("Held-out log likelihood: ", score.per_token(), " for each of ", score.tokens, " tokens.");
  }

  /// Adds the summary and the report, and puts the result in place.
  [[gnu::noinline]] Result finish() {
    const PooledFit& fit = *result().fit;
    summary()["convergence"] = {{"converged", convergence_.converged},
                                {"modes", fit.modes.size()},
                                {"verdict", convergence_.verdict}};
    summary()["finished"] = result().finished;
    summary()["options"] = values_;
    if (const auto total = checkpoint_.sweeps()) summary()["options"]["sweeps"] = *total;
    summary()["notes"] = result().notes;
    add_file("report.html",
             result().report = report_page(std::move(report_), summary(), fit, convergence_));
    summary()["total_seconds"] = watch_.seconds();
    host().describe(summary());
    result().verdict = convergence_.verdict;
    result().overview = overview_of(fit.posterior());
    return Output::finish();
  }

 private:
  template <class Model, class... ObserverLists>
  std::vector<Fit> run_stage(const std::string& name, const RunOptions& options,
                             std::optional<Index> total, Chains<Model>& chains,
                             ObserverLists&... observers) {
    std::vector<Fit> fits = start_fits(chains, options);
    const auto describe = [&](State& state) {
      state("chains", std::span(chains.models));
      state("fits", std::span(fits));
      [[maybe_unused]] Index place = 0;
      (state(concat("observers_", place++), std::span(observers)), ...);
    };
    drive(name, fits.front().progress, describe,
          [&](Index until) { continue_fits(chains, fits, {total, until}, observers...); });
    for (Index i = 0; i < chains.size(); ++i) ensure_draw(chains.models[i], fits[i]);
    return fits;
  }

  /// Takes all chains forward in short slices. Between slices they stand at the same sweep, and
  /// that is where the run is shown, saved or stopped.
  [[gnu::noinline]] void drive(const std::string& name, const Progress& progress,
                               FunctionRef<void(State&)> describe,
                               FunctionRef<void(Index)> advance) {
    const auto asked_to_stop = [&] {
      return host().any(host().should_stop && host().should_stop());
    };
    static_cast<void>(draws());
    stopped_ = asked_to_stop();
    // An earlier checkpoint goes only now that the inputs and options have proved good.
    if (!std::exchange(begun_, true)) checkpoint_.save();
    checkpoint_.keep("running/" + name, describe);
    advance(progress.sweep);
    for (Index slice = 1; !progress.finished();) {
      const Stopwatch watch;
      advance(progress.sweep + slice);
      slice = host().any(watch.seconds() >= std::min(0.15, checkpoint_.due_in())) ? (slice + 1) / 2
                                                                                  : 2 * slice;
      if (host().on_progress) host().on_progress(name, progress);
      stopped_ = asked_to_stop() || stopped_;
      if (stopped_ || progress.finished() || host().any(checkpoint_.due_in() <= 0))
        checkpoint_.save();
      if (stopped_) break;
    }
    checkpoint_.drop("running/" + name);
  }

  [[gnu::noinline]] void summarise(const std::vector<Fit>& fits, Index side_by_side,
                                   Index threads_each) {
    const Fit& first = fits.front();
    result().finished = first.progress.finished();
    const Corpus& corpus = first.posterior.corpus();
    const double log_joint = first.trace["log_joint"][first.trace.sweeps() - 1];
    double seconds = 0;
    for (const Fit& fit : fits) {
      seconds += fit.progress.sampling_seconds / static_cast<double>(side_by_side);
    }
    summary().update(
        Json{{"tokens", corpus.all_tokens()},
             {"contexts", corpus.all_contexts()},
             {"vocabulary", corpus.vocabulary().size()},
             {"components", first.posterior.components()},
             {"chains", fits.size()},
             {"sweeps", first.progress.sweep},
             {"warmup", first.trace.warmup()},
             {"draws", first.posterior.draws()},
             {"threads", side_by_side * threads_each},
             {"sampling_seconds", seconds},
             {"log_joint_per_token", log_joint / static_cast<double>(corpus.all_tokens())}});
    note(first.progress.sweep, " sweeps",
         fits.size() > 1 ? concat(" of ", fits.size(), " chains") : "", " over ",
         corpus.all_tokens(), " tokens in ", corpus.all_contexts(), " contexts took ",
         std::format("{:.1f} s.", seconds));
  }

  [[gnu::noinline]] void pool_and_judge(std::vector<Fit> fits) {
    const auto fit = result().fit = std::make_shared<const PooledFit>(pool(std::move(fits)));
    convergence_ = assess_convergence(*fit);
    add_table("components.tsv", [fit, top = options_.top_words](const io::TableTarget& to) {
      io::write_components(to, fit->posterior(), top);
    });
    add_table("trace.csv", [fit](const io::TableTarget& to) { io::write_traces(to, fit->traces); });
    add_table("diagnostics.tsv", [judged = convergence_](const io::TableTarget& to) {
      io::write_diagnostics(to, judged);
    });
    if (fit->modes.size() == 1) return;
    add_table("modes.tsv", [fit](const io::TableTarget& to) { io::write_modes(to, *fit); });
    convergence_.verdict.back() += " modes.tsv has each mode's top words.";
  }

  static Json as_json(const OptionValues& all) {
    Json options = Json::object();
    for (const auto& [name, values] : all) {
      Json typed = Json::array();
      for (const std::string& text : values) {
        const Json parsed = Json::parse(std::string_view(text), nullptr, false);
        typed.push_back(parsed.is_number() || parsed.is_boolean() ? parsed : Json(text));
      }
      options[name] = typed.size() == 1 ? typed.front() : typed;
    }
    return options;
  }

  static std::vector<std::string> overview_of(const Posterior& posterior) {
    std::vector<std::string> lines;
    const Eigen::ArrayXd shares = posterior.overall_shares();
    for (Index k = 0; k < posterior.components(); ++k) {
      std::string words;
      for (const auto& [word, probability] : posterior.top_words(k, 10)) {
        if (words.size() < 70) words += (words.empty() ? "  " : ", ") + io::readable(word);
      }
      // Users' text must not steer the terminal.
      std::ranges::replace_if(words, [](unsigned char c) { return c < ' '; }, ' ');
      lines.push_back(std::format("{:<14}{:5.1f}%{}", posterior.name(k), 100 * shares[k], words));
    }
    return lines;
  }

  JobOptions options_;
  Json values_;
  Index default_sweeps_ = RunOptions().sweeps;
  Stopwatch watch_;
  Checkpoint checkpoint_;
  bool begun_ = options_.resume;
  bool stopped_ = false;
  Json report_ = Json::object();
  Convergence convergence_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
