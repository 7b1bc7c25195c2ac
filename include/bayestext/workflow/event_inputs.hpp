#pragma once

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/events/backtest.hpp>
#include <bayestext/events/conflict.hpp>
#include <bayestext/events/more_events.hpp>
#include <bayestext/events/stray_dates.hpp>
#include <bayestext/events/surprises.hpp>
#include <bayestext/io/read_annotations.hpp>
#include <bayestext/text/spelling.hpp>
#include <bayestext/workflow/options.hpp>
#include <bayestext/workflow/reading.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// What a fit makes of events that it has not seen.
struct EventNews {
  Index events = 0;
  DroppedRows dropped = {};
  /// Of those whose word and dyad it knows.
  HeldOutScore score = {};
  std::vector<DyadSurprise> surprises = {};

  void state(State& state) {
    state("events", events);
    state("dropped", dropped);
    state("log_likelihood", score.log_likelihood);
    state("scored", score.tokens);
    state("surprises", surprises);
  }
};

/// All that a fit of events reads, so that a bad file is found before any sampling.
class EventInputs {
 public:
  EventInputs(const EventFitOptions& options, const Host& host)
      : reading(options.file.read.encoding, host), options_(options) {
    options_.file.fold = text::fold;
    options_.file.step = options.step;
    options_.file.drop_repeated_ids =
        options.file.drop_repeated_ids || options.filter.drop_duplicates;
  }

  void read(Events given) {
    if (const auto& path = options_.scale)
      whole_scale_ = io::read_scale(reading.whole(*path), &scale_labels_);
    EventFilter filter = options_.filter;
    const EventFilter common{.min_dyad_events = std::exchange(filter.min_dyad_events, 1),
                             .min_word_count = std::exchange(filter.min_word_count, 1)};
    if (const auto& path = options_.actor_map)
      filter.actors.merge(io::read_actor_map(reading.whole(*path)));
    actors_ = filter.actors;
    if (const auto& path = options_.disputes) {
      disputes = io::read_disputes(reading.whole(*path), options_.file.date_format, filter.actors);
      if (disputes.empty()) fail(*path, ": has no disputes; expected at least one");
    }
    if (const auto& path = options_.heldout) {
      // They may lie outside the training period, and are never too rare to score.
      Reading whole(reading.encoding());
      heldout =
          filter_events(whole.events({*path}, options_.file),
                        {filter.actors, {}, {}, filter.drop_self_dyads, filter.drop_duplicates});
      reading.add(*path, whole);
    }
    log = filter_events(given.log ? reading.joined(std::move(*given.log))
                                  : reading.events(given.files, options_.file),
                        filter);
    if (const auto& steps = options_.backtest) {
      // What is rare must be judged by the past alone.
      auto [past, future] = hold_out_last_steps(log, options_.step, *steps);
      past_and_future = {filter_events(std::move(past), common), std::move(future)};
    }
    log = filter_events(std::move(log), common);
    require_no_stray_dates(log, options_.step, filter);
    if (const auto& path = options_.scale) match_codes(*path);
    reading.finish();
  }

  /// Reads more events as the first were read, and spells their actors and codes alike.
  [[nodiscard]] EventLog read_more(const std::vector<std::string>& files, Reading& from) {
    if (options_.actor_map && actors_.empty())
      actors_ = io::read_actor_map(from.whole(*options_.actor_map));
    EventLog more = filter_events(from.events(files, options_.file), {actors_});
    io::NameCounts names;
    for (Index a = 0; a < log.actors.size(); ++a) names.add(log.actors[a], 2);
    for (Index a = 0; a < more.actors.size(); ++a) names.add(more.actors[a]);
    const EventFilter& rules = options_.filter;
    more = filter_events(
        std::move(more),
        {names.usual_spellings(text::fold), {}, {}, rules.drop_self_dyads, rules.drop_duplicates});
    bayestext::match_codes(more, log);
    return more;
  }

  /// Takes in what `read_more` gave.
  void add(const EventLog& more) {
    append_events(log, more);
    const EventFilter& filter = options_.filter;
    // The period has been applied to the new events, and the fit's own all stay.
    log = filter_events(std::move(log), {.drop_duplicates = filter.drop_duplicates,
                                         .min_dyad_events = filter.min_dyad_events,
                                         .min_word_count = filter.min_word_count});
    require_no_stray_dates(log, options_.step, filter);
    if (const auto& path = options_.scale) {
      // An earlier format saved only the scores that it used.
      if (has_curve_draws && std::filesystem::is_regular_file(*path) && !path->starts_with("/dev/"))
        whole_scale_ = io::read_scale(reading.whole(*path), &scale_labels_);
      match_codes(*path);
    }
    heldout.reset();
    past_and_future.reset();
    has_curve_draws = false;
  }

