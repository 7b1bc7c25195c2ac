#pragma once

#include <bayestext/analysis/verdict.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/parallel/threads.hpp>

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
  /// "score", "rate" or a frame's name for each step's own value; the same with "_trend" for the
  /// smooth trend. "conflict_intensity" and "cooperation_intensity" have none.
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

/// Where the draws of one curve lie.
struct CurveSource {
  Curve curve;
  /// None unless it is a frame's share.
  std::optional<Index> frame = {};
  Index chains = 0;
  /// The mean is of this many chains, from the first.
  Index averaged = 0;
  /// Each draw's value at the first step, chain after chain.
  std::vector<const float*> rows = {};

  [[nodiscard]] Draws at(Index step) const {
    Draws draws(std::ssize(rows) / chains, chains);
    for (Index i = 0; const float* row : rows) draws(i++) = row[step];
    return draws;
  }

  /// Calls `row(chain, its number for the frame, draw)` for `length` draws of each chain that
  /// counts. Without a frame, all do.
  void find_rows(const PooledFit& fit, Index length,
                 FunctionRef<const float*(Index, Index, Index)> row) {
    const std::vector<Index> counted = frame ? fit.finders[*frame] : indices_in({0, fit.chains()});
    chains = std::ssize(counted);
    averaged = frame ? fit.averaged_chains(*frame) : chains;
    for (const Index chain : counted) {
      for (Index d = 0; d < length; ++d)
        rows.push_back(row(chain, frame ? fit.orders[chain][*frame] : 0, d));
    }
  }

  [[nodiscard]] Curve summary(Index steps, double interval) const {
    Diagnoser diagnoser(std::ssize(rows) / chains, chains);
    Curve whole = curve;
    for (Index step = 0; step < steps; ++step) {
      const Draws draws = at(step);
      diagnoser.load(draws);
      const double mean = draws.leftCols(averaged).mean();
      double lower = diagnoser.quantile((1 - interval) / 2);
      double upper = diagnoser.quantile((1 + interval) / 2);
      // One chain among many may lie outside the rest.
      if (averaged < chains)
        std::tie(lower, upper) = std::pair(std::min(lower, mean), std::max(upper, mean));
      whole.points.push_back({static_cast<float>(mean), static_cast<float>(lower),
                              static_cast<float>(upper), static_cast<float>(diagnoser.rhat()),
                              static_cast<float>(diagnoser.bulk_ess())});
    }
    return whole;
  }
};

/// Chains that were stopped early cut the others to their length.
template <class Kept>
Index common_draws(std::span<const Kept> chains, const PooledFit& fit) {
  require_size("the list of chains' curves", std::ssize(chains), fit.chains());
  return std::ranges::min_element(chains, {}, &Kept::draws)->draws();
}

/// Gathers the score's curves, their trends and the stable frames' curves, for a `SeedVerdict`.
class PublishedCurves {
 public:
  /// A chain keeps at most `draws`.
  PublishedCurves(const PooledFit& fit, Index draws)
      : fit_(&fit), frames_(of_stable_components(fit, "curves")) {
    score_.most_draws = trend_.most_draws = static_cast<double>(draws * fit.chains());
    frames_.most_draws = static_cast<double>(draws * fit.averaged_chains(0));
  }

  void add(const CurveSource& source, Index step) {
    const bool is_trend = source.curve.quantity.ends_with("_trend");
    if (source.frame && (is_trend || fit_->stability[*source.frame] < stable_from)) return;
    Published& of_score = is_trend ? trend_ : score_;
    (source.frame ? frames_ : of_score).error.add(source.at(step), source.averaged);
  }

  /// Each process's `add_own` calls `add`.
  std::vector<Published> of_all(FunctionRef<void()> add_own) {
    fit_->posterior().corpus().reduce(add_own, score_.error, trend_.error, frames_.error);
    return {score_, trend_, frames_};
  }

 private:
  const PooledFit* fit_;
  Published score_{"the score's curves"};
  Published trend_{"the score's trends"};
  Published frames_;
};

}  // namespace detail

}  // namespace bayestext::inline BAYESTEXT_WIDTH
