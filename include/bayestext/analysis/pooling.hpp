#pragma once

#include <bayestext/analysis/alignment.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/run/fit.hpp>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Chains that found the same components, and their pooled posterior means.
struct Mode {
  std::vector<Index> chains;
  Posterior posterior;
  /// Of each component from the first mode's, in total variation.
  Eigen::ArrayXd distances;
};

/// Several chains under one numbering of the components.
struct PooledFit {
  /// The mode with the most chains comes first; among equals, that with the earliest chain.
  std::vector<Mode> modes;
  /// One for each chain.
  std::vector<Trace> traces;
  /// For each chain, its own number for each component.
  std::vector<std::vector<Index>> orders;

  [[nodiscard]] const Posterior& posterior() const { return modes.front().posterior; }
};

/// Two components count as one if their word distributions are this close, in total variation.
inline constexpr double same_component_distance = 0.25;

inline Index count_differing(const Eigen::ArrayXd& distances) {
  return (distances > same_component_distance).count();
}

namespace detail {

/// Each chain joins the first group whose founder has the same components.
inline std::vector<std::vector<Index>> group_chains(const std::vector<Fit>& fits) {
  std::vector<std::vector<Index>> groups;
  for (Index i = 0; i < std::ssize(fits); ++i) {
    const auto group = std::ranges::find_if(groups, [&](const std::vector<Index>& chains) {
      return count_differing(align(fits[i].posterior, fits[chains.front()].posterior).distances) ==
             0;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(i);
  }
  sort_by(groups,
          [](const auto& chains) { return std::pair(-std::ssize(chains), chains.front()); });
  return groups;
}

}  // namespace detail

/// Aligns the chains' components, and averages only those chains that found the same ones.
BAYESTEXT_BULK PooledFit pool(std::vector<Fit> fits) {
  require_at_least("the number of chains", std::ssize(fits), 1);
  PooledFit pooled;
  pooled.orders.assign(fits.size(), std::vector<Index>(fits.front().posterior.components()));
  const auto relabel = [&](Index chain, const Posterior& reference) {
    const Alignment alignment = align(fits[chain].posterior, reference);
    fits[chain].posterior.relabel(alignment.order);
    fits[chain].trace.relabel(alignment.order);
    pooled.orders[chain] = alignment.order;
    return alignment.distances;
  };
  for (const std::vector<Index>& chains : detail::group_chains(fits)) {
    const Index founder = chains.front();
    std::iota(pooled.orders[founder].begin(), pooled.orders[founder].end(), 0);
    Eigen::ArrayXd distances = Eigen::ArrayXd::Zero(fits[founder].posterior.components());
    if (!pooled.modes.empty()) distances = relabel(founder, pooled.posterior());
    Posterior& merged =
        pooled.modes.emplace_back(Mode{chains, std::move(fits[founder].posterior), distances})
            .posterior;
    for (const Index chain : std::span(chains).subspan(1)) {
      relabel(chain, merged);
      merged.merge(fits[chain].posterior);
    }
  }
  for (Fit& fit : fits) pooled.traces.push_back(std::move(fit.trace));
  return pooled;
}

/// Pools the chains' copies of an observer that has `relabel` and `merge` members, as `fit` pooled
/// its posterior.
template <class Mergeable>
Mergeable pooled(std::vector<Mergeable> observers, const PooledFit& fit) {
  require_size("the list of observers", std::ssize(observers), std::ssize(fit.orders));
  const std::vector<Index>& chains = fit.modes.front().chains;
  Mergeable all = std::move(observers[chains.front()]);
  for (const Index chain : std::span(chains).subspan(1)) {
    observers[chain].relabel(fit.orders[chain]);
    all.merge(observers[chain]);
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
