#pragma once

#include <bayestext/events/new_events.hpp>
#include <bayestext/run/chains.hpp>
#include <bayestext/workflow/event_inputs.hpp>
#include <bayestext/workflow/option_names.hpp>
#include <bayestext/workflow/saved_fit.hpp>

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// `Model` is `SmoothedEvents` or `VanillaEvents`.
template <class Model>
Model make_event_chain(const EventCorpus& events, EventOptions options, Index frames,
                       const ChainOptions& chain) {
  options.frames = frames;
  if constexpr (std::same_as<Model, SmoothedEvents>) {
    return make_smoothed_events(events.corpus, options, chain);
  } else {
    return make_vanilla_events(events.corpus, options, chain);
  }
}

/// A finished fit of events, from its checkpoint.
class SavedEvents {
 public:
  /// `changed` are as for `SavedFit::set`.
  SavedEvents(SavedFit& saved, const OptionValues& changed)
      : options(options_of(saved, changed, files)),
        inputs(options, {}),
        events(loaded_corpus(saved)),
        fits(saved.fits(events.corpus, "frame")),
        ranking(bayestext::detail::best_first(fits, saved.leader())),
        frames(saved.components()),
        saved_(&saved) {
    draws.assign(fits.size(), EventDraws(events.corpus, limits::sweeps, inputs.scale(events)));
    inputs.has_curve_draws ? draw_anew() : saved.load("running/fit/observers_4", std::span(draws));
  }

  std::vector<std::string> files;
  EventFitOptions options;
  EventInputs inputs;
  EventCorpus events;
  std::vector<Fit> fits;
  std::vector<EventDraws> draws;
  /// The chains, from the best.
  std::vector<Index> ranking;
  Index frames;

  /// The posterior predictive probabilities of `log`'s events.
  [[nodiscard]] NewEvents scores(const EventLog& log) const {
    std::vector each(fits.size(), NewEvents(events, log));
    parallel_for(std::ssize(each), threads(),
                 [&](Index i) { each[i].add(draws[i], fits[i].posterior, key().child(i), 1); });
    return merged(each);
  }

  [[nodiscard]] EventNews news(const EventLog& log, const NewEvents& scored) const {
    HeldOutScore score = scored.score();
    score += scored.score(NewEvents::Kind::new_context);
    return {std::ssize(log.events), log.dropped, score,
            find_surprises(events, inputs.log, draws, fits, log, key().child(-1), threads())};
  }

  /// Gives `fresh` these inputs with the events of `more` files, and frees the draws.
  void add_to(EventInputs& fresh, const std::vector<std::string>& more) {
    saved_->load("inputs", fresh);
    EventLog log = filter_events(fresh.read_more(more, fresh.reading),
                                 {.since = options.filter.since, .until = options.filter.until});
    add_remark(fresh.reading.divided().remarks,
               "New events that are just like earlier ones, and are kept as late reports",
               drop_repeats(log, inputs.log));
    if (log.events.empty()) {
      const auto reason = [](const auto& own) {
        return concat("; ", own.second, " dropped: ", own.first);
      };
      fail(joined(more), ": has no new events", joined(log.dropped, "", reason),
           "; expected at least one");
    }
    fresh.add(log);
    fresh.reading.finish();
    fresh.news = news(log, scores(log));
    draws.clear();
    fits.clear();
  }

  /// As it ended.
  template <class Model>
  [[nodiscard]] Model chain(Index number) const {
    auto own =
        make_event_chain<Model>(events, options.model, frames, {.threads = options.job.threads});
    saved_->load(SavedFit::chain_name(number), own);
    return own;
  }

 private:
  static EventFitOptions options_of(SavedFit& saved, const OptionValues& changed,
                                    std::vector<std::string>& files) {
    if (saved.command() != "events")
      fail(saved.folder(), ": holds a fit of ", saved.command(), "; expected one of events");
    EventFitOptions loaded;
    saved.set(detail::named(files, loaded), changed);
    return loaded;
  }

  EventCorpus loaded_corpus(SavedFit& saved) {
    saved.load("inputs", inputs);
    return make_event_corpus(inputs.log, options.step);
  }

  [[nodiscard]] Index threads() const { return threads_or_all(options.job.threads); }
  [[nodiscard]] StreamKey key() const { return StreamKey(options.job.seed).child(-2); }

  /// An earlier format has none, so its chains go on for a while.
  void draw_anew() {
    for (Index i = 0; i < std::ssize(draws); ++i) {
      const auto add = [&](auto model) {
        for (Index sweep = 1; sweep <= 4 * std::max<Index>(16, 64 / std::ssize(draws)); ++sweep) {
          model.sweep();
          if (sweep % 4 == 0) draws[i].add(model, sweep);
        }
      };
      options.kind == EventModel::smoothed ? add(chain<SmoothedEvents>(i))
                                           : add(chain<VanillaEvents>(i));
    }
  }

  SavedFit* saved_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
