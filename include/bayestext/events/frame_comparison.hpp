#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/events/new_events.hpp>

#include <Eigen/Core>

#include <cmath>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct FrameComparison {
  Index frames = 0;
  double log_likelihood_per_token = 0;
  /// How far it lies below the best, and the standard error of that difference over the events.
  double difference = 0;
  double standard_error = 0;
  Index tokens = 0;
};

/// Compares numbers of frames by their scores for the same held-out events, best first.
inline std::vector<FrameComparison> compare_frames(
    const std::vector<std::pair<Index, NewEvents>>& fits) {
  require_at_least("the number of fits to compare", std::ssize(fits), 1);
  std::vector<Index> scored;
  for (Index i = 0; const NewEvents::Kind kind : fits.front().second.kinds()) {
    if (kind == NewEvents::Kind::seen_context || kind == NewEvents::Kind::new_context) {
      scored.push_back(i);
    }
    ++i;
  }
  const Index tokens = require_at_least("the number of held-out events with a known word and dyad",
                                        std::ssize(scored), 2);
  Eigen::ArrayXXd logs(tokens, std::ssize(fits));
  for (Index i = 0; i < logs.cols(); ++i) logs.col(i) = fits[i].second.log_probabilities()(scored);
  Index best = 0;
  logs.colwise().mean().maxCoeff(&best);

  std::vector<FrameComparison> rows;
  for (Index i = 0; i < logs.cols(); ++i) {
    const Eigen::ArrayXd gaps = logs.col(i) - logs.col(best);
    const double error =
        std::sqrt((gaps - gaps.mean()).square().mean() / static_cast<double>(tokens - 1));
    rows.push_back({fits[i].first, logs.col(i).mean(), gaps.mean(), error, tokens});
  }
  sort_by(rows, [](const FrameComparison& row) { return std::pair(-row.difference, row.frames); });
  return rows;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
