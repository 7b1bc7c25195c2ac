#pragma once

#include <bayestext/math/row_loops.hpp>
#include <bayestext/sweeps/context_factor.hpp>
#include <bayestext/sweeps/dense_cells.hpp>
#include <bayestext/sweeps/rounds.hpp>

namespace bayestext {

/// Exact, threaded, collapsed sampling that weighs every component of every token, in vector lanes.
class DenseSweep {
 public:
  static constexpr bool spans_ranks = true;

  DenseSweep() = default;

  /// Fixes the grid's P. Otherwise it follows from the corpus and K.
  explicit DenseSweep(Index blocks) : blocks_(Grid::require_blocks(blocks)) {}

  [[nodiscard]] Index grid_blocks(const Corpus& corpus, Index components) const {
    return blocks_ > 0 ? blocks_ : detail::affordable_blocks(corpus, components);
  }

  template <ContextPrior Prior>
  void operator()(Assignments& assignments, DirichletMultinomial& words, const Prior& prior,
                  StreamKey key, Index threads) {
    auto factor = detail::make_factor(prior, assignments, tables_, threads);
    using Factor = decltype(factor);
    const Rows<float> priors = detail::word_priors(words);
    BlockMasses masses(assignments.grid, words, threads, [&](WordId word, Count* totals) {
      for (Index v = 0; v < priors.vectors(); ++v)
        simd::store(totals, v, simd::load(totals, v) + words.table().load(word, v));
    });
    if (!Factor::keeps_counts) assignments.count(-1, threads);
    // Long rows overlap well enough by themselves, and more cells would crowd the cache.
    const Index interleaved = words.components() <= 32 ? 8 : 4;
    detail::run_rounds(
        assignments.grid, masses, packing(words.table()), key, threads, interleaved,
        [&](std::span<detail::Cell> cells) {
          simd::with_vectors<4>(priors.vectors(), [&](auto vectors) {
            detail::DenseCells<Factor, vectors>(factor, assignments, words, priors).redraw(cells);
          });
        });
    if (!Factor::keeps_counts) assignments.count(+1, threads);
    masses.write_totals(words);
  }

 private:
  static detail::WordPacking packing(Rows<Count>& table) {
    return {[&table](WordId word, std::vector<Count>& out) {
              out.insert(out.end(), table[word].begin(), table[word].end());
            },
            [&table](WordId word, const Count* in) {
              return std::ranges::copy_n(in, table.columns(), table.padded(word)).in;
            }};
  }

  Index blocks_ = 0;
  detail::FactorTables tables_;
};

}  // namespace bayestext
