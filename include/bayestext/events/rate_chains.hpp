#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/components/poisson_cells.hpp>
#include <bayestext/events/rate_model.hpp>
#include <bayestext/math/rng.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Independent chains of the rate model for one series, with a chain in each vector lane. Every
/// move is exact.
class RateChains {
 public:
  using Floats = simd::Floats;

  /// All that a chain holds.
  struct Draw {
    Floats log_walk_sd{};
    Floats log_noise_sd{};
    TableVector<Floats> levels = {};
    TableVector<Floats> log_rates = {};
  };

  RateChains(std::vector<StepCount> counts, Rng& rng, const RatePrior& prior = {})
      : counts_(std::move(counts)), prior_(prior), rates_(counts_.size()), gains_(counts_.size()) {
    require_between("the steps of a rate", steps(), 1, limits::steps);
    for (const StepCount& count : counts_) events_ += count.events;
    const float mean = (events_ + 0.5F) / static_cast<float>(steps());
    for (const StepCount& count : counts_)
      now_.log_rates.push_back(
          simd::all(std::log((count.events / 2) + std::min(mean, 0.5F)) + 0.3F) +
          (0.5F * rng.normals()));
    now_.levels = now_.log_rates;
    now_.log_walk_sd = static_cast<float>(prior.log_walk_sd.mean) + (0.5F * rng.normals());
    now_.log_noise_sd = static_cast<float>(prior.log_noise_sd.mean) + (0.25F * rng.normals());
    redraw_levels(rng);
  }

  [[nodiscard]] Index steps() const { return std::ssize(counts_); }
  /// Tests set it too.
  [[nodiscard]] auto& draw(this auto& self) { return self.now_; }

  [[gnu::noinline]] void sweep(Rng& rng) {
    step_log_rates(rng);
    move_collapsed_sds(rng);
    redraw_levels(rng);
    // Where events are few, the moves above crawl. These carry the log rates along.
    for (Index t = 0; t < steps(); ++t) rates_[t] = simd::exp(exposed(t));
    for (Index reach = 3; reach < 4 * steps(); reach *= 4) {
      for (Index peak = draw_below(2 * reach, rng) - reach; peak - reach + 1 < steps();
           peak += 2 * reach)
        move_tent(peak, reach, rng);
    }
    stretch_walk(rng);
    stretch_noise(rng);
  }

 private:
  /// A `KalmanModel` of the levels given the log rates, with a column for each pair of variances.
  template <Index Columns>
  struct Walks {
    const TableVector<Floats>* log_rates;
    Normal<Floats> start;
    std::array<Floats, Columns> walk_variances;
    std::array<Floats, Columns> precisions;

    [[nodiscard]] Index steps() const { return std::ssize(*log_rates); }
    [[nodiscard]] static Index columns() { return Columns; }
    [[nodiscard]] Normal<Floats> first(Index /*j*/) const { return start; }
    [[nodiscard]] Transition<Floats> transition(Index /*t*/, Index j) const {
      return {.variance = walk_variances[j], .offset = -walk_variances[j] / 2};
    }
    [[nodiscard]] Observation<Floats> observation(Index t, Index j) const {
      return {(*log_rates)[t], precisions[j]};
    }
  };

  static Floats log_ratio(const Normal<>& prior, Floats from, Floats step) {
    return -step * (from - static_cast<float>(prior.mean) + (step / 2)) /
           static_cast<float>(prior.variance);
  }

  /// Its size is random, so that no chain needs tuning.
  static Floats random_step(float typical, Rng& rng) {
    return typical * simd::exp((2 * rng.uniforms()) - 1) * rng.normals();
  }

  [[nodiscard]] Floats exposed(Index t) const { return now_.log_rates[t] + counts_[t].log_covered; }
  [[nodiscard]] Floats walk_precision() const { return simd::exp(-2 * now_.log_walk_sd); }
  [[nodiscard]] Floats noise_precision() const { return simd::exp(-2 * now_.log_noise_sd); }
  [[nodiscard]] Normal<Floats> start() const {
    return {simd::all(static_cast<float>(prior_.first_level.mean)),
            simd::all(static_cast<float>(prior_.first_level.variance))};
  }

