#pragma once

#include <bayestext/analysis/pooling.hpp>

#include <algorithm>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// What is left of fits whose model has spare components.
struct UsedComponents {
  Index count = 0;
  /// The share of the best chain's tokens that the others had.
  double dropped = 0;
  /// For each chain, its own number for each component: the named ones, and then by falling size.
  std::vector<std::vector<Index>> orders = {};
};

/// Cuts every fit down to as many components as the best one uses, before `pool`. A component is
/// used if it has a name, or else 30 tokens and a hundredth of a typical one's. No parameter of the
/// model may follow its components.
inline UsedComponents keep_used_components(std::vector<Fit>& fits) {
  const Posterior& best = fits[detail::best_first(fits).front()].posterior;
  const Index all = best.components();
  const Index named = std::ssize(best.families().front().names);
  const Eigen::ArrayXd shares = best.overall_shares().tail(all - named);
  const double least = std::max(30 / static_cast<double>(best.corpus().all_tokens()),
                                best.overall_shares().square().sum() / 100);
  UsedComponents used{std::max<Index>(named + (shares >= least).count(), 1)};
  for (const Index k : highest(-shares, all - used.count)) used.dropped += shares[k];
  for (Fit& fit : fits) {
    Eigen::ArrayXd importance = fit.posterior.overall_shares();
    importance.head(named) = 2;
    const std::vector<Index>& order = used.orders.emplace_back(highest(importance, all));
    fit.posterior.relabel(order);
    fit.posterior.keep_first(used.count);
    for (Index d = 0; d < fit.overall_shares.size(); ++d)
      reorder_columns(fit.overall_shares[d], order, all);
  }
  return used;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
