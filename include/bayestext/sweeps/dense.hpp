#pragma once

#include <bayestext/core/parallel.hpp>
#include <bayestext/sweeps/block_masses.hpp>
#include <bayestext/sweeps/context_factor.hpp>
#include <bayestext/sweeps/dense_cells.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <algorithm>
#include <vector>

namespace bayestext {

/// Exact parallel collapsed Gibbs sampling on a grid of P by P cells, in vector lanes. A sweep is P
/// rounds, whose P cells are independent given `BlockMasses`. The bits do not depend on the
/// threads.
class DenseSweep {
 public:
  DenseSweep() = default;
  /// Fixes P, which bounds the useful threads. Otherwise it follows from the corpus and K.
  explicit DenseSweep(Index blocks)
      : blocks_(require_between("the number of grid blocks", blocks, 1, Grid::max_blocks)) {}

  /// The masses cost K P^2 gamma draws a sweep, which is held to a small share of the tokens. Eight
  /// blocks, enough for two threads to interleave, are worth a larger share.
  [[nodiscard]] Index grid_blocks(const Corpus& corpus, Index components) const {
    if (blocks_ > 0) return blocks_;
    Index blocks = 1;
    for (const Index more : {2, 4, 8, 16, 32, 64}) {
      const Index tokens_per_draw = more <= 8 ? 20 : 150;
      if (components * more * more * tokens_per_draw <= corpus.tokens()) blocks = more;
    }
    return blocks;
  }

  template <ContextPrior Prior>
  void operator()(Assignments& assignments, DirichletMultinomial& words, const Prior& prior,
                  StreamKey key, Index threads) {
    sweep(detail::make_factor(prior, assignments, tables_, threads), assignments, words, key,
          threads);
  }

 private:
  template <class Factor>
  static void sweep(const Factor& factor, Assignments& assignments, DirichletMultinomial& words,
                    StreamKey key, Index threads) {
    const Rows<float> priors = word_priors(words);
    const Index blocks = assignments.grid.blocks();
    BlockMasses masses(assignments.grid, words, threads);
    parallel_for(blocks, threads, [&](Index block) {
      Rng rng(key.child(blocks).child(block));
      masses.draw(block, rng);
    });

    // Long rows overlap well enough by themselves, and more cells would crowd the cache.
    const Index interleaved = words.components() <= 32 ? 8 : 4;
    const Index groups = std::min(blocks, threads * (((blocks - 1) / (threads * interleaved)) + 1));
    for (Index round = 0; round < blocks; ++round) {
      masses.normalise();
      parallel_for(groups, threads, [&](Index group) {
        const Range context_blocks = even_part(blocks, groups, group);
        Rows<float> scratch(2 + context_blocks.size(), words.components());
        std::vector<detail::Cell> cells;
        for (Index block = context_blocks.begin; block < context_blocks.end; ++block) {
          const Index word_block = (block + round) % blocks;
          cells.push_back({.rng = Rng(key.child(round).child(block)),
                           .word_block = word_block,
                           .slots = assignments.grid.cell(block, word_block),
                           .totals = masses.totals(word_block),
                           .prior_masses = masses.prior_masses(word_block),
                           .masses = masses.masses(word_block),
                           .scales = scratch.padded(2 + std::ssize(cells))});
        }
        redraw_cells(cells, factor, assignments, words, priors, scratch);
        if (round + 1 == blocks) return;
        for (detail::Cell& cell : cells) masses.draw(cell.word_block, cell.rng);
      });
    }
    masses.write_totals(words);
  }

  static Rows<float> word_priors(const DirichletMultinomial& words) {
    Rows<float> priors(1 + std::ssize(words.raised_words()), words.components());
    for (Index row = 0; row < priors.rows(); ++row) {
      for (Index k = 0; k < words.components(); ++k) {
        const double extra = row == 0 ? 0 : words.extra(words.raised_words()[row - 1], k);
        priors[row][k] = static_cast<float>(words.per_word(k) + extra);
      }
    }
    return priors;
  }

  template <Index Vectors = 8, class Factor>
  static void redraw_cells(std::vector<detail::Cell>& cells, const Factor& factor,
                           Assignments& assignments, DirichletMultinomial& words,
                           const Rows<float>& priors, Rows<float>& scratch) {
    if constexpr (Vectors > 0) {
      if (priors.vectors() != Vectors) {
        return redraw_cells<Vectors - 1>(cells, factor, assignments, words, priors, scratch);
      }
    }
    using Sampler = detail::CellSampler<Factor, Vectors>;
    std::vector<detail::Cell*> turns;
    for (detail::Cell& cell : cells) {
      for (Index k = 0; k < words.components(); ++k) cell.rescale(k);
      Sampler::refill(cell);
      turns.push_back(&cell);
    }
    Sampler(factor, assignments, words, priors, scratch).run(turns);
  }

  Index blocks_ = 0;
  detail::FactorTables tables_;
};

}  // namespace bayestext
