#pragma once

#include <bayestext/events/curve_choice.hpp>
#include <bayestext/events/curve_sources.hpp>
#include <bayestext/events/event_draws.hpp>
#include <bayestext/events/rate_chains.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct DyadCurveOptions {
  /// Steps past the end of the data.
  Index forecast = 0;
  /// The probability within each interval.
  double interval = 0.9;
  std::uint64_t seed = 1;
  Index threads = available_threads();
};

namespace detail {

/// Makes the draws of one dyad's curves from the chains' `EventDraws`.
class DyadCurveMaker {
 public:
  DyadCurveMaker(std::span<const EventDraws> chains, const PooledFit& fit, WantedCurves wanted,
                 std::vector<Index> steps, StreamKey key)
      : chains_(chains),
        fit_(&fit),
        wanted_(wanted),
        steps_(std::move(steps)),
        key_(key.child(wanted.series)),
        length_(common_draws(chains, fit)) {}

  /// Calls `use(sources)` with a few curves at a time. `rates` are for those wanted.
  void make(const RateDraws& rates, Index threads,
            FunctionRef<void(std::span<const CurveSource>)> use) const {
    if (length_ == 0) return;
    const std::vector<Quantity> all = quantities();
    constexpr Index most_values = 16'000'000;
    const Index batch =
        std::max<Index>(most_values / (fit_->chains() * length_ * std::ssize(steps_)), 2);
    for (Index first = 0; first < std::ssize(all); first += batch) {
      const auto some = std::span(all).subspan(first, std::min(batch, std::ssize(all) - first));
      Rows<float> values(fit_->chains() * length_ * std::ssize(some), std::ssize(steps_));
      parallel_for(fit_->chains() * length_, threads,
                   [&](Index draw) { fill(draw, some, rates, values); });
      std::vector<CurveSource> sources;
      for (Index q = 0; q < std::ssize(some); ++q) {
        sources.push_back({{wanted_.series, some[q].name}, some[q].frame});
        sources.back().find_rows(*fit_, length_, [&](Index chain, Index, Index d) {
          return values.padded((((chain * length_) + d) * std::ssize(some)) + q);
        });
      }
      use(sources);
    }
  }

 private:
  /// A frame's share, or else an intensity, or else the score.
  struct Quantity {
    std::string name;
    bool trend = false;
    std::optional<Index> frame = {};
    std::optional<FrameScores::Row> intensity = {};
  };

  [[nodiscard]] std::vector<Quantity> quantities() const {
    std::vector<Quantity> all;
    if (wanted_.score) all = {{"score"}, {"score_trend", true}};
    if (const WordScale* scale = chains_.front().scale();
        wanted_.rate && scale != nullptr && scale->has_both_signs()) {
      all.push_back({.name = "conflict_intensity", .intensity = FrameScores::conflict});
      all.push_back({.name = "cooperation_intensity", .intensity = FrameScores::cooperation});
    }
    for (Index k = 0; wanted_.frames && k < fit_->posterior().components(); ++k) {
      all.push_back({fit_->posterior().name(k), false, k});
      all.push_back({fit_->posterior().name(k) + "_trend", true, k});
    }
    return all;
  }

  void fill(Index draw, std::span<const Quantity> some, const RateDraws& rates,
            Rows<float>& values) const {
    const Index chain = draw / length_;
    const FrameScores scores = chains_[chain].scores(draw % length_);
    // Rate and mix are independent given the data, so their draws may pair up in any way.
    const Index rate = draw * rates.rates.rows() / (fit_->chains() * length_);
    Rng rng(key_.child(chain).child(draw % length_));
    chains_[chain].draw_series(
        draw % length_, wanted_.series, steps_, rng, [&](Index i, const StepShares& both) {
          for (Index row = draw * std::ssize(some);
               const auto& [name, trend, frame, intensity] : some) {
            const std::span<const float> shares = trend ? both.trend : both.actual;
            float& value = values[row++][i];
            if (frame) {
              value = shares[fit_->orders[chain][*frame]];
            } else {
              value = intensity ? rates.rates[rate][i] * scores.per_event(*intensity, shares)
                                : scores(shares);
            }
          }
        });
  }

