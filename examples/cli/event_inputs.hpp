#pragma once

#include "commands.hpp"

#include <bayestext/analysis/backtest.hpp>
#include <bayestext/io/read_annotations.hpp>
#include <bayestext/io/read_events.hpp>
#include <bayestext/text/icu.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::cli {

/// All that `bayestext events` reads, so that a bad file is found before any sampling.
class EventInputs {
 public:
  explicit EventInputs(const EventSettings& settings) : settings_(&settings) {}

  void read() {
    const EventSettings& settings = *settings_;
    if (const auto& path = settings.scale) scores_ = io::read_scale(*path);
    if (const auto& path = settings.disputes) {
      disputes = io::read_disputes(*path, settings.date_format);
      if (disputes.empty()) fail(*path, ": has no disputes; expected at least one");
    }
    EventFilter filter{
        .actors = settings.actor_map ? io::read_actor_map(*settings.actor_map) : ActorMap(),
        .drop_self_dyads = settings.drop_self_dyads,
        .drop_duplicates = settings.drop_duplicates};
    // Held-out events may lie outside the training period, and are never too rare to score.
    if (const auto& path = settings.fit.heldout)
      heldout = filter_events(read_log({*path}, Team()), filter);
    filter.since = date_option("--since", settings.since);
    filter.until = date_option("--until", settings.until);
    log = filter_events(read_log(settings.files, settings.fit.output.team), filter);
    const EventFilter common{.min_dyad_events = settings.min_dyad_events,
                             .min_word_count = settings.min_word_count};
    if (const auto& steps = settings.backtest) {
      // What is rare must be judged by the past alone.
      auto [past, future] = hold_out_last_steps(log, step(), *steps);
      past_and_future = {filter_events(std::move(past), common), std::move(future)};
    }
    log = filter_events(std::move(log), common);
  }

  EventLog log;
  std::optional<EventLog> heldout;
  std::optional<std::pair<EventLog, EventLog>> past_and_future;
  std::vector<Dispute> disputes;

  void state(State& state) {
    if (state.loading()) log.team = past_and_future.emplace().first.team = state.team();
    state("log", log);
    state("heldout", heldout);
    state("past_and_future", past_and_future);
    state("disputes", disputes);
    state("scores", scores_);
  }

  [[nodiscard]] TimeStep step() const {
    using enum TimeStep;
    return std::map<std::string, TimeStep>{
        {"day", day}, {"week", week}, {"month", month}, {"year", year}}
        .at(settings_->step);
  }

  [[nodiscard]] std::optional<WordScale> scale(const EventCorpus& events) const {
    const auto& path = settings_->scale;
    if (!path) return std::nullopt;
    WordScale scale(scores_, events.corpus.vocabulary());
    if (const double lowest = scale.entries().front().score;
        lowest == scale.entries().back().score) {
      fail(*path, ": gives the events' words no score but ", lowest, "; expected two or more");
    }
    return scale;
  }

  [[nodiscard]] std::optional<ConflictCases> conflict_cases(const EventCorpus& events) const {
    if (disputes.empty()) return std::nullopt;
    const auto since = date_option("--disputes-since", settings_->disputes_since);
    const auto until = date_option("--disputes-until", settings_->disputes_until);
    return ConflictCases(events, disputes,
                         since.value_or(std::ranges::min(disputes, {}, &Dispute::start).start),
                         until.value_or(std::ranges::max(disputes, {}, &Dispute::end).end));
  }

  [[nodiscard]] std::vector<Dyad> dyads(const EventCorpus& events) const {
    std::vector<Dyad> dyads;
    for (const std::string& text : settings_->dyads) {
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
  static std::optional<Date> date_option(const char* name, const std::optional<std::string>& text) {
    if (!text) return std::nullopt;
    const auto date = io::parse_date(*text);
    if (!date) fail(name, " is ", io::shown(*text), "; expected ", io::DateColumns::expected());
    return date;
  }

  [[nodiscard]] EventLog read_log(const std::vector<std::string>& files, const Team& team) const {
    const EventSettings& settings = *settings_;
    using enum io::EventFormat;
    const std::map<std::string, io::EventFormat> formats{
        {"table", table}, {"acl", acl}, {"icews", icews}, {"gdelt", gdelt}, {"keds", keds}};
    return io::read_events({files.begin(), files.end()}, {.format = formats.at(settings.fit.format),
                                                          .date_column = settings.date_column,
                                                          .source_column = settings.source_column,
                                                          .target_column = settings.target_column,
                                                          .word_column = settings.word_column,
                                                          .header = settings.fit.header,
                                                          .date_format = settings.date_format,
                                                          .actor_letters = settings.actor_letters,
                                                          .skip_bad_rows = settings.skip_bad_rows,
                                                          .fold = text::fold,
                                                          .team = team});
  }

  const EventSettings* settings_;
  Scale scores_;
};

}  // namespace bayestext::cli