  void step_log_rates(Rng& rng) {
    const Floats precision = noise_precision();
    const auto cell = [&](Index t) -> detail::PoissonCells<float>::Cell<Floats> {
      return {simd::all(counts_[t].events), precision, now_.log_rates[t] - now_.levels[t],
              exposed(t)};
    };
    cells_.update(steps(), cell, [&](Index t, Floats step) { now_.log_rates[t] += step; }, rng);
  }

  /// It integrates the levels out, so they must be redrawn next.
  void move_collapsed_sds(Rng& rng) {
    const float spread = 1 / std::sqrt(static_cast<float>(steps()));
    const Floats walk = random_step(std::min(4 * spread, 0.7F), rng);
    const Floats noise = random_step(std::min(spread, 0.5F), rng);
    const Walks<2> both{&now_.log_rates,
                        start(),
                        {1 / walk_precision(), simd::exp(2 * walk) / walk_precision()},
                        {noise_precision(), simd::exp(-2 * noise) * noise_precision()}};
    Floats ratio = log_ratio(prior_.log_walk_sd, now_.log_walk_sd, walk) +
                   log_ratio(prior_.log_noise_sd, now_.log_noise_sd, noise);
    passes_.filter<false>(
        both, [&](Index, Index j, const Normal<Floats>& state, const Observation<Floats>& seen) {
          const Floats evidence = Innovation<Floats>(state, seen).log_evidence();
          ratio += j == 0 ? -evidence : evidence - noise;
        });
    const auto taken = accept(ratio, rng);
    now_.log_walk_sd += taken ? walk : Floats{};
    now_.log_noise_sd += taken ? noise : Floats{};
  }

  void redraw_levels(Rng& rng) {
    const Walks<1> walk{&now_.log_rates, start(), {1 / walk_precision()}, {noise_precision()}};
    passes_.filter(walk);
    passes_.sample(walk, rng, [&](Index t, Index, Floats level) { now_.levels[t] = level; });
  }

  /// Proposes to add `of_level(t)` to the levels within `span`, and `of_rate(t)` to the log rates.
  /// `ratio` is all of the log acceptance ratio but the counts' part.
  auto propose(Range span, Floats ratio, const auto& of_level, const auto& of_rate, Rng& rng) {
    for (Index t = span.begin; t < span.end; ++t) {
      const Floats step = of_rate(t);
      gains_[t] = rate_gain(rates_[t], step, exposed(t) + step);
      ratio += (counts_[t].events * step) - gains_[t];
    }
    const auto taken = accept(ratio, rng);
    for (Index t = span.begin; t < span.end; ++t) {
      const Floats step = of_rate(t);
      now_.levels[t] += taken ? of_level(t) : Floats{};
      now_.log_rates[t] += taken ? step : Floats{};
      rates_[t] += taken ? gains_[t] : Floats{};
    }
    return taken;
  }

  /// Lifts or lowers the walk by a tent that is highest at `peak` and ends `reach` steps to either
  /// side.
  void move_tent(Index peak, Index reach, Rng& rng) {
    const Range span{std::max<Index>(peak - reach + 1, 0), std::min(peak + reach, steps())};
    if (span.size() <= 0) return;
    const float slope = 1 / static_cast<float>(reach);
    const auto height = [&](Index t) {
      return 1 - (slope * static_cast<float>(std::abs(t - peak)));
    };
    float information = 0;
    for (Index t = span.begin; t < span.end; ++t)
      information += counts_[t].events * height(t) * height(t);
    // The moves of the walk that the tent changes: those up its one side, and those down the other.
    const Index low = std::max<Index>(span.begin - 1, 0);
    const Index high = std::min(span.end, steps() - 1);
    const Index top = std::clamp(peak, low, high);
    const Floats precision = walk_precision();
    const Floats stiffness = precision * (slope * slope * static_cast<float>(high - low));
    const Floats size = 2 * rng.normals() / simd::sqrt(stiffness + information + 0.1F);
    const Floats lean =
        precision * slope * ((2 * now_.levels[top]) - now_.levels[low] - now_.levels[high]);
    const float with_drift = (height(high) - height(low)) / 2;
    Floats ratio = -size * (lean + with_drift + (size * stiffness / 2));
    if (span.begin == 0) ratio += log_ratio(prior_.first_level, now_.levels[0], size * height(0));
    const auto shift = [&](Index t) { return size * height(t); };
    propose(span, ratio, shift, shift, rng);
  }

