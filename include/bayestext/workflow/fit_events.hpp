#pragma once

#include <bayestext/events/dyad_curves.hpp>
#include <bayestext/report/event_pages.hpp>
#include <bayestext/workflow/event_reports.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/option_names.hpp>
#include <bayestext/workflow/saved_events.hpp>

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
      : EventFit(given.files, options, files_read(given, options), host,
                 [&](EventInputs& inputs) { inputs.read(std::move(given)); }) {
    require_room();
  }

  /// Goes on from an `earlier` fit, with the events of more `files`.
  EventFit(SavedEvents& earlier, const std::vector<std::string>& files, const UpdateOptions& update,
           const Host& host)
      : EventFit(earlier.files, earlier.options, {files.begin(), files.end()}, host,
                 [&](EventInputs& inputs) { earlier.add_to(inputs, files); }) {
    earlier_ = &earlier;
    const double kept = static_cast<double>(earlier.events.corpus.tokens()) /
                        static_cast<double>(events_.corpus.tokens());
    job_.plan().follow_earlier_fit(std::ssize(earlier.ranking), 1 - kept, update.sweeps);
    require_room();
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
    if (inputs_.past_and_future) {
      report_backtest(job_, backtest_);
      report_backtest(job_, backtest_rates(events_, options_.backtest.value_or(1)));
    }
    if (const auto& news = inputs_.news) report_news(job_, *news, job_.labels());
    return job_.finish();
  }

 private:
  EventFit(std::vector<std::string>& files, EventFitOptions& options, const InputFiles& read_now,
           const Host& host, FunctionRef<void(EventInputs&)> read)
      : options_(options),
        values_(values_of(named(files, options))),
        job_("events", options.job, values_, read_now, host),
        inputs_(options, host),
        events_(corpus_from(read)) {
    job_.set_interval(options.interval);
    job_.plan().set_defaults(defaults());
  }

  static InputFiles files_read(const Events& given, const EventFitOptions& options) {
    InputFiles files{options.heldout, options.scale, options.disputes, options.actor_map};
    files.insert(files.end(), given.files.begin(), given.files.end());
    return files;
  }

  EventCorpus corpus_from(FunctionRef<void(EventInputs&)> read) {
    job_.once("inputs", inputs_, [&] { read(inputs_); });
    return make_event_corpus(inputs_.log, options_.step);
  }

  /// Calls `use(chains)` with `count` chains of the chosen model.
  template <class Use>
  void with_chains(const EventCorpus& events, Index frames, Index count, const Use& use) const {
    const auto use_model = [&](auto* make) {
      auto chains = job_.chains(
          [&](const ChainOptions& chain) { return make(events, options_.model, frames, chain); },
          count);
      use(chains);
    };
    is_smoothed() ? use_model(&make_event_chain<SmoothedEvents>)
                  : use_model(&make_event_chain<VanillaEvents>);
  }

  /// Finds a bad number of frames, or too little memory, before any sampling.
  void require_room() {
    for (const Index frames : options_.frames) {
      const Index steps = events_.panel().steps() + options_.forecast;
      Index points = 0;
      for (const WantedCurves& own : wanted_curves(frames))
        points +=
            steps * ((own.score ? 2 : 0) + (own.rate ? 4 : 0) + (own.frames ? 2 * frames : 0));
      const auto draws = [&] {
        return static_cast<double>(std::min(draws_per_chain(frames), job_.longest_run().draws));
      };
      const double all_draws = draws() * static_cast<double>(job_.plan().chains());
      // The report holds its curves several times over, and a dyad's curves are drawn in batches.
      const double results =
          static_cast<double>((points * Index{sizeof(CurvePoint)}) +
                              std::min<Index>(24 * points, 25'000'000)) +
          std::min(static_cast<double>(8 * steps * (frames + 2)) * all_draws, 64e6) +
          (static_cast<double>(steps * job_.threads()) * (2048 + (16 * all_draws)));
      const auto chain_bytes = [&] {
        return SmoothedEvents::bytes(events_.corpus, frames) +
               (draws() * EventDraws::bytes(events_.corpus, frames) /
                static_cast<double>(events_.corpus.parts()));
      };
      job_.require_room(events_.corpus, frames, chain_bytes, results);
    }
  }

  [[nodiscard]] bool is_smoothed() const { return options_.kind == EventModel::smoothed; }

  /// Frames have many modes of about equal worth, so many short chains beat one long one.
  [[nodiscard]] RunDefaults defaults() const {
    if (options_.job.sweeps || events_.corpus.all_tokens() > 100'000)
      return {.chains = 4, .work = 6400, .shortest = 1000, .longest = 4000};
    Index chains = 16;
    for (const Index frames : options_.frames) {
      // Each chain needs room for 16 draws of the curves.
      chains = std::clamp<Index>(draws_within(most_curve_megabytes, frames) / 64 * 4, 4, chains);
    }
    return {.chains = chains, .work = 14'400, .shortest = 900, .longest = 10'000};
  }

  /// For all chains together, unless the options give other `megabytes`.
  [[nodiscard]] Index draws_within(double megabytes, Index frames) const {
    const double bytes = 1e6 * require_positive("the memory for curves",
                                                options_.curve_megabytes.value_or(megabytes));
    return static_cast<Index>(std::min(
        bytes /
            EventDraws::bytes(events_.corpus, require_components("the number of frames", frames)),
        1e9));
  }

  [[nodiscard]] Index draws_per_chain(Index frames) const {
    const Index chains = job_.plan().chains();
    const Index all =
        draws_within(std::clamp(static_cast<double>(events_.corpus.all_tokens()) / 1000, 4.0,
                                most_curve_megabytes),
                     frames);
    return std::max<Index>(std::clamp<Index>(all, 64, 1024) / chains, 16);
  }

  [[nodiscard]] std::vector<WantedCurves> wanted_curves(Index frames) const {
    return choose_curves(
        events_, {require_components("the number of frames", frames), scale_.has_value(), dyads_,
                  options_.forecast, options_.curve_rows});
  }

  /// What a checkpoint of format 5 or before holds.
  [[nodiscard]] std::vector<CurveDraws> earlier_curve_draws(Index frames, Index chains) const {
    if (!inputs_.has_curve_draws) return {};
    CurveOptions curves{scale_, dyads_, options_.forecast, options_.curve_megabytes.value_or(1024)};
    if (!options_.job.chains) curves.usual_draws /= chains;
    std::vector all(chains, CurveDraws({events_, frames, chains, curves}));
    return all;
  }

  /// The earlier fit's best chain comes first.
  template <class Model>
  void continue_chains(Chains<Model>& chains, const SavedEvents& earlier) const {
    for (Index i = 0; const Index chain : earlier.ranking) {
      continue_events(chains.models[i++], events_, earlier.chain<Model>(chain), earlier.events);
    }
  }

  void fit_and_report(Index frames) {
    events_.corpus = SmoothedEvents::placed(events_.corpus, frames);
    const Index count = job_.plan().chains();
    const std::vector<WantedCurves> wanted = wanted_curves(frames);
    std::vector<CurveDraws> curves = earlier_curve_draws(frames, count);
    std::vector draws(curves.empty() ? count : 0,
                      EventDraws(events_.corpus, draws_per_chain(frames), scale_));
    std::vector<NewEvents> heldout;
    std::vector<Impurity> impurity;
    std::vector<ConflictDraws> conflict;
    if (inputs_.heldout) heldout.resize(count, NewEvents(events_, *inputs_.heldout));
    if (scale_) impurity.resize(count, Impurity(*scale_));
    if (cases_) conflict.resize(count, ConflictDraws(*cases_, is_smoothed()));
    job_.judge_too([&](const PooledFit& fit) {
      return draws.empty() ? published_curves(curves, fit)
                           : published_curves(events_, draws, fit, wanted, job_.threads());
    });
    with_chains(events_, frames, count, [&](auto& chains) {
      if (earlier_ != nullptr) continue_chains(chains, *earlier_);
      job_.run(chains, curves, heldout, impurity, conflict, draws);
    });

    const auto fit = job_.result().fit;
    job_.add_table("contexts.tsv", [fit, events = events_](const io::TableTarget& to) {
      io::write_contexts(to, events, fit->posterior());
    });
    const auto summaries = std::make_shared<const std::vector<Curve>>(
        draws.empty() ? summarise_curves(curves, *fit, {options_.interval, job_.threads()})
                      : make_curves(events_, draws, *fit, wanted,
                                    {options_.forecast, options_.interval, options_.job.seed,
                                     job_.threads()}));
    report_curves(job_, events_, summaries, scale_ ? &*scale_ : nullptr,
                  draws.empty() ? curves.front().draws() : draws.front().draws(),
                  options_.interval);
    if (!draws.empty()) report_choice(job_, events_, wanted);
    job_.report()["events"] = DyadPages(events_, fit->posterior(), *summaries, inputs_.disputes)
                                  .json(dyads_, options_.forecast);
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

  static constexpr double most_curve_megabytes = 120;

  EventFitOptions options_;
  OptionValues values_;
  Job job_;
  EventInputs inputs_;
  EventCorpus events_;
  std::vector<std::pair<Index, NewEvents>> compared_;
  Backtest backtest_;
  const SavedEvents* earlier_ = nullptr;
  std::vector<Dyad> dyads_ = EventInputs::dyads(events_, options_.dyads);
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
