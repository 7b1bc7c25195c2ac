#pragma once

// An exact update of the parameters of a Dirichlet prior, from count vectors that share it. Two
// auxiliary draws for each vector (Escobar and West 1995; Teh et al. 2006) make it conjugate.

#include <bayestext/components/conjugate.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/rows.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The number of tables that `customers` open in a Chinese restaurant of concentration `alpha`,
/// where `seated` are already sitting.
inline Count draw_tables(Count customers, double alpha, Rng& rng, float seated = 0) {
  const Count certain = seated == 0 ? std::min(customers, 1) : 0;
  if (customers == certain) return certain;
  const auto weight = static_cast<float>(alpha);
  simd::Ints opened{};
  for (Count first = certain; first < customers; first += simd::width) {
    const simd::Ints earlier = simd::lane_numbers() + first;
    const simd::Floats position =
        (1 - rng.uniforms()) * (weight + seated + simd::to_floats(earlier));
    opened -= (position <= weight) & (earlier < customers);
  }
  return certain + simd::sum(opened);
}

/// Adds one count vector to `evidence`, which has one entry more than `alpha` and starts at zero.
/// `guides`, unless empty, are this vector's own pseudo-counts on top of `alpha`.
inline void add_concentration_evidence(const Eigen::ArrayXd& alpha, std::span<const Count> counts,
                                       Rng& rng, Eigen::ArrayXd& evidence,
                                       std::span<const float> guides = {}) {
  Count total = 0;
  simd::for_each_count(counts, [&](Index k, Count count) {
    evidence[k] += draw_tables(count, alpha[k], rng, guides.empty() ? 0 : guides[k]);
    total += count;
  });
  const double mass = std::accumulate(guides.begin(), guides.end(), alpha.sum());
  if (total > 0) evidence[alpha.size()] -= draw_log_beta(mass, total, rng);
}

/// Multiplies a learned pseudo-count by `factor`. Returns what that adds to a Metropolis-Hastings
/// log ratio: the change in its prior density, with the Jacobian.
inline double rescale_concentration(double& value, double factor, const Gamma& prior) {
  if (!within_limits(value * factor)) return -std::numeric_limits<double>::infinity();
  const double old = std::exchange(value, value * factor);
  return prior.log_density(value) - prior.log_density(old) + std::log(factor);
}

/// Redraws each entry of `alpha` under `prior`, or their common value if `symmetric`.
inline void draw_concentration(Eigen::ArrayXd& alpha, const Eigen::ArrayXd& evidence,
                               const Gamma& prior, bool symmetric, Rng& rng) {
  const Index size = alpha.size();
  const double exposure = evidence[size];
  if (symmetric) {
    const Gamma posterior{prior.shape + evidence.head(size).sum(),
                          prior.rate + (static_cast<double>(size) * exposure)};
    alpha.setConstant(draw_within_limits(posterior, alpha[0], rng));
    return;
  }
  for (Index k = 0; k < size; ++k) {
    const Gamma posterior{prior.shape + evidence[k], prior.rate + exposure};
    alpha[k] = draw_within_limits(posterior, alpha[k], rng);
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
