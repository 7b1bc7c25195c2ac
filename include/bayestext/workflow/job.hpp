#pragma once

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/parallel/memory.hpp>
#include <bayestext/report/report.hpp>
#include <bayestext/run/chains.hpp>
#include <bayestext/workflow/checkpoint.hpp>
#include <bayestext/workflow/fit_reports.hpp>
#include <bayestext/workflow/notes.hpp>
#include <bayestext/workflow/output.hpp>
#include <bayestext/workflow/run_plan.hpp>

#include <algorithm>
#include <functional>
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
        plan_(options),
        checkpoint_(command, values, options, folder(), inputs, host) {
    require_between("the number of top words", options.top_words, 1, limits::words);
    summary()["dropped_rows"] = Json::object();
    const bool saved = checkpoint_.keep("plan", [this](State& state) { plan_.state(state); });
    if (options.resume && !saved) plan_.follow_earlier_format();
  }

  [[nodiscard]] Index threads() const { return threads_or_all(options_.threads); }
  [[nodiscard]] bool keeps_checkpoint() const { return folder() != nullptr && options_.checkpoint; }
  [[nodiscard]] Json& report() { return report_; }
  /// For the words, wherever a person reads them.
  [[nodiscard]] WordLabels& labels() { return labels_; }
  [[nodiscard]] RunPlan& plan() { return plan_; }
  [[nodiscard]] const RunPlan& plan() const { return plan_; }

  /// The probability within the intervals of shares and effects.
  void set_interval(double interval) { interval_ = interval; }
  [[nodiscard]] double interval() const { return interval_; }

  /// The main fit at its longest.
  [[nodiscard]] Progress longest_run() const {
    Progress progress(plan_.run_options());
    if (const auto total = checkpoint_.sweeps() ? checkpoint_.sweeps() : plan_.cap())
      progress.set_sweeps(*total);
    return progress;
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

  /// For the whole job. `chain_bytes()` is for one of the plan's chains with its observers, and
  /// `result_bytes` for what is made of those in the end. If memory is short, the plan shrinks.
  void require_room(const Corpus& corpus, Index components, FunctionRef<double()> chain_bytes,
                    double result_bytes) {
    const double search_bytes =
        longest_run().search > 0 ? bayestext::detail::Search::bytes(corpus, components) : 0;
    const auto needed = [&] {
      const double chain = chain_bytes() + kept_bytes(corpus, components, search_bytes);
      const Index chains = plan_.chains();
      // Aligning chains takes three tables of doubles the size of phi, and the saved model one of
      // floats.
      const auto cells = static_cast<double>(
          components * (corpus.vocabulary().size() + (chains > 1 ? components : 0)));
      constexpr double report_and_buffers = 2e7;
      const double results = ((chains > 1 ? 24 : 8) * cells) + result_bytes + report_and_buffers;
      return memory_in_use(threads()) + (1.15 * ((static_cast<double>(chains) * chain) + results));
    };
    const Index wanted = plan_.chains();
    const bool searched = plan_.searches();
    while (host().any(!fits_in_memory(needed())) && plan_.economise(search_bytes > 0)) {
    }
    if (plan_.chains() < wanted)
      note("Memory allows ", counted(plan_.chains(), "chain"), " in place of ", wanted, '.');
    if (plan_.searches() != searched) note("Memory allows no search, so the start is random.");
    require_memory(concat("a fit of ", components, " components to ", corpus.all_contexts(),
                          " contexts and ", corpus.vocabulary().size(), " words",
                          plan_.chains() > 1 ? concat(", in ", plan_.chains(), " chains,") : ""),
                   needed());
  }

  template <class Make>
  [[nodiscard]] auto chains(const Make& make, std::optional<Index> count = {}) const {
    return make_chains(count.value_or(plan_.chains()),
                       {.seed = options_.seed, .threads = options_.threads}, make);
  }

  /// A fit that comes before the main one, and is of no use unless it is whole.
  template <class Model, class... ObserverLists>
  std::vector<Fit> side_run(const std::string& name, Chains<Model>& chains,
                            const RunOptions& options, ObserverLists&... observers) {
    std::vector<Fit> fits = run_stage(name, options, false, chains, observers...);
    if (stopped_) throw Stopped();
    return fits;
  }

  /// Says what else the main fit publishes, for its verdict. Only `run` calls it.
  void judge_too(std::function<std::vector<Published>(const PooledFit&)> results) {
    published_ = std::move(results);
  }

  /// Lets `change(fits, last)` see the main fit's chains before they are pooled: copies of them for
  /// an early verdict, and last the fits themselves.
  void before_pooling(std::function<void(std::vector<Fit>&, bool)> change) {
    before_pooling_ = std::move(change);
  }

  /// The main fit: samples, pools, judges convergence and writes the common tables.
  template <class Model, class... ObserverLists>
  std::shared_ptr<const PooledFit> run(Chains<Model>& chains, ObserverLists&... observers) {
    const Index threads_each = chains.models.front().threads();
    const Index side_by_side = std::min(chains.side_by_side, chains.size());
    std::vector<Fit> fits = run_stage("fit", plan_.run_options(), true, chains, observers...);
    if (before_pooling_) std::exchange(before_pooling_, {})(fits, true);
    report_run(*this, fits, side_by_side, threads_each);
    pool_and_judge(std::move(fits));
    return result().fit;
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

    report_verdict(*this, convergence_);
    summary()["finished"] = result().finished;
    summary()["options"] = values_;
    summary()["options"]["start"] = plan_.searches() ? "search" : "random";
    if (const auto total = checkpoint_.sweeps()) summary()["options"]["sweeps"] = *total;
    summary()["notes"] = result().notes;
    add_file("report.html", result().report = report_page(std::move(report_), summary(), fit,
                                                          convergence_, labels_));
    summary()["total_seconds"] = watch_.seconds();
    host().describe(summary());
    result().overview = overview_of(fit, labels_);
    return Output::finish();
  }

 private:
  template <class Model, class... ObserverLists>
  std::vector<Fit> run_stage(const std::string& name, const RunOptions& options, bool is_main,
                             Chains<Model>& chains, ObserverLists&... observers) {
    std::vector<Fit> fits = start_fits(chains, options);
    const Progress& progress = fits.front().progress;
    const auto describe = [&](State& state) {
      state("chains", std::span(chains.models));
      state("fits", std::span(fits));
      [[maybe_unused]] auto carry = [&, place = 0](auto& list) mutable {
        const std::string own = concat("observers_", place++);
        // An earlier format may lack a list that this run leaves empty.
        if (!list.empty()) state(own, std::span(list));
      };
      (carry(observers), ...);
    };
    const std::optional<Index> total = is_main ? checkpoint_.sweeps() : std::nullopt;
    const auto load = [&, ... blank = total ? observers : ObserverLists()] {
      checkpoint_.keep("running/" + name, describe);
      const auto renewed = total ? plan_.renewed(progress, *total) : std::nullopt;
      if (!renewed) return;
      for (Index i = 0; i < chains.size(); ++i) renew_warmup(chains.models[i], fits[i], *renewed);
      (start_anew(observers, blank), ...);
    };
    drive(name, fits, is_main && !total ? plan_.cap() : std::nullopt, load,
          [&](Index until) { continue_fits(chains, fits, {total, until}, observers...); });
    for (Index i = 0; i < chains.size(); ++i) ensure_draw(chains.models[i], fits[i]);
    return fits;
  }

  template <class Observer>
  static void start_anew(std::vector<Observer>& observers, const std::vector<Observer>& blank) {
    if constexpr (!requires { Observer::watches_warmup; }) observers = blank;
  }

  /// What one chain needs beside its model and its observers.
  [[nodiscard]] double kept_bytes(const Corpus& corpus, Index components,
                                  double search_bytes) const {
    // A run without a real end is one that the user means to stop.
    const Index traced = std::min<Index>(longest_run().sweeps, 100'000);
    // With the 256 draws of the overall shares.
    const auto trace =
        static_cast<double>((traced + 128) * (components + 16) * Index{sizeof(double)});
    const double posterior = Posterior::bytes(corpus, components);
    // The early verdict works on a copy of the posterior, once the search is over.
    const double copy = plan_.cap() && plan_.chains() > 1 ? posterior : 0;
    return posterior + std::max(plan_.searches() ? search_bytes : 0, copy) + (2 * trace);
  }

  [[nodiscard]] bool is_good(const std::vector<Fit>& fits) const {
    if (fits.size() == 1) return false;
    std::vector<Fit> copies = fits;
    if (before_pooling_) before_pooling_(copies, false);
    const PooledFit fit = pool(std::move(copies));
    return SeedVerdict(fit, published_(fit)).is_good();
  }

  /// Chains wait for each other after a slice, which costs most if it is a sweep or two.
  [[nodiscard]] Index next_slice(Index sweeps, double seconds, Index chains) const {
    const double enough = chains > 1 && sweeps < 8 ? 1.5 : 0.15;
    return host().any(seconds >= std::min(enough, checkpoint_.due_in())) ? (sweeps + 1) / 2
                                                                         : 2 * sweeps;
  }

  /// Takes all chains forward in short slices. Between slices they stand at the same sweep, and
  /// that is where the run is shown, saved or stopped.
  [[gnu::noinline]] void drive(const std::string& name, std::vector<Fit>& fits,
                               std::optional<Index> cap, FunctionRef<void()> load,
                               FunctionRef<void(Index)> advance) {
    const Progress& progress = fits.front().progress;
    const auto asked_to_stop = [&] {
      return host().any(host().should_stop && host().should_stop());
    };
    static_cast<void>(longest_run());
    stopped_ = asked_to_stop();
    // An earlier checkpoint goes only now that the inputs and options have proved good.
    const bool first = !std::exchange(begun_, true);
    if (first && !plan_.is_update()) checkpoint_.save();
    load();
    // An update could not start again without its chains.
    if (first && plan_.is_update()) checkpoint_.save();
    advance(progress.sweep);
    for (Index slice = 1; !progress.finished();) {
      const Stopwatch watch;
      advance(progress.sweep + slice);
      slice = next_slice(slice, watch.seconds(), std::ssize(fits));
      if (cap && progress.finished() && progress.sweeps < *cap && !is_good(fits)) {
        for (Fit& fit : fits) fit.progress.set_sweeps(*cap);
      }
      Progress shown = progress;
      if (cap && !progress.finished()) shown.set_sweeps(std::max(*cap, progress.sweeps));
      if (host().on_progress) host().on_progress(name, shown);
      stopped_ = asked_to_stop() || stopped_;
      if (stopped_ || progress.finished() || host().any(checkpoint_.due_in() <= 0))
        checkpoint_.save();
      if (stopped_) break;
    }
    checkpoint_.drop("running/" + name);
  }

  [[gnu::noinline]] void pool_and_judge(std::vector<Fit> fits) {
    const auto fit = result().fit = std::make_shared<const PooledFit>(
        pool(std::move(fits), plan_.is_update() ? std::optional<Index>(0) : std::nullopt));
    convergence_ = assess_convergence(*fit, published_(*fit), result().finished);
    published_ = {};
    report_pooled_fit(*this, convergence_, options_.top_words, interval_, labels_);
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

  JobOptions options_;
  Json values_;
  RunPlan plan_;
  double interval_ = 0.9;
  std::function<std::vector<Published>(const PooledFit&)> published_ = [](const PooledFit&) {
    return std::vector<Published>();
  };
  std::function<void(std::vector<Fit>&, bool)> before_pooling_;
  Stopwatch watch_;
  Checkpoint checkpoint_;
  bool begun_ = options_.resume;
  bool stopped_ = false;
  Json report_ = Json::object();
  WordLabels labels_;
  Convergence convergence_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
