#pragma once

#include <bayestext/math/assignment.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How one chain's components answer to another's.
struct Alignment {
  /// The chain's own number for each of the reference's components.
  std::vector<Index> order;
  /// The total variation distance between each pair's word distributions.
  Eigen::ArrayXd distances;
};

/// Pairs components within each family so that their word distributions overlap most. Named ones
/// answer to themselves.
inline Alignment align(const Posterior& chain, const Posterior& reference) {
  require_size("the phi of a chain to align", chain.phi().size(), reference.phi().size());
  Alignment alignment{{}, Eigen::ArrayXd::Zero(reference.components())};
  for (const Family& family : reference.families()) {
    Range range = family.components;
    for (std::size_t i = 0; i < family.names.size(); ++i) alignment.order.push_back(range.begin++);
    if (range.size() == 0) continue;
    const auto roots = [&](const Posterior& posterior) -> Eigen::MatrixXd {
      return posterior.phi().middleCols(range.begin, range.size()).cast<double>().sqrt();
    };
    const Eigen::MatrixXd overlap = roots(reference).transpose() * roots(chain);
    for (const Index k : cheapest_assignment(-overlap.array())) {
      alignment.order.push_back(range.begin + k);
    }
  }
  for (Index w = 0; w < chain.phi().rows(); ++w) {
    for (Index k = 0; k < chain.components(); ++k) {
      alignment.distances[k] +=
          std::abs(chain.phi()(w, alignment.order[k]) - reference.phi()(w, k)) / 2;
    }
  }
  return alignment;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
