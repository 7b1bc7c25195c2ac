#pragma once

#include <bayestext/core/error.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <numeric>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

inline std::vector<Index> indices_in(Range range) {
  std::vector<Index> all(range.size());
  std::ranges::iota(all, range.begin);
  return all;
}

/// The places of the `count` highest scores, highest first. Of equals, the earlier comes first.
template <class Place = Index>
std::vector<Place> highest(const Eigen::ArrayXd& scores, Index count) {
  std::vector<Place> order(scores.size());
  std::ranges::iota(order, 0);
  const auto higher = [&](Place a, Place b) {
    return scores[a] != scores[b] ? scores[a] > scores[b] : a < b;
  };
  const auto end =
      order.begin() + std::min(require_at_least("the number to rank", count, 0), scores.size());
  end == order.end() ? std::sort(order.begin(), end, higher)
                     : std::partial_sort(order.begin(), end, order.end(), higher);
  return {order.begin(), end};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