  /// Scales the walk and its standard deviation together, about the level at which the events lie.
  void stretch_walk(Rng& rng) {
    Floats pivot = now_.levels[0];
    for (Index t = 0; t < steps(); ++t) pivot += counts_[t].events * now_.levels[t];
    pivot /= events_ + 1;
    const Floats step = random_step(1.2F / std::sqrt(events_ + 2), rng);
    const Floats growth = simd::exp(step) - 1;
    const auto shift = [&](Index t) { return growth * (now_.levels[t] - pivot); };
    // The drift does not scale as the moves do.
    const Floats drift =
        (growth * (now_.levels.back() - now_.levels[0]) / 2) +
        (static_cast<float>(steps() - 1) * growth * (2 + growth) / (8 * walk_precision()));
    const Floats ratio = log_ratio(prior_.log_walk_sd, now_.log_walk_sd, step) - drift +
                         log_ratio(prior_.first_level, now_.levels[0], shift(0));
    now_.log_walk_sd += propose({0, steps()}, ratio, shift, shift, rng) ? step : Floats{};
  }

  /// Scales the noise and its standard deviation together. The levels make up for the change in the
  /// mean rate.
  void stretch_noise(Rng& rng) {
    const Floats step = random_step(1.5F / std::sqrt(events_ + 4), rng);
    const Floats growth = simd::exp(step) - 1;
    const Floats drop = -growth * (2 + growth) / (2 * noise_precision());
    const auto of_rate = [&](Index t) {
      return drop + (growth * (now_.log_rates[t] - now_.levels[t]));
    };
    const Floats ratio = log_ratio(prior_.log_noise_sd, now_.log_noise_sd, step) +
                         log_ratio(prior_.first_level, now_.levels[0], drop);
    now_.log_noise_sd +=
        propose({0, steps()}, ratio, [&](Index) { return drop; }, of_rate, rng) ? step : Floats{};
  }

  std::vector<StepCount> counts_;
  RatePrior prior_;
  float events_ = 0;
  Draw now_;
  TableVector<Floats> rates_;  // Expected counts, from the first tent on.
  TableVector<Floats> gains_;
  detail::PoissonCells<float> cells_;
  KalmanPasses<Floats> passes_;
};

/// Posterior draws of one series' events per whole step, with a row for each draw, chain after
/// chain.
struct RateDraws {
  static constexpr Index chains = 16;

  /// Each step's own rate, and the rate that its level leads one to expect.
  Rows<float> rates;
  Rows<float> trends;
};

/// `forecast` steps follow those of the `counts`.
BAYESTEXT_BULK RateDraws draw_rates(const std::vector<StepCount>& counts, Index forecast,
                                    StreamKey key, const RatePrior& prior = {}) {
  constexpr Index warmup = 100;
  constexpr Index draws = 16;
  constexpr Index thin = 6;
  const Index steps = std::ssize(counts) + forecast;
  RateDraws all{{RateDraws::chains * draws, steps}, {RateDraws::chains * draws, steps}};
  const auto put = [](Rows<float>& table, Index row, Index step, simd::Floats logs) {
    // Far forecasts must stay finite.
    const simd::Floats values = simd::exp(simd::min(logs, simd::all(30.F)));
    for (Index lane = 0; lane < simd::width; ++lane)
      table[row + (lane * draws)][step] = values[lane];
  };
  for (Index first = 0; first < RateDraws::chains; first += simd::width) {
    Rng rng(key.child(first));
    Rng future(key.child(first).child(0));
    RateChains chains(counts, rng, prior);
    for (Index d = 0; d < draws; ++d) {
      for (Index i = 0; i < (d == 0 ? warmup : thin); ++i) chains.sweep(rng);
      const RateChains::Draw& now = chains.draw();
      const simd::Floats walk_sd = simd::exp(now.log_walk_sd);
      const simd::Floats noise_sd = simd::exp(now.log_noise_sd);
      simd::Floats level{};
      for (Index t = 0; t < steps; ++t) {
        const bool past = t < chains.steps();
        level = past ? now.levels[t] : level + (walk_sd * (future.normals() - (walk_sd / 2)));
        put(all.rates, (first * draws) + d, t,
            past ? now.log_rates[t] : level + (noise_sd * future.normals()));
        put(all.trends, (first * draws) + d, t, level + (noise_sd * noise_sd / 2));
      }
    }
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
