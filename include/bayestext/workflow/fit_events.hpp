#pragma once

#include <bayestext/report/event_pages.hpp>
#include <bayestext/workflow/event_reports.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/option_names.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

class EventFit {
 public:
  EventFit(Events& given, EventFitOptions& options, const Host& host)
      : options_(options),
        values_(values_of(named(given.files, options))),
        job_("events", options.job, values_, files_read(given), host),
        inputs_(options, host),
        events_(read(given)) {
    job_.set_interval(options.interval);
    job_.plan().set_defaults(defaults());
    // Finds a bad number of frames, or too little memory, before any sampling.
    for (const Index frames : options.frames) {
      const CurvePlan plan = curve_plan(frames, job_.plan().chains());
      // The report holds its curves several times over, as JSON and as text.
      const Index points = plan.rows() * plan.steps();
      const Index results =
          (points * Index{sizeof(CurvePoint)}) + std::min<Index>(24 * points, 50'000'000);
      const auto chain_bytes = [&] {
        return SmoothedEvents::bytes(events_.corpus, frames) +
               curve_plan(frames, job_.plan().chains()).bytes(job_.longest_run().draws);
      };
      job_.require_room(events_.corpus, frames, chain_bytes, static_cast<double>(results));
    }
  }

  Result run() {
    report_data(job_, inputs_, events_, values_["step"].front());
    const std::vector<FrameComparison> comparison =
        options_.frames.size() > 1 ? compare() : std::vector<FrameComparison>();
    const Index frames = comparison.empty() ? options_.frames.front() : comparison.front().frames;
    if (const auto& parts = inputs_.past_and_future) {
      job_.once("backtest", backtest_,
                [&] { backtest_ = run_backtest(frames, parts->first, parts->second); });
    }
    // It comes last, so that its state stays in the checkpoint and it can be extended.
    fit_and_report(frames);
    if (!comparison.empty()) report_comparison(job_, comparison);
    if (inputs_.past_and_future) report_backtest(job_, backtest_);
    return job_.finish();
  }

 private:
  [[nodiscard]] InputFiles files_read(const Events& given) const {
    InputFiles files{options_.heldout, options_.scale, options_.disputes, options_.actor_map};
    files.insert(files.end(), given.files.begin(), given.files.end());
    return files;
  }

  EventCorpus read(Events& given) {
    job_.once("inputs", inputs_, [&] { inputs_.read(std::move(given)); });
    return make_event_corpus(inputs_.log, options_.step);
  }

  /// Calls `use(chains)` with `count` chains of the chosen model.
  template <class Use>
  void with_chains(const EventCorpus& events, Index frames, Index count, const Use& use) const {
    EventOptions model = options_.model;
    model.frames = frames;
    const auto use_model = [&](auto* make) {
      auto chains = job_.chains(
          [&](const ChainOptions& chain) { return make(events.corpus, model, chain); }, count);
      use(chains);
    };
    is_smoothed() ? use_model(&make_smoothed_events<>) : use_model(&make_vanilla_events<>);
  }

  [[nodiscard]] bool is_smoothed() const { return options_.kind == EventModel::smoothed; }

