#pragma once

#include <bayestext/analysis/alignment.hpp>
#include <bayestext/analysis/diagnostics.hpp>
#include <bayestext/math/ranking.hpp>
#include <bayestext/run/fit.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Chains are averaged if all their components are this close, in total variation.
inline constexpr double same_component_distance = 0.25;
/// A chain has found a component if its own match for it is this close.
inline constexpr double recurring_distance = 0.4;
/// A component is stable if this share of the other chains found it.
inline constexpr double stable_from = 0.75;

/// Chains that found the same components, and their pooled posterior means.
struct Mode {
  /// From the best.
  std::vector<Index> chains;
  Posterior posterior;
  /// Of each component from the first mode's, in total variation.
  Eigen::ArrayXd distances;
};

/// Several chains under the best one's numbering of the components. The best chain has the highest
/// mean log joint after warm-up.
struct PooledFit {
  /// In the order of their best chains.
  std::vector<Mode> modes;
  /// One for each chain.
  std::vector<Trace> traces;
  /// For each chain, its own number for each component.
  std::vector<std::vector<Index>> orders;
  /// For each component, the share of the other chains that found it; NaN if there are none.
  Eigen::ArrayXd stability;
  /// For each component, the chains that its intervals come from: the first mode's, and then the
  /// others that found it, or all if it has a name.
  std::vector<std::vector<Index>> finders;
  /// For each chain, as its `Fit` had them.
  std::vector<KeptDraws> overall_shares;
  /// Whether the chains went on from an earlier fit, whose best chain then stays the best.
  bool continued = false;

  [[nodiscard]] const Posterior& posterior() const { return modes.front().posterior; }
  [[nodiscard]] Index chains() const { return std::ssize(traces); }
  [[nodiscard]] Index best_chain() const { return modes.front().chains.front(); }
  [[nodiscard]] bool is_stable(Index k) const { return stability[k] >= stable_from; }

  /// How many of a component's finders, from the first, its posterior means come from.
  [[nodiscard]] Index averaged_chains(Index k) const {
    return is_named(posterior().families(), k) ? chains() : std::ssize(modes.front().chains);
  }

  [[nodiscard]] Index draws_per_chain() const {
    return posterior().draws() / std::ssize(modes.front().chains);
  }

  /// Of a component's share of all tokens, with a column for each of its finders.
  [[nodiscard]] Draws overall_share_draws(Index k) const {
    Index length = std::ranges::min_element(overall_shares, {}, &KeptDraws::size)->size();
    // A run from before format 4 has only those since it was loaded.
    if (length < std::min<Index>(draws_per_chain() / 2, 32)) length = 0;
    Draws draws(length, std::ssize(finders[k]));
    for (Index i = 0; const Index chain : finders[k]) {
      for (Index d = 0; d < length; ++d) draws(d, i) = overall_shares[chain][d][orders[chain][k]];
      ++i;
    }
    return draws;
  }
};

inline Index count_differing(const Eigen::ArrayXd& distances) {
  return (distances > same_component_distance).count();
}

namespace detail {

inline std::vector<Index> best_first(const std::vector<Fit>& fits,
                                     std::optional<Index> leader = {}) {
  Eigen::ArrayXd scores = Eigen::ArrayXd::Zero(std::ssize(fits));
  for (Index i = 0; const Fit& fit : fits) {
    const Index sweeps = fit.trace.sweeps();
    if (sweeps > 0)
      scores[i] = fit.trace.column(0, std::min(fit.trace.warmup(), sweeps - 1)).mean();
    ++i;
  }
  if (leader)
    scores[require_between("the leading chain", *leader, 0, scores.size() - 1)] = HUGE_VAL;
  return highest(scores.isNaN().select(-HUGE_VAL, scores), scores.size());
}

/// Adds a chain to the first mode that has the same components, or else founds one.
inline void join_mode(std::vector<Mode>& modes, Index chain, Posterior own,
                      const Eigen::ArrayXd& distances) {
  for (Mode& mode : modes) {
    // Its distance from the best chain rules out most modes, and all but decides on the first.
    if (distances.maxCoeff() > mode.distances.maxCoeff() + same_component_distance) continue;
    if (&mode != modes.data()) {
      const Alignment alignment = align(own, mode.posterior);
      if (count_differing(alignment.distances) > 0) continue;
      own.relabel(alignment.order);
    }
    mode.posterior.merge(own);
    mode.chains.push_back(chain);
    return;
  }
  modes.push_back({{chain}, std::move(own), distances});
}

}  // namespace detail

/// Matches every chain's components to the best one's, and averages only those chains that found
/// the same ones. A `leader` counts as the best, so that its numbering holds.
BAYESTEXT_BULK PooledFit pool(std::vector<Fit> fits, std::optional<Index> leader = {}) {
  const Index chains = require_at_least("the number of chains", std::ssize(fits), 1);
  const std::vector<Index> ranking = detail::best_first(fits, leader);
  const Index components = fits.front().posterior.components();
  PooledFit pooled;
  pooled.continued = leader.has_value();
  pooled.orders.assign(chains, indices_in({0, components}));
  std::vector<Eigen::ArrayXd> distances(chains, Eigen::ArrayXd::Zero(components));
  pooled.stability.setZero(components);
  for (const Index chain : std::span(ranking).subspan(1)) {
    const Alignment alignment = align(fits[chain].posterior, fits[ranking.front()].posterior);
    fits[chain].posterior.relabel(pooled.orders[chain] = alignment.order);
    fits[chain].trace.relabel(alignment.order);
    distances[chain] = alignment.distances;
    pooled.stability += (alignment.distances <= recurring_distance).cast<double>();
  }
  pooled.stability /= static_cast<double>(chains - 1);
  for (const Index chain : ranking)
    detail::join_mode(pooled.modes, chain, std::move(fits[chain].posterior), distances[chain]);

  std::vector<const Posterior*> all;
  all.reserve(pooled.modes.size());
  for (const Mode& mode : pooled.modes) all.push_back(&mode.posterior);
  if (all.size() > 1) pooled.modes.front().posterior.pool_named(all);
  pooled.finders.assign(components, pooled.modes.front().chains);
  for (Index k = 0; k < components; ++k) {
    for (const Index chain : ranking) {
      const bool found =
          distances[chain][k] <= recurring_distance || is_named(pooled.posterior().families(), k);
      if (found && !std::ranges::contains(pooled.finders[k], chain))
        pooled.finders[k].push_back(chain);
    }
  }
  for (Fit& fit : fits) {
    pooled.traces.push_back(std::move(fit.trace));
    pooled.overall_shares.push_back(std::move(fit.overall_shares));
  }
  return pooled;
}

/// Pools the chains' copies of an observer that has `relabel` and `merge` members, from the first
/// mode. If it has `leave_out(component)` too, each component gets the draws of all its finders.
template <class Mergeable>
Mergeable pooled(std::vector<Mergeable> observers, const PooledFit& fit) {
  require_size("the list of observers", std::ssize(observers), fit.chains());
  Mergeable all = std::move(observers[fit.best_chain()]);
  constexpr bool by_component = requires { all.leave_out(Index{0}); };
  for (const Mode& mode : std::span(fit.modes).first(by_component ? fit.modes.size() : 1)) {
    for (const Index chain : mode.chains) {
      if (chain == fit.best_chain()) continue;
      observers[chain].relabel(fit.orders[chain]);
      if constexpr (by_component) {
        for (Index k = 0; k < std::ssize(fit.finders); ++k) {
          if (!std::ranges::contains(fit.finders[k], chain)) observers[chain].leave_out(k);
        }
      }
      all.merge(observers[chain]);
    }
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
