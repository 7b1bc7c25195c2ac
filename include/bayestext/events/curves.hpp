#pragma once

#include <bayestext/analysis/diagnostics.hpp>
#include <bayestext/analysis/pooling.hpp>
#include <bayestext/events/curve_draws.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct CurvePoint {
  float mean = 0;
  /// The ends of the central credible interval.
  float lower = 0;
  float upper = 0;
  float rhat = 0;
  /// Bulk effective sample size.
  float ess = 0;
};

struct Curve {
  Index series = 0;
  /// "score" or a frame's name for each step's own value; the same with "_trend" for the smooth
  /// trend.
  std::string quantity;
  /// One for each step, from the first of the data to the last of the forecast.
  std::vector<CurvePoint> points = {};
};

struct CurveSummaryOptions {
  /// The probability within each interval.
  double interval = 0.9;
  Index threads = available_threads();
};

namespace detail {

/// Where one chain keeps a curve.
struct CurveSource {
  const CurveDraws* chain;
  Index curve;
};

inline std::vector<CurvePoint> summarise_curve(const std::vector<CurveSource>& sources,
                                               Index length, double interval) {
  Diagnoser diagnoser(length, std::ssize(sources));
  Draws draws(length, std::ssize(sources));
  std::vector<CurvePoint> points(sources.front().chain->plan().steps());
  for (Index step = 0; step < std::ssize(points); ++step) {
    for (Index i = 0; i < draws.cols(); ++i) {
      for (Index d = 0; d < length; ++d) {
        draws(d, i) = sources[i].chain->value(d, sources[i].curve, step);
      }
    }
    diagnoser.load(draws);
    points[step] = {static_cast<float>(diagnoser.mean()),
                    static_cast<float>(diagnoser.quantile((1 - interval) / 2)),
                    static_cast<float>(diagnoser.quantile((1 + interval) / 2)),
                    static_cast<float>(diagnoser.rhat()), static_cast<float>(diagnoser.bulk_ess())};
  }
  return points;
}

}  // namespace detail

/// Scores use every chain, since they do not depend on the frames' labels. Frame shares use the
/// chains of the first mode. Chains that were stopped early cut the others to their length. Each
/// process gets the curves of its own series.
BAYESTEXT_BULK std::vector<Curve> summarise_curves(std::span<const CurveDraws> chains,
                                                   const PooledFit& fit,
                                                   const CurveSummaryOptions& options = {}) {
  require_size("the list of chains' curves", std::ssize(chains), std::ssize(fit.traces));
  require_between("the interval's probability", options.interval, 0.01, 0.999);
  const Index length = std::ranges::min_element(chains, {}, &CurveDraws::draws)->draws();
  const CurvePlan& plan = chains.front().plan();
  std::vector<Curve> curves;
  std::vector<std::vector<detail::CurveSource>> sources;
  const auto add = [&](Index series, const std::string& name, const std::vector<Index>& among,
                       const auto& curve_of) {
    for (const Index trend : {0, 1}) {
      curves.push_back({series, trend == 1 ? name + "_trend" : name});
      sources.emplace_back();
      for (const Index chain : among) {
        sources.back().push_back({&chains[chain], curve_of(chain) + trend});
      }
    }
  };
  for (Index s = plan.own_series().begin; s < plan.own_series().end && length > 0; ++s) {
    if (plan.scale() != nullptr) {
      add(s, "score", steps_in({0, std::ssize(chains)}),
          [&](Index) { return plan.score_curve(s); });
    }
    for (Index k = 0; k < plan.frames() && plan.frame_curve(s, k) != CurvePlan::none; ++k) {
      add(s, fit.posterior().name(k), fit.modes.front().chains,
          [&](Index chain) { return plan.frame_curve(s, fit.orders[chain][k]); });
    }
  }
  parallel_for(std::ssize(curves), options.threads, [&](Index i) {
    curves[i].points = detail::summarise_curve(sources[i], length, options.interval);
  });
  return curves;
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

inline double mean_ess(std::span<const Curve> curves, std::string_view quantity,
                       const Corpus& corpus) {
  return mean_over_points(curves, quantity, [](const CurvePoint& p) { return p.ess; }, corpus);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
