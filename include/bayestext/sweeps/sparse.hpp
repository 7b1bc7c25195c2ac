#pragma once

#include <bayestext/sweeps/dense.hpp>
#include <bayestext/sweeps/sparse_counts.hpp>

#include <algorithm>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

template <class Balance>
void sweep_sparsely(const Balance& balance, const std::vector<Urn>& urns, SparseLists& lists,
                    Assignments& assignments, DirichletMultinomial& words, StreamKey key,
                    Index threads);

}  // namespace detail

/// Exact, threaded, collapsed sampling in time that grows with the components that a word uses, and
/// hardly with K.
class SparseSweep : public DividedSweep {
 public:
  SparseSweep() = default;

  /// Fixes the grid's P. Otherwise it follows from the corpus and K.
  explicit SparseSweep(Index blocks) : blocks_(Grid::require_blocks(blocks)) {}

  /// A context's counts are loaded once in each round, so short contexts get fewer rounds.
  [[nodiscard]] Index grid_blocks(const Corpus& corpus, Index components) const {
    if (blocks_ > 0) return blocks_;
    const auto length =
        static_cast<std::size_t>(corpus.all_tokens() / std::max<Index>(corpus.all_contexts(), 1));
    return std::min(Grid::affordable_blocks(corpus, components),
                    std::max<Index>(8, static_cast<Index>(std::bit_floor(length / 8))));
  }

  /// A prior that replaces the `weights` of such a one has to be asked for them.
  template <detail::HasUrns Prior>
    requires(!CountsPlusPseudoCounts<Prior>)
  void operator()(Assignments& assignments, DirichletMultinomial& words, const Prior& prior,
                  StreamKey key, Index threads) const {
    DenseSweep()(assignments, words, prior, key, threads);
  }

  template <CountsPlusPseudoCounts Prior>
  void operator()(Assignments& assignments, DirichletMultinomial& words, const Prior& prior,
                  StreamKey key, Index threads) {
    const std::vector<detail::Urn> urns = detail::urns_of(prior);
    detail::sweep_sparsely(detail::balance_of(prior, urns, assignments, tables_, threads), urns,
                           lists_, assignments, words, key, threads);
  }

 private:
  Index blocks_ = 0;
  detail::SparseLists lists_;
  detail::FactorTables tables_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH

#ifndef BAYESTEXT_COMPILED
#include <bayestext/sweeps/sparse_cells.hpp>
#endif
