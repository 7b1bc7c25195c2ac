#pragma once

#include <bayestext/events/curve_draws.hpp>
#include <bayestext/events/curve_sources.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

inline std::vector<CurveSource> curve_sources(std::span<const CurveDraws> chains,
                                              const PooledFit& fit) {
  const CurvePlan& plan = chains.front().plan();
  const Index length = common_draws(chains, fit);
  std::vector<CurveSource> sources;
  const auto add = [&](Index series, std::optional<Index> frame) {
    for (const Index trend : {0, 1}) {
      const std::string name = frame ? fit.posterior().name(*frame) : "score";
      sources.push_back({{series, trend == 1 ? name + "_trend" : name}, frame});
      sources.back().find_rows(fit, length, [&](Index chain, Index k, Index draw) {
        const Index curve = frame ? plan.frame_curve(series, k) : plan.score_curve(series);
        return chains[chain].values(draw, curve + trend).data();
      });
    }
  };
  for (Index s = plan.own_series().begin; s < plan.own_series().end && length > 0; ++s) {
    if (plan.scale() != nullptr) add(s, {});
    for (Index k = 0; k < plan.frames() && plan.frame_curve(s, k) != CurvePlan::none; ++k)
      add(s, k);
  }
  return sources;
}

}  // namespace detail

/// Scores use every chain, since they do not depend on the frames' labels. A frame's mean is the
/// first mode's, and its interval that of all chains that found it. Each process gets the curves of
/// its own series.
BAYESTEXT_BULK std::vector<Curve> summarise_curves(std::span<const CurveDraws> chains,
                                                   const PooledFit& fit,
                                                   const CurveSummaryOptions& options = {}) {
  require_between("the interval's probability", options.interval, 0.01, 0.999);
  const std::vector<detail::CurveSource> sources = detail::curve_sources(chains, fit);
  std::vector<Curve> curves(sources.size());
  parallel_for(std::ssize(curves), options.threads, [&](Index i) {
    curves[i] = sources[i].summary(chains.front().plan().steps(), options.interval);
  });
  return curves;
}

/// The score's curves, their trends and the stable frames' curves, for a `SeedVerdict`. Only steps
/// with events count.
BAYESTEXT_BULK std::vector<Published> published_curves(std::span<const CurveDraws> chains,
                                                       const PooledFit& fit) {
  const Corpus& corpus = chains.front().plan().corpus();
  detail::PublishedCurves published(fit, chains.front().plan().draws());
  return published.of_all([&] {
    for (const detail::CurveSource& source : detail::curve_sources(chains, fit)) {
      const Range contexts =
          corpus.panel()->contexts(source.curve.series - corpus.own_series().begin);
      for (Index c = contexts.begin; c < contexts.end; ++c) {
        if (corpus.tokens(c).size() > 0) published.add(source, corpus.panel()->step(c));
      }
    }
  });
}

/// The mean of `value(point)` over the curves named `quantity`, where R-hat could be computed.
template <class Value>
double mean_over_points(std::span<const Curve> curves, std::string_view quantity,
                        const Value& value, const Corpus& corpus) {
  double sum = 0;
  double points = 0;
  const auto add_points = [&] {
    for (const Curve& curve : curves) {
      if (curve.quantity != quantity) continue;
      for (const CurvePoint& point : curve.points) {
        if (std::isnan(point.rhat)) continue;
        sum += value(point);
        ++points;
      }
    }
  };
  corpus.reduce(add_points, sum, points);
  return sum / points;
}

inline double share_below_rhat(std::span<const Curve> curves, std::string_view quantity,
                               double bound, const Corpus& corpus) {
  return mean_over_points(
      curves, quantity, [&](const CurvePoint& p) { return p.rhat < bound ? 1 : 0; }, corpus);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
