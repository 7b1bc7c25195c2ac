#pragma once

// An exact update of the parameters of a Dirichlet prior, from count vectors that share it. Two
// auxiliary draws for each vector (Escobar and West 1995; Teh et al. 2006) make it conjugate.

#include <bayestext/components/conjugate.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/rows.hpp>

#include <Eigen/Core>

#include <span>

namespace bayestext {

/// The number of tables that `customers` fill in a Chinese restaurant of concentration `alpha`.
inline Count draw_tables(Count customers, double alpha, Rng& rng) {
  if (customers <= 1) return customers;
  const auto weight = static_cast<float>(alpha);
  simd::Ints opened{};
  for (Count first = 1; first < customers; first += simd::width) {
    const simd::Ints seated = simd::lane_numbers() + first;
    const simd::Floats position = (1 - rng.uniforms()) * (weight + simd::to_floats(seated));
    opened -= (position <= weight) & (seated < customers);
  }
  return 1 + simd::sum(opened);
}

/// Adds one count vector to `evidence`, which has one entry more than `alpha` and starts at zero.
inline void add_concentration_evidence(const Eigen::ArrayXd& alpha, std::span<const Count> counts,
                                       Rng& rng, Eigen::ArrayXd& evidence) {
  Count total = 0;
  simd::for_each_above(0, counts, [&](Index k, Count count) {
    evidence[k] += draw_tables(count, alpha[k], rng);
    total += count;
  });
  if (total > 0) evidence[alpha.size()] -= draw_log_beta(alpha.sum(), total, rng);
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

}  // namespace bayestext
