#pragma once

#include <bayestext/math/ranking.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/priors/word_factor.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <algorithm>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// The components that a search may fill as it likes, by falling prior weight. They have no name
/// and no seeds, and no context or word tells them apart before it has tokens. Names give the
/// families a meaning, so with any, only the first family is searched.
template <class Prior, class Words>
std::vector<Index> free_components(const Corpus& corpus, const Prior& prior, const Words& words) {
  const std::vector<Family> families = families_of(prior);
  const bool named =
      std::ranges::any_of(families, [](const Family& own) { return !own.names.empty(); });
  const Index end = named ? families.front().components.end : prior.components();
  std::vector<Index> free;
  for (Index k = std::ssize(families.front().names); k < end; ++k) {
    if constexpr (Emission<Words>) {
      if (words.counts().has_extra_prior(k)) continue;
    }
    free.push_back(k);
  }
  // Words that are never learned have their meaning already.
  if (free.size() < 2 || !(Emission<Words> || Updates<Words>)) return {};

  const std::vector<Count> none(prior.components());
  std::vector<float> weights(prior.components());
  Eigen::ArrayXd first;
  Eigen::ArrayXd own(std::ssize(free));
  bool alike = true;
  const auto compare = [&] {
    for (Index c = 0; c < corpus.contexts() && alike; ++c) {
      prior.weights({c, none}, weights);
      for (Index i = 0; i < own.size(); ++i) own[i] = weights[free[i]];
      own /= own.sum();
      if (first.size() == 0) first = own;
      alike = ((own - first).abs() < 1e-3 * first).all();
    }
  };
  corpus.reduce(compare, first, alike);
  if (!alike) return {};
  std::vector<Index> ordered = highest(first, first.size());
  for (Index& k : ordered) k = free[k];
  return ordered;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