  /// Frames have many modes of about equal worth, so many short chains beat one long one.
  [[nodiscard]] RunDefaults defaults() const {
    if (options_.job.sweeps || events_.corpus.all_tokens() > 100'000)
      return {.chains = 4, .work = 6400, .shortest = 1000, .longest = 4000};
    Index chains = 16;
    for (const Index frames : options_.frames) {
      // Each chain needs room for 16 draws of the curves.
      if (!options_.job.chains)
        chains = std::clamp<Index>(curve_plan(frames, 1).draws() / 64 * 4, 4, chains);
    }
    return {.chains = chains, .work = 14'400, .shortest = 900, .longest = 10'000};
  }

  [[nodiscard]] CurvePlan curve_plan(Index frames, Index chains) const {
    CurveOptions curves{scale_, inputs_.dyads(events_), options_.forecast,
                        options_.curve_megabytes};
    // Chains that nobody asked for share the draws, so that as many dyads get curves.
    if (!options_.job.chains) curves.usual_draws /= chains;
    return {events_, frames, chains, curves};
  }

  void fit_and_report(Index frames) {
    events_.corpus = SmoothedEvents::placed(events_.corpus, frames);
    const Index count = job_.plan().chains();
    std::vector curves(count, CurveDraws(curve_plan(frames, count)));
    std::vector<NewEvents> heldout;
    std::vector<Impurity> impurity;
    std::vector<ConflictDraws> conflict;
    if (inputs_.heldout) heldout.resize(count, NewEvents(events_, *inputs_.heldout));
    if (scale_) impurity.resize(count, Impurity(*scale_));
    if (cases_) conflict.resize(count, ConflictDraws(*cases_, is_smoothed()));
    job_.judge_too([&](const PooledFit& fit) { return published_curves(curves, fit); });
    with_chains(events_, frames, count,
                [&](auto& chains) { job_.run(chains, curves, heldout, impurity, conflict); });

    const auto fit = job_.result().fit;
    job_.add_table("contexts.tsv", [fit, events = events_](const io::TableTarget& to) {
      io::write_contexts(to, events, fit->posterior());
    });
    const auto summaries = std::make_shared<const std::vector<Curve>>(
        summarise_curves(curves, *fit, {options_.interval, job_.threads()}));
    report_curves(job_, events_, summaries, curves, options_.interval);
    job_.report()["events"] = DyadPages(events_, fit->posterior(), *summaries, inputs_.disputes)
                                  .json(inputs_.dyads(events_), options_.forecast);
    if (inputs_.heldout) report_heldout(job_, *inputs_.heldout, merged(heldout));
    if (scale_)
      report_impurity(job_, merged(impurity), impurity_baselines(*scale_, events_.corpus, frames));
    if (cases_) report_conflict(job_, events_, conflict);
  }

  /// On the held-out file, or else on every tenth event.
  std::vector<FrameComparison> compare() {
    const auto [log, heldout] =
        inputs_.heldout ? std::pair(inputs_.log, *inputs_.heldout) : hold_out_tenth(inputs_.log);
    if (heldout.events.empty())
      fail(
          "comparing numbers of frames has no event to score; expected a --heldout file, or 10 "
          "events or more");
    const EventCorpus training = make_event_corpus(log, options_.step);
    // The checkpoint refers to its entries, which must not move.
    compared_.reserve(options_.frames.size());
    for (const Index frames : std::set(options_.frames.begin(), options_.frames.end())) {
      NewEvents& result = compared_.emplace_back(frames, NewEvents(training, heldout)).second;
      const std::string name = concat(frames, "_frames");
      job_.once(name, result, [&] {
        std::vector scores(job_.plan().chains(), result);
        with_chains(training, frames, std::ssize(scores), [&](auto& chains) {
          job_.side_run(name, chains, job_.plan().run_options(), scores);
        });
        result = merged(scores);
      });
    }
    return compare_frames(compared_);
  }

  Backtest run_backtest(Index frames, const EventLog& past, const EventLog& future) {
    EventCorpus training = make_event_corpus(past, options_.step);
    training.corpus = SmoothedEvents::placed(training.corpus, frames);
    // For the same work, several short chains forecast better than one long one: they span modes.
    std::vector<FinalStates> states(std::max<Index>(options_.job.chains.value_or(4), 4));
    const Index sweeps = std::max<Index>(
        job_.plan().run_options().sweeps * job_.plan().chains() / std::ssize(states), 1);
    std::vector<Fit> fits;
    with_chains(training, frames, std::ssize(states), [&](auto& chains) {
      fits = job_.side_run("backtest", chains,
                           {.sweeps = sweeps, .start = job_.plan().run_options().start}, states);
    });
    return backtest(training, fits, states, future, options_.job.seed, job_.threads());
  }

  EventFitOptions options_;
  OptionValues values_;
  Job job_;
  EventInputs inputs_;
  EventCorpus events_;
  std::vector<std::pair<Index, NewEvents>> compared_;
  Backtest backtest_;
  std::optional<WordScale> scale_ = inputs_.scale(events_);
  std::optional<ConflictCases> cases_ = inputs_.conflict_cases(events_);
};

}  // namespace detail

BAYESTEXT_API Result events(Events events, EventFitOptions options, const Host& host) try {
  const EventOptions& model = options.model;
  const EventOptions usual;
  const bool steered = model.tau2_start != usual.tau2_start ||
                       model.tau2_prior.value != usual.tau2_prior.value ||
                       model.tau2_prior.strength != usual.tau2_prior.strength;
  if (options.kind == EventModel::vanilla && (model.tau2 || steered))
    fail("tau2 came with the vanilla model; expected --model smoothed");
  if (model.tau2 && steered)
    throw UsageError("--tau2 came with its start or prior; expected those only for a learned one");
  if (!options.disputes && (options.disputes_since || options.disputes_until))
    throw UsageError("the disputes' period came alone; expected --disputes");
  require_prior("--tau2-prior", model.tau2_prior.value);
  require_between("--interval", options.interval, 0.01, 0.999);
  if (options.frames.empty()) options.frames = {model.frames};
  return detail::EventFit(events, options, host).run();
} catch (const Stopped&) {
  return {.finished = false};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
