#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/events/event_draws.hpp>
#include <bayestext/events/rate_filter.hpp>
#include <bayestext/math/ranking.hpp>
#include <bayestext/run/fit.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How a dyad's new events differ from what a fit expects. Both surprises are in standard
/// deviations.
struct DyadSurprise {
  Dyad dyad;
  /// In the time after the fit's last day. A dyad that the fit lacks counts as one that never had
  /// an event.
  Index events = 0;
  double expected_events = 0;
  double volume = 0;
  /// How much less probable its words are than forecast ones would be. NaN if none can be scored.
  double mix = NAN;
  /// The word that most exceeds its forecast.
  std::string word = {};

  [[nodiscard]] double size() const { return std::fmax(std::abs(volume), mix); }

  void state(State& state) {
    state("source", dyad.source);
    state("target", dyad.target);
    state("events", events);
    state("expected_events", expected_events);
    state("volume", volume);
    state("mix", mix);
    state("word", word);
  }
};

namespace detail {

/// One dyad's new events whose word and step a fit can score.
struct NewWords {
  std::vector<WordId> words;
  /// How many fall in each step.
  std::map<Index, double> steps;
};

/// For each draw of one chain, a column of the frames' shares in all of a dyad's new events.
inline Eigen::MatrixXf forecast_shares(const EventDraws& kept, Index frames, Index series,
                                       const NewWords& news, Rng& rng) {
  std::vector<Index> steps;
  std::vector<float> weights;
  for (const auto& [step, count] : news.steps) {
    steps.push_back(step);
    weights.push_back(static_cast<float>(count) / static_cast<float>(news.words.size()));
  }
  Eigen::MatrixXf shares = Eigen::MatrixXf::Zero(frames, kept.draws());
  for (Index d = 0; d < kept.draws(); ++d) {
    kept.draw_series(d, series, steps, rng, [&](Index i, const StepShares& own) {
      shares.col(d).array() += weights[i] * as_array(own.actual);
    });
  }
  return shares;
}

/// Compares the words' mean log probability with that of words drawn from the forecast.
inline void judge_mix(DyadSurprise& surprise, Index series, const NewWords& news,
                      std::span<const EventDraws> chains, std::span<const Fit> fits, Rng& rng) {
  const Vocabulary& vocabulary = fits.front().posterior.corpus().vocabulary();
  std::vector<Eigen::MatrixXf> shares;
  Eigen::VectorXf forecast = Eigen::VectorXf::Zero(vocabulary.size());
  for (std::size_t i = 0; i < chains.size(); ++i) {
    shares.push_back(forecast_shares(chains[i], fits[i].posterior.components(), series, news, rng));
    forecast += fits[i].posterior.phi().matrix().lazyProduct(shares[i].rowwise().mean().eval()) /
                static_cast<float>(chains.size());
  }
  const Eigen::VectorXf logs = forecast.array().max(1e-30F).log();
  double mean = 0;
  double mean_square = 0;
  for (std::size_t i = 0; i < chains.size(); ++i) {
    const Eigen::RowVectorXf by_frame =
        logs.transpose().lazyProduct(fits[i].posterior.phi().matrix());
    const Eigen::ArrayXXf by_draw = by_frame.lazyProduct(shares[i]);
    mean += by_draw.mean() / static_cast<double>(chains.size());
    mean_square += by_draw.square().mean() / static_cast<double>(chains.size());
  }
  const auto count = static_cast<double>(news.words.size());
  const double within = std::max(forecast.dot(logs.cwiseAbs2()) - mean_square, 1e-6);
  Eigen::ArrayXd excess = -count * forecast.cast<double>();
  double seen = 0;
  for (const WordId word : news.words) {
    seen += logs[word] / count;
    ++excess[word];
  }
  const double deviations =
      (mean - seen) / std::sqrt(std::max(mean_square - (mean * mean), 0.0) + (within / count));
  // A few rare words are no great surprise. This is Wilson and Hilferty's allowance for skew.
  const Eigen::ArrayXd gaps = mean - logs.cast<double>().array();
  const auto moment = [&](int power) {
    return (forecast.cast<double>().array() * gaps.pow(power)).sum();
  };
  const double skew =
      std::clamp(moment(3) / std::pow(moment(2) + 1e-6, 1.5) / std::sqrt(count), 0.01, 2.0);
  surprise.mix =
      (6 / skew * (std::cbrt(std::max(1 + (skew * deviations / 2), 0.0)) - 1)) + (skew / 6);
  surprise.word = vocabulary[highest(excess, 1).front()];
}

/// From the end of the `earlier` events to that of the `news`; or from the news' first step, if
/// steps lie between.
inline double steps_covered(const Calendar& calendar, const EventLog& earlier,
                            const EventLog& news) {
  const auto [first, last] = period(news);
  EventLog both = earlier;
  both.events.append_range(news.events);
  const StepClock clock(both, calendar);
  return clock.after(last) - std::max(clock.after(period(earlier).second),
                                      static_cast<double>(calendar.step_of(first)));
}

}  // namespace detail

/// For the dyads that have `news`, and those whose silence is a surprise; the largest surprise
/// comes first. `training` is the corpus of the `earlier` events, in one process.
BAYESTEXT_BULK std::vector<DyadSurprise> find_surprises(const EventCorpus& training,
                                                        const EventLog& earlier,
                                                        std::span<const EventDraws> chains,
                                                        std::span<const Fit> fits,
                                                        const EventLog& news, StreamKey key,
                                                        Index threads = available_threads()) {
  require_size("the list of chains' draws", std::ssize(chains), std::ssize(fits));
  const Date end = period(earlier).second;
  struct Seen {
    bool any = false;
    Index later = 0;
    detail::NewWords scored = {};
  };
  std::map<Dyad, Seen> seen;
  for (const Dyad& dyad : training.dyads) seen[dyad];
  for (const Event& event : news.events) {
    Seen& own = seen[{news.actors[event.source], news.actors[event.target]}];
    own.any = true;
    own.later += event.date > end ? 1 : 0;
    const auto word = training.corpus.vocabulary().find(news.words[event.word]);
    if (!word || training.calendar.step_of(event.date) < 0) continue;
    own.scored.words.push_back(*word);
    ++own.scored.steps[training.calendar.step_of(event.date)];
  }
  const std::vector<std::pair<Dyad, Seen>> listed(seen.begin(), seen.end());
  const double steps = detail::steps_covered(training.calendar, earlier, news);
  std::vector<DyadSurprise> all(listed.size());
  parallel_for(std::ssize(listed), threads, [&](Index i) {
    const auto& [dyad, own] = listed[i];
    const auto series = training.find(dyad);
    all[i] = {dyad, own.later};
    if (steps > 0) {
      const RateFilter filter(series ? step_counts(training, *series)
                                     : std::vector<StepCount>(training.panel().steps()));
      all[i].expected_events = steps * filter.mean_rate();
      all[i].volume = filter.surprise(static_cast<double>(own.later), steps);
    }
    Rng rng(key.child(i));
    if (series && !own.scored.words.empty())
      detail::judge_mix(all[i], *series, own.scored, chains, fits, rng);
  });
  std::erase_if(all,
                [&](const DyadSurprise& own) { return !seen.at(own.dyad).any && own.size() < 1; });
  sort_by(all, [](const DyadSurprise& own) { return std::pair(-own.size(), own.dyad); });
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
