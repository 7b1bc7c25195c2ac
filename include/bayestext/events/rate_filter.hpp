#pragma once

#include <bayestext/events/rate_model.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Forecasts a series' next counts from its past under the rate model, quickly and approximately.
/// For each of 16 pairs of variances it keeps a normal distribution of the level, and it weighs the
/// pairs by their fit.
class RateFilter {
 public:
  /// Takes in the last 100 steps of `past`, since earlier ones change little.
  explicit RateFilter(std::span<const StepCount> past, const RatePrior& prior = {})
      : mean_(Values::Constant(prior.first_level.mean)),
        variance_(Values::Constant(prior.first_level.variance)) {
    constexpr std::array deviations{-1.5, -0.5, 0.5, 1.5};
    const auto variance_at = [](const Normal<>& log_sd, double z) {
      return std::exp(2 * (log_sd.mean + (z * std::sqrt(log_sd.variance))));
    };
    for (Index i = 0; i < pairs; ++i) {
      const double walk = deviations[i / 4];
      const double noise = deviations[i % 4];
      walk_[i] = variance_at(prior.log_walk_sd, walk);
      noise_[i] = variance_at(prior.log_noise_sd, noise);
      log_weights_[i] = -((walk * walk) + (noise * noise)) / 2;
    }
    for (const StepCount& count : past.last(std::min<std::size_t>(past.size(), 100)))
      observe(count);
  }

  /// The mean and the median of the next step's rate.
  [[nodiscard]] double mean_rate() const {
    return (weights() * (mean_ + ((variance_ + noise_) / 2)).exp()).sum();
  }
  [[nodiscard]] double median_rate() const { return std::exp((weights() * mean_).sum()); }

  /// How many standard deviations above or below its forecast it is to see `events` in the next
  /// `steps`, which need not be whole.
  [[nodiscard]] double surprise(double events, double steps) const {
    const double whole = std::max(steps, 1.0);
    const Values spread =
        variance_ + (walk_ * (whole - 1) / 3) + (((noise_.exp() - 1) / whole) + 1).log();
    const Values centre = mean_ + std::log(steps) + ((variance_ + noise_ - spread) / 2);
    const Values peak = mode(events, centre, spread);
    const Values deviance =
        (2 * (peak.exp() - events + (events * (std::log(std::max(events, 1.0)) - peak)))) +
        ((peak - centre).square() / spread);
    return (weights() * (peak - centre).sign() * deviance.max(0).sqrt()).sum();
  }

  /// Takes in the next step, by quadrature about the mode of its log rate.
  [[gnu::noinline]] void observe(const StepCount& count) {
    // Gauss and Hermite's points for a standard normal, with their weights over its density.
    constexpr std::array<std::array<double, 2>, 5> points{{{-2.856970, 0.666587},
                                                           {-1.355626, 0.556612},
                                                           {0, 0.533333},
                                                           {1.355626, 0.556612},
                                                           {2.856970, 0.666587}}};
    const Values centre = mean_ + count.log_covered;
    const Values spread = variance_ + noise_;
    const auto log_density = [&](const Values& x) -> Values {
      return (count.events * x) - x.exp() - ((x - centre).square() / (2 * spread));
    };
    const Values peak = mode(count.events, centre, spread);
    const Values top = log_density(peak);
    const Values width = (peak.exp() + spread.inverse()).rsqrt();
    Values mass = Values::Zero();
    Values first = mass;
    Values second = mass;
    for (const auto [z, weight] : points) {
      const Values own = weight * (log_density(peak + (z * width)) - top).max(-100).exp();
      mass += own;
      first += z * own;
      second += z * z * own;
    }
    first /= mass;
    log_weights_ += top + (mass * width / spread.sqrt()).log();
    const Values gain = variance_ / spread;
    mean_ += (gain * (peak + (first * width) - centre)) - (walk_ / 2);
    variance_ =
        (gain * noise_) + ((gain * width).square() * ((second / mass) - first.square())) + walk_;
  }

 private:
  static constexpr Index pairs = 16;
  using Values = Eigen::Array<double, pairs, 1>;

  [[nodiscard]] Values weights() const {
    const Values relative = (log_weights_ - log_weights_.maxCoeff()).exp();
    return relative / relative.sum();
  }

  /// Of a log rate with a normal prior and a Poisson count. Newton's steps from above never
  /// overshoot.
  static Values mode(double events, const Values& centre, const Values& spread) {
    const double seen = std::log(std::max(events, 1.0));
    const Values bound = (events + ((centre - seen).max(0) / spread)).max(1).log();
    Values x = (centre + (events * spread)).min(bound);
    for (Index i = 0; i < 6; ++i) {
      const Values rate = x.exp();
      x += (events - rate - ((x - centre) / spread)) / (rate + spread.inverse());
    }
    return x;
  }

  // Of the level at the next step.
  Values mean_;
  Values variance_;
  Values walk_;
  Values noise_;
  Values log_weights_;
};

/// Errors of one-step forecasts of the number of a dyad's events, for the rate model, for the count
/// of the step before and for the mean of all earlier ones.
struct RateBacktest {
  std::array<double, 3> mean_absolute_error{};
  std::array<double, 3> root_mean_squared_error{};
  Index forecasts = 0;
};

/// Over the last `steps` of every dyad that has an event before them.
BAYESTEXT_BULK RateBacktest backtest_rates(const EventCorpus& events, Index steps) {
  const Index first = events.panel().steps() - require_between("the backtest's length", steps, 1,
                                                               events.panel().steps() - 1);
  RateBacktest test;
  const auto add = [&](Index forecaster, double events_seen, double median, double mean) {
    test.mean_absolute_error[forecaster] += std::abs(events_seen - median);
    test.root_mean_squared_error[forecaster] += std::pow(events_seen - mean, 2);
  };
  const auto add_own = [&] {
    for (Index s = events.corpus.own_series().begin; s < events.corpus.own_series().end; ++s) {
      const std::vector<StepCount> counts = step_counts(events, s);
      double total = 0;
      for (const StepCount& count : std::span(counts).first(first)) total += count.events;
      if (total == 0) continue;
      RateFilter filter({counts.begin(), counts.begin() + first});
      for (Index t = first; t < std::ssize(counts); ++t, ++test.forecasts) {
        const double covered = events.covered(t);
        const double last = covered * counts[t - 1].events;
        const double average = covered * total / static_cast<double>(t);
        add(0, counts[t].events, covered * filter.median_rate(), covered * filter.mean_rate());
        add(1, counts[t].events, last, last);
        add(2, counts[t].events, average, average);
        filter.observe(counts[t]);
        total += counts[t].events;
      }
    }
  };
  events.corpus.reduce(add_own, test);
  for (double& error : test.mean_absolute_error) error /= static_cast<double>(test.forecasts);
  for (double& error : test.root_mean_squared_error)
    error = std::sqrt(error / static_cast<double>(test.forecasts));
  return test;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
