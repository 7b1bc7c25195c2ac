#pragma once

#include <bayestext/sweeps/dense.hpp>
#include <bayestext/sweeps/sparse.hpp>

#include <algorithm>
#include <concepts>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The sparse sweep where there are many components and the prior allows it, and otherwise the
/// dense one.
class AutomaticSweep : public DividedSweep {
 public:
  /// Wider vectors keep the dense sweep ahead for longer.
  static constexpr Index sparse_from = std::min<Index>(32 * simd::width, 384);

  [[nodiscard]] Index grid_blocks(const Corpus& corpus, Index components) const {
    return components >= sparse_from ? sparse_.grid_blocks(corpus, components)
                                     : dense_.grid_blocks(corpus, components);
  }

  template <class Words, ContextPrior Prior>
  void operator()(Assignments& assignments, Words& words, const Prior& prior, StreamKey key,
                  Index threads) {
    if constexpr (CountsPlusPseudoCounts<Prior> && std::same_as<Words, DirichletMultinomial>) {
      // Guides are dense, and a few cost nothing.
      const auto few_guides = [](const detail::Urn& urn) {
        return urn.guides == nullptr || urn.shared.size() <= 32;
      };
      if (prior.components() >= sparse_from &&
          std::ranges::all_of(detail::urns_of(prior), few_guides)) {
        sparse_(assignments, words, prior, key, threads);
        return;
      }
    }
    dense_(assignments, words, prior, key, threads);
  }

 private:
  DenseSweep dense_;
  SparseSweep sparse_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
