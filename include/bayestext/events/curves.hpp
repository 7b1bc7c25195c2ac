#pragma once

#include <bayestext/analysis/diagnostics.hpp>
#include <bayestext/analysis/verdict.hpp>
#include <bayestext/events/curve_draws.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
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

/// Where the chains keep a curve of one series.
struct CurveSource {
  Curve curve;
  /// None for a score.
  std::optional<Index> frame;
  /// Each is a chain's draws, and its number for the curve.
  std::vector<std::pair<const CurveDraws*, Index>> chains = {};
  /// The mean is of this many of them, from the first.
  Index averaged = 0;

  void read(Index step, Draws& draws) const {
    for (Index i = 0; const auto& [chain, number] : chains) {
      for (Index d = 0; d < draws.rows(); ++d) draws(d, i) = chain->value(d, number, step);
      ++i;
    }
  }
};

/// Chains that were stopped early cut the others to their length.
inline Index common_draws(std::span<const CurveDraws> chains, const PooledFit& fit) {
  require_size("the list of chains' curves", std::ssize(chains), fit.chains());
  return std::ranges::min_element(chains, {}, &CurveDraws::draws)->draws();
}

/// Adds those of a frame's curve and its trend, or else of the score's.
inline void add_sources(std::span<const CurveDraws> chains, const PooledFit& fit, Index series,
                        std::optional<Index> frame, std::vector<CurveSource>& sources) {
  const CurvePlan& plan = chains.front().plan();
  CurveSource source{{series, frame ? fit.posterior().name(*frame) : "score"}, frame};
  source.averaged = frame ? fit.averaged_chains(*frame) : fit.chains();
  for (const Index chain : frame ? fit.finders[*frame] : indices_in({0, fit.chains()})) {
    source.chains.emplace_back(
        &chains[chain],
        frame ? plan.frame_curve(series, fit.orders[chain][*frame]) : plan.score_curve(series));
  }
  sources.push_back(source);
  source.curve.quantity += "_trend";
  for (auto& [chain, number] : source.chains) ++number;
  sources.push_back(std::move(source));
}

inline std::vector<CurveSource> curve_sources(std::span<const CurveDraws> chains,
                                              const PooledFit& fit) {
  const CurvePlan& plan = chains.front().plan();
  std::vector<CurveSource> sources;
  for (Index s = plan.own_series().begin; s < plan.own_series().end; ++s) {
    if (plan.scale() != nullptr) add_sources(chains, fit, s, {}, sources);
    for (Index k = 0; k < plan.frames() && plan.frame_curve(s, k) != CurvePlan::none; ++k)
      add_sources(chains, fit, s, k, sources);
  }
  return sources;
}

inline std::vector<CurvePoint> summarise_curve(const CurveSource& source, Index length,
                                               double interval) {
  Diagnoser diagnoser(length, std::ssize(source.chains));
  Draws draws(length, std::ssize(source.chains));
  std::vector<CurvePoint> points(source.chains.front().first->plan().steps());
  for (Index step = 0; step < std::ssize(points); ++step) {
    source.read(step, draws);
    diagnoser.load(draws);
    const double mean = draws.leftCols(source.averaged).mean();
    double lower = diagnoser.quantile((1 - interval) / 2);
    double upper = diagnoser.quantile((1 + interval) / 2);
    // One chain among many may lie outside the rest.
    if (source.averaged < draws.cols())
      std::tie(lower, upper) = std::pair(std::min(lower, mean), std::max(upper, mean));
    points[step] = {static_cast<float>(mean), static_cast<float>(lower), static_cast<float>(upper),
                    static_cast<float>(diagnoser.rhat()), static_cast<float>(diagnoser.bulk_ess())};
  }
  return points;
}

}  // namespace detail

/// Scores use every chain, since they do not depend on the frames' labels. A frame's mean is the
/// first mode's, and its interval that of all chains that found it. Each process gets the curves of
/// its own series.
BAYESTEXT_BULK std::vector<Curve> summarise_curves(std::span<const CurveDraws> chains,
                                                   const PooledFit& fit,
                                                   const CurveSummaryOptions& options = {}) {
  require_between("the interval's probability", options.interval, 0.01, 0.999);
  const Index length = detail::common_draws(chains, fit);
  if (length == 0) return {};
  const std::vector<detail::CurveSource> sources = detail::curve_sources(chains, fit);
  std::vector<Curve> curves(sources.size());
  parallel_for(std::ssize(curves), options.threads, [&](Index i) {
    curves[i] = sources[i].curve;
    curves[i].points = detail::summarise_curve(sources[i], length, options.interval);
  });
  return curves;
}

/// The score's curves, their trends and the stable frames' curves, for a `SeedVerdict`. Only steps
/// with events count.
BAYESTEXT_BULK std::vector<Published> published_curves(std::span<const CurveDraws> chains,
                                                       const PooledFit& fit) {
  const Index length = detail::common_draws(chains, fit);
  const Corpus& corpus = chains.front().plan().corpus();
  Published score{"the score's curves"};
  Published trend{"the score's trends"};
  Published frames = of_stable_components(fit, "curves");
  const auto most = static_cast<double>(chains.front().plan().draws());
  score.most_draws = trend.most_draws = most * static_cast<double>(fit.chains());
  frames.most_draws = most * static_cast<double>(fit.averaged_chains(0));
  const auto add_own = [&] {
    for (const detail::CurveSource& source : detail::curve_sources(chains, fit)) {
      const bool is_trend = source.curve.quantity.ends_with("_trend");
      if (source.frame && (is_trend || fit.stability[*source.frame] < stable_from)) continue;
      Published& of_score = is_trend ? trend : score;
      Draws draws(length, std::ssize(source.chains));
      const Range contexts =
          corpus.panel()->contexts(source.curve.series - corpus.own_series().begin);
      for (Index c = contexts.begin; c < contexts.end; ++c) {
        if (corpus.tokens(c).size() == 0) continue;
        source.read(corpus.panel()->step(c), draws);
        (source.frame ? frames : of_score).error.add(draws, source.averaged);
      }
    }
  };
  corpus.reduce(add_own, score.error, trend.error, frames.error);
  return {score, trend, frames};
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
