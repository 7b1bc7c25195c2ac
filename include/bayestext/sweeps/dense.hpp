#pragma once

#include <bayestext/sweeps/context_factor.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

template <class Factor>
void sweep_densely(const Factor& factor, Assignments& assignments, DirichletMultinomial& words,
                   StreamKey key, Index threads);
template <class Factor>
void sweep_densely(const Factor& factor, Assignments& assignments, WordWeights& words,
                   StreamKey key, Index threads);

}  // namespace detail

/// Exact, threaded sampling that weighs every component of every token, in vector lanes.
class DenseSweep : public DividedSweep {
 public:
  DenseSweep() = default;
  /// Fixes the grid's P. Otherwise it follows from the corpus and K.
  explicit DenseSweep(Index blocks) : blocks_(Grid::require_blocks(blocks)) {}

  [[nodiscard]] Index grid_blocks(const Corpus& corpus, Index components) const {
    return blocks_ > 0 ? blocks_ : Grid::affordable_blocks(corpus, components);
  }

  /// `words` is a `DirichletMultinomial` or `WordWeights`.
  template <class Words, ContextPrior Prior>
  void operator()(Assignments& assignments, Words& words, const Prior& prior, StreamKey key,
                  Index threads) {
    const auto factor = detail::make_factor(prior, assignments, tables_, threads);
    constexpr bool counts = decltype(factor)::keeps_counts;
    if (!counts) assignments.count(-1, threads);
    detail::sweep_densely(factor, assignments, words, key, threads);
    if (!counts) assignments.count(+1, threads);
  }

 private:
  Index blocks_ = 0;
  detail::FactorTables tables_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH

#ifndef BAYESTEXT_COMPILED
#include <bayestext/sweeps/dense_cells.hpp>
#endif