  Reading reading;
  EventLog log;
  std::optional<EventLog> heldout;
  std::optional<std::pair<EventLog, EventLog>> past_and_future;
  std::vector<Dispute> disputes;
  /// Of an update.
  std::optional<EventNews> news;
  /// Up to format 5, a run kept the draws of some curves in place of `EventDraws`.
  bool has_curve_draws = false;

  void state(State& state) {
    if (state.loading()) log = past_and_future.emplace().first = reading.empty_log();
    state("log", log);
    state("heldout", heldout);
    state("past_and_future", past_and_future);
    state("disputes", disputes);
    state("scores", scores_);
    reading.state(state);
    if (state.format() < 6) {
      whole_scale_ = scores_;
      has_curve_draws = true;
      return;
    }
    state("whole_scale", whole_scale_);
    state("scale_labels", scale_labels_);
    state("actors", actors_);
    state("news", news);
    state("has_curve_draws", has_curve_draws);
  }

  /// The scheme whose built-in names apply. The formats of CAMEO's coders need no guess.
  [[nodiscard]] CodeNames scheme(const EventCorpus& events) const {
    if (options_.code_names != CodeNames::automatic) return options_.code_names;
    const io::EventFormat format = options_.file.format;
    return format == io::EventFormat::icews || format == io::EventFormat::gdelt
               ? CodeNames::cameo
               : scheme_of_codes(events.corpus);
  }

  /// The scale's come first, then the input's own, and then the built-in ones.
  [[nodiscard]] WordLabels labels(const EventCorpus& events) const {
    // All of the scale's codes together show whether it has lost zeros.
    WordLabels all = scale_labels_;
    for (const auto& [word, score] : whole_scale_) all.try_emplace(word);
    all = match_scale(all, log.words);
    std::erase_if(all, [](const auto& entry) { return entry.second.empty(); });
    all.insert(log.labels.begin(), log.labels.end());
    all.merge(code_names(scheme(events)));
    return all;
  }

  [[nodiscard]] std::optional<WordScale> scale(const EventCorpus& events) const {
    const auto& path = options_.scale;
    if (!path) return std::nullopt;
    WordScale scale(scores_, events.corpus.vocabulary(), false);
    if (const double lowest = scale.entries().front().score;
        lowest == scale.entries().back().score) {
      fail(*path, ": gives the events' words no score but ", lowest, "; expected two or more");
    }
    return scale;
  }

  [[nodiscard]] std::optional<ConflictCases> conflict_cases(const EventCorpus& events) const {
    if (disputes.empty()) return std::nullopt;
    return ConflictCases(
        events, disputes,
        options_.disputes_since.value_or(std::ranges::min(disputes, {}, &Dispute::start).start),
        options_.disputes_until.value_or(std::ranges::max(disputes, {}, &Dispute::end).end));
  }

  /// Each of the `names` is SOURCE:TARGET.
  static std::vector<Dyad> dyads(const EventCorpus& events, const std::vector<std::string>& names) {
    std::vector<Dyad> dyads;
    for (const std::string& text : names) {
      std::optional<Dyad> dyad;
      // An actor's name may hold a colon too.
      for (auto colon = text.find(':'); colon != std::string::npos && !(dyad && events.find(*dyad));
           colon = text.find(':', colon + 1)) {
        dyad = {text.substr(0, colon), text.substr(colon + 1)};
      }
      if (!dyad) fail("--dyad is ", io::shown(text), "; expected SOURCE:TARGET");
      dyads.push_back(events.dyads[events.series_of(*dyad)]);
    }
    return dyads;
  }

 private:
  /// Takes the events' own spelling of each code, so that a checkpoint holds the scores as used.
  void match_codes(const std::string& path) {
    try {
      const Scale matched = match_scale(whole_scale_, log.words);
      const auto respelled = std::ranges::count_if(matched, [&](const auto& entry) {
        const auto given = whole_scale_.find(entry.first);
        return given == whole_scale_.end() || given->second != entry.second;
      });
      add_remark(reading.whole(path).options.remarks,
                 "Codes matched to the scale by value, as one side has lost zeros", respelled);
      scores_ = matched.empty() ? whole_scale_ : matched;
    } catch (const Error& error) {
      fail(path, ": ", error.what());
    }
  }

  EventFitOptions options_;
  Scale whole_scale_;
  Scale scores_;
  WordLabels scale_labels_;
  ActorMap actors_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