  std::span<const EventDraws> chains_;
  const PooledFit* fit_;
  WantedCurves wanted_;
  std::vector<Index> steps_;
  StreamKey key_;
  Index length_;
};

inline std::vector<Curve> dyad_curves(const EventCorpus& events, std::span<const EventDraws> chains,
                                      const PooledFit& fit, const WantedCurves& wanted,
                                      const DyadCurveOptions& options) {
  const StreamKey key = StreamKey(options.seed).child(-1);
  const Index steps = events.panel().steps() + options.forecast;
  std::vector<Curve> curves;
  const auto summarise = [&](std::span<const CurveSource> sources) {
    const auto first = curves.insert(curves.end(), sources.size(), {});
    parallel_for(std::ssize(sources), options.threads,
                 [&](Index i) { first[i] = sources[i].summary(steps, options.interval); });
  };
  const RateDraws rates = wanted.rate
                              ? draw_rates(step_counts(events, wanted.series), options.forecast,
                                           key.child(-1).child(wanted.series))
                              : RateDraws();
  DyadCurveMaker(chains, fit, wanted, indices_in({0, steps}), key)
      .make(rates, options.threads, summarise);
  if (!wanted.rate) return curves;
  std::vector<CurveSource> sources;
  for (const auto& [name, table] :
       {std::pair("rate", &rates.rates), std::pair("rate_trend", &rates.trends)}) {
    sources.push_back({{wanted.series, name}, {}, RateDraws::chains, RateDraws::chains});
    for (Index row = 0; row < table->rows(); ++row)
      sources.back().rows.push_back(table->padded(row));
  }
  summarise(sources);
  return curves;
}

}  // namespace detail

/// The `wanted` curves of this process's series, as `summarise_curves` pools them. A dyad's do not
/// depend on which others are made.
BAYESTEXT_BULK std::vector<Curve> make_curves(const EventCorpus& events,
                                              std::span<const EventDraws> chains,
                                              const PooledFit& fit,
                                              std::span<const WantedCurves> wanted,
                                              const DyadCurveOptions& options = {}) {
  require_between("the interval's probability", options.interval, 0.01, 0.999);
  require_forecast(events, options.forecast);
  if (chains.front().scale() == nullptr && std::ranges::any_of(wanted, &WantedCurves::score))
    fail("a score is wanted of draws without a scale; expected EventDraws that were made with one");
  std::vector<std::vector<Curve>> each(wanted.size());
  const auto make = [&](Index i, Index threads) {
    if (!events.corpus.own_series().contains(wanted[i].series)) return;
    each[i] = detail::dyad_curves(events, chains, fit, wanted[i],
                                  {options.forecast, options.interval, options.seed, threads});
  };
  // A dyad with its frames takes much memory, and has work for all threads.
  parallel_for(std::ssize(wanted), options.threads, [&](Index i) {
    if (!wanted[i].frames) make(i, 1);
  });
  std::vector<Curve> curves;
  for (Index i = 0; i < std::ssize(wanted); ++i) {
    if (wanted[i].frames) make(i, options.threads);
    for (Curve& curve : each[i]) curves.push_back(std::move(curve));
  }
  return curves;
}

/// `published_curves` for those. It looks at up to 4,000 of the score's points in steps with
/// events, and as many of the frames'.
BAYESTEXT_BULK std::vector<Published> published_curves(const EventCorpus& events,
                                                       std::span<const EventDraws> chains,
                                                       const PooledFit& fit,
                                                       std::span<const WantedCurves> wanted,
                                                       Index threads = available_threads()) {
  std::vector<WantedCurves> own;
  std::array<Index, 2> contexts{};
  for (const WantedCurves& curves : wanted) {
    if (!events.corpus.own_series().contains(curves.series)) continue;
    own.push_back({curves.series, curves.score, false, curves.frames});
    contexts[0] += curves.score ? events.contexts(curves.series).size() : 0;
    contexts[1] +=
        curves.frames ? events.contexts(curves.series).size() * fit.posterior().components() : 0;
  }
  events.corpus.reduce(contexts);
  detail::PublishedCurves published(fit, chains.front().most());
  const auto add = [&](const WantedCurves& curves, Index stride) {
    std::vector<Index> steps;
    for (Index c = events.contexts(curves.series).begin; c < events.contexts(curves.series).end;
         ++c) {
      if ((events.corpus.own_contexts().begin + c) % stride == 0)
        steps.push_back(events.panel().step(c));
    }
    if (steps.empty()) return;
    detail::DyadCurveMaker(chains, fit, curves, steps, StreamKey(1))
        .make({}, threads, [&](std::span<const detail::CurveSource> sources) {
          for (const detail::CurveSource& source : sources) {
            for (Index i = 0; i < std::ssize(steps); ++i) published.add(source, i);
          }
        });
  };
  return published.of_all([&] {
    for (const WantedCurves& curves : own) {
      add({.series = curves.series, .score = curves.score}, 1 + (contexts[0] / 4000));
      add({.series = curves.series, .frames = curves.frames}, 1 + (contexts[1] / 4000));
    }
  });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
