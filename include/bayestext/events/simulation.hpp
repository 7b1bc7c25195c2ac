#pragma once

// Synthetic events whose truth is known.

#include <bayestext/corpus/blank.hpp>
#include <bayestext/events/event_corpus.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/models/events.hpp>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The same dyads and steps with another vocabulary, for a model's `simulate` to fill.
inline EventCorpus blank_events(EventCorpus events, Index words) {
  Corpus::Data data{detail::placeholder_words(words), std::vector<WordId>(events.corpus.tokens())};
  for (Index c = 0; c < events.corpus.contexts(); ++c) {
    data.starts.push_back(events.corpus.tokens(c).end);
  }
  data.panel = events.panel();
  events.corpus = Corpus(std::move(data));
  return events;
}

struct BlankEventOptions {
  Index dyads = 20;
  Index weeks = 200;
  /// For each dyad, on average. Counts are overdispersed, so that some weeks are empty.
  double events_per_week = 8;
  Index words = 300;
};

/// Weekly events from 2000-01-03 between the actors A0, A1, ... and B0, B1, ...
inline EventCorpus blank_events(const BlankEventOptions& options, Rng& rng) {
  require_between("the number of weeks", options.weeks, 1, 10'000);
  require_between("the number of dyads", options.dyads, 1, limits::contexts / options.weeks);
  require_between(
      "the number of events per week", options.events_per_week, 1e-6,
      static_cast<double>(limits::tokens) / static_cast<double>(options.dyads * options.weeks));
  EventLog log;
  for (Index d = 0; d < options.dyads; ++d) {
    const std::string source = detail::numbered_name('A', d, options.dyads);
    const std::string target = detail::numbered_name('B', d, options.dyads);
    for (Index week = 0; week < options.weeks; ++week) {
      // Geometric, as a Poisson count is if its rate is exponential.
      for (Index n = std::lround(
               std::floor(-draw_log_uniform(rng) / std::log1p(1 / options.events_per_week)));
           n > 0; --n) {
        log.add(make_date(2000, 1, 3) + std::chrono::weeks(week), source, target, "");
      }
    }
  }
  return blank_events(make_event_corpus(std::move(log)), options.words);
}

/// Hyperparameters that give data like real weekly events. The model's own diffuse priors would
/// give each dyad a single frame.
struct PlantedEventOptions {
  Index frames = 5;
  double tau2 = 0.01;
  double sigma2 = 0.5;
  double beta_per_word = 0.05;
  /// Of each dyad's beta at the first step. Alpha is 0.
  double first_variance = 1;
};

inline DirichletWords planted_words(const PlantedEventOptions& options) {
  return DirichletWords({.beta_per_word = {options.beta_per_word}});
}

inline GlobalMeanOptions planted_alpha(const PlantedEventOptions& options) {
  return {.alpha = std::vector<double>(require_components("the number of frames", options.frames))};
}

/// A model with those hyperparameters, ready to `simulate`.
inline SmoothedEvents plant_smoothed_events(const Corpus& blank,
                                            const PlantedEventOptions& options) {
  const RandomWalk walk({.tau2 = options.tau2,
                         .first_variance = options.first_variance,
                         .global = planted_alpha(options)});
  return {blank, LogisticNormal({.components = options.frames, .sigma2 = options.sigma2}, walk),
          planted_words(options)};
}

inline VanillaEvents plant_vanilla_events(const Corpus& blank, const PlantedEventOptions& options) {
  const GlobalMean mean(planted_alpha(options));
  return {blank, LogisticNormal({.components = options.frames, .sigma2 = options.sigma2}, mean),
          planted_words(options)};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
