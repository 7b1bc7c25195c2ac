#pragma once

// The schedule that the dense and sparse sweeps share. A sweep of a P by P grid is P rounds, whose
// P cells are independent given `BlockMasses`. Each cell has its own random stream, so the bits do
// not depend on the threads or the processes.

#include <bayestext/math/categorical.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/sweeps/block_masses.hpp>
#include <bayestext/sweeps/rotation.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

struct Cell {
  Rng rng;
  Index word_block;
  Range slots;
  Count* totals;
  const float* prior_masses;
  const float* masses;
};

/// A cell's place in its tokens, with the random numbers for the next few. A sampler adds what it
/// keeps for the cell.
struct Cursor {
  static constexpr Index batch = 64;

  Cell* cell;
  const Token* end;
  /// The one that is being redrawn.
  const Token* token;
  Component* component;
  const float* uniform = nullptr;
  float turn = 0;
  std::array<float, batch> uniforms = {};

  Cursor(Cell& own, Assignments& assignments)
      : cell(&own),
        end(assignments.grid.tokens().data() + own.slots.end),
        token(end - own.slots.size()),
        component(assignments.components.data() + own.slots.begin) {}

  [[nodiscard]] Index left() const { return end - token; }
  [[nodiscard]] Overrelaxation step() const { return {*uniform, turn}; }

  [[nodiscard]] float fresh_uniform() const { return draw_uniform<float>(cell->rng); }

  void advance() {
    ++token;
    ++component;
    ++uniform;
  }

  /// Returns the tokens that the random numbers last for. Batches depend on the cell alone, and not
  /// on its company, which the number of threads decides.
  Index supply() {
    if (uniform == nullptr || left() % batch == 0) {
      turn = Overrelaxation::random_turn(static_cast<float>(draw_uniform(cell->rng)));
      cell->rng.fill_uniforms(uniforms.data(), batch / simd::width);
      uniform = uniforms.data();
      for (Index ahead = batch; ahead < std::min(left(), 2 * batch);
           ahead += cache_line / Index{sizeof(Token)}) {
        simd::prefetch(token + ahead);
        simd::prefetch(component + ahead);
      }
    }
    return ((left() - 1) % batch) + 1;
  }
};

/// Calls `turn(cursors)` to redraw one token of each, until all are done. A single draw is a long
/// chain of dependent instructions; taking turns lets the processor overlap several.
template <std::derived_from<Cursor> Own, class Turn>
[[gnu::always_inline]] inline void take_turns(std::vector<Own>& cursors, const Turn& turn) {
  std::vector<Own*> active;
  active.reserve(cursors.size());
  for (Own& cursor : cursors) active.push_back(&cursor);
  while (true) {
    std::erase_if(active, [](const Own* cursor) { return cursor->left() == 0; });
    if (active.empty()) return;
    Index turns = Cursor::batch;
    for (Own* cursor : active) turns = std::min(turns, cursor->supply());
    for (const std::span<Own* const> all = active; turns > 0; --turns) turn(all);
  }
}

/// Calls `redraw(cells)` for groups of up to `interleaved` cells, on any thread, until all are
/// done.
inline void run_rounds(const Grid& grid, BlockMasses& masses, const WordPacking& packing,
                       StreamKey key, Index threads, Index interleaved,
                       FunctionRef<void(std::span<Cell>)> redraw) {
  const Index blocks = grid.blocks();
  for (Index block = 0; block < blocks; ++block) {
    Rng rng(key.child(blocks).child(block));
    masses.draw(block, rng);
  }
  const Range own = grid.cuts().own_blocks();
  const Index groups =
      std::min(own.size(), threads * (((own.size() - 1) / (threads * interleaved)) + 1));
  const Rotation rotation(grid, masses, packing);
  for (Index round = 0; round < blocks; ++round) {
    masses.normalise();
    parallel_for(groups, threads, [&](Index group) {
      const Range part = even_part(own.size(), groups, group);
      std::vector<Cell> cells;
      cells.reserve(part.size());
      for (Index block = own.begin + part.begin; block < own.begin + part.end; ++block) {
        const Index word_block = (block + round) % blocks;
        cells.push_back({.rng = Rng(key.child(round).child(block)),
                         .word_block = word_block,
                         .slots = grid.cell(block, word_block),
                         .totals = masses.totals(word_block),
                         .prior_masses = masses.prior_masses(word_block),
                         .masses = masses.masses(word_block)});
      }
      redraw(std::span(cells));
      if (round + 1 == blocks) return;
      for (Cell& cell : cells) masses.draw(cell.word_block, cell.rng);
    });
    rotation.after(round);
  }
}

/// A row of priors for ordinary words, then one for each seeded word.
inline Rows<float> word_priors(const DirichletMultinomial& words) {
  Rows<float> priors(1 + std::ssize(words.seeded_words()), words.components());
  for (Index row = 0; row < priors.rows(); ++row) {
    for (Index k = 0; k < words.components(); ++k) {
      const double extra = row == 0 ? 0 : words.extra(words.seeded_words()[row - 1], k);
      priors[row][k] = static_cast<float>(words.per_word(k) + extra);
    }
  }
  return priors;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
