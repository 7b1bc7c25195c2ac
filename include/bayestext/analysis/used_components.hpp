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
/// used if it has a name, or a twentieth of an even share of the tokens. No parameter of the model
/// may follow its components.
inline UsedComponents keep_used_components(std::vector<Fit>& fits) {
  const Posterior& best = fits[detail::best_first(fits).front()].posterior;
  const Index all = best.components();
  const Index named = std::ssize(best.families().front().names);
  const Eigen::ArrayXd shares = best.overall_shares().tail(all - named);
  const auto is_used = shares >= 0.05 / static_cast<double>(all);
  UsedComponents used{named + is_used.count(), is_used.select(0, shares).sum()};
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
