#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/events/event_corpus.hpp>

#include <cmath>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The model of one dyad's number of events:
///
///     level_t = level_(t-1) + N(-walk_sd^2 / 2, walk_sd^2)
///     log rate_t = level_t + N(0, noise_sd^2)
///     events_t ~ Poisson(rate_t x the part of the step that the data cover)
///
/// The drift keeps the expected rate where it is.
struct RatePrior {
  Normal<> first_level = {0, 25};
  Normal<> log_walk_sd = {-2, 1};
  Normal<> log_noise_sd = {-0.7, 0.5};
};

/// What that model sees of one step.
struct StepCount {
  float events = 0;
  float log_covered = 0;
};

/// For a series that this process holds.
inline std::vector<StepCount> step_counts(const EventCorpus& events, Index series) {
  std::vector<StepCount> counts(events.panel().steps());
  for (Index c = events.contexts(series).begin; c < events.contexts(series).end; ++c)
    counts[events.panel().step(c)].events += static_cast<float>(events.corpus.tokens(c).size());
  for (const Index step : {Index{0}, std::ssize(counts) - 1})
    counts[step].log_covered = static_cast<float>(std::log(events.covered(step)));
  return counts;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
