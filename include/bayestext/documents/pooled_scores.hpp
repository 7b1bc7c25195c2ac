#pragma once

#include <bayestext/analysis/pooling.hpp>
#include <bayestext/documents/inferrer.hpp>

#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Averages the predictions of all of a fit's modes, each weighted by its chains. `priors` has each
/// chain's, and `score(inferrer)` gives one mode's `DocumentScores`. `variants` has each chain's,
/// or none.
template <ContextPrior Prior, class Score>
DocumentScores pooled_scores(const std::vector<Prior>& priors, const PooledFit& fit,
                             const Score& score, std::span<const VariantMeans> variants = {}) {
  require_size("the list of priors", std::ssize(priors), fit.chains());
  DocumentScores all;
  for (const Mode& mode : fit.modes) {
    // The prior still has its chain's own numbers for the components.
    const Index chain = mode.chains.front();
    std::vector<Index> columns(fit.orders[chain].size());
    for (Index k = 0; const Index own : fit.orders[chain]) columns[own] = k++;
    const Posterior& posterior = mode.posterior;
    DocumentScores own =
        score(Inferrer(priors[chain], posterior.corpus().vocabulary(),
                       posterior.phi()(Eigen::seqN(0, posterior.phi().rows()), columns))
                  .with(variants.empty() ? VariantMeans() : variants[chain]));
    own.weight = static_cast<double>(mode.chains.size());
    chain == fit.best_chain() ? void(all = std::move(own)) : all.merge(own);
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
