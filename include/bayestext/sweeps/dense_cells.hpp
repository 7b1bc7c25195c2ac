#pragma once

#include <bayestext/math/categorical.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/sweeps/block_masses.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace bayestext::detail {

/// One cell of a round, and how far its tokens have been redrawn.
struct Cell {
  static constexpr Index batch = 64;

  Rng rng;
  Index word_block;
  Range slots;
  Count* totals;
  const float* prior_masses;
  const float* masses;
  /// masses / (totals + prior_masses), and zero in the padding.
  float* scales;
  std::array<float, batch> uniforms = {};

  void rescale(Index k) const {
    scales[k] = masses[k] / (static_cast<float>(totals[k]) + prior_masses[k]);
  }
};

/// Redraws the tokens of independent cells, one token from each in turn. A single draw is a long
/// chain of dependent instructions; taking turns lets the processor overlap several.
/// `Vectors` is the number of vectors in a row, or 0 if it is known only at run time.
template <class Factor, Index Vectors>
class CellSampler {
 public:
  /// `word_priors` has a row for ordinary words, then one for each raised word.
  CellSampler(const Factor& factor, Assignments& assignments, DirichletMultinomial& words,
              const Rows<float>& word_priors, Rows<float>& scratch)
      : factor_(factor),
        tokens_(assignments.grid.tokens().data()),
        components_(assignments.components.data()),
        word_counts_(words.table().padded(0)),
        word_priors_(word_priors.padded(0)),
        prior_rows_(word_priors.rows() > 1 ? words.raised_places().data() : nullptr),
        sums_(scratch.padded(0)),
        weights_(scratch.padded(1)),
        vectors_(word_priors.vectors()) {}

  [[gnu::noinline, gnu::flatten]] void run(std::vector<Cell*> cells) const {
    const CellSampler local = *this;  // The compiler then knows that no store can change a member.
    const auto finished = [](const Cell* cell) { return cell->slots.size() == 0; };
    std::erase_if(cells, finished);
    for (const Cell* cell : cells) local.count(*cell, cell->slots.begin, -1);
    while (!cells.empty()) {
      Index turns = Cell::batch;
      for (Cell* cell : cells) {
        turns = std::min(turns, cell->slots.size());
        // A cell's uniforms must not depend on its company, which the number of threads decides.
        if (cell->slots.size() % Cell::batch != 0) {
          turns = std::min(turns, cell->slots.size() % Cell::batch);
        } else {
          refill(*cell);
        }
      }
      for (Index turn = 0; turn < turns; ++turn) {
        // All draws come first: a store to an address still unknown would hold up later loads.
        for (const Cell* cell : cells) local.draw(*cell);
        for (Cell* cell : cells) local.advance(*cell);
      }
      std::erase_if(cells, finished);
    }
  }

  static void refill(Cell& cell) {
    for (Index v = 0; v < Cell::batch / simd::width; ++v) {
      simd::store(cell.uniforms.data(), v, cell.rng.uniforms());
    }
  }

 private:
  static constexpr Index lookahead = 4;

  [[nodiscard]] Index vectors() const { return Vectors > 0 ? Vectors : vectors_; }
  [[nodiscard]] Index row(Index index) const { return index * vectors() * simd::width; }

  void count(const Cell& cell, Index slot, Count change) const {
    const auto [context, word] = tokens_[slot];
    const Index k = components_[slot];
    factor_.add(context, row(context), k, change);
    word_counts_[row(word) + k] += change;
    cell.totals[k] += change;
    cell.rescale(k);
  }

  /// The cell's first token is out of the counts, and gets its new component.
  void draw(const Cell& cell) const {
    const Index slot = cell.slots.begin;
    const auto [context, word] = tokens_[slot];
    const auto context_factor = factor_.lanes(context, row(context), slot, weights_);
    const Count* counts = word_counts_ + row(word);
    const float* priors = word_priors_ + (prior_rows_ == nullptr ? 0 : row(prior_rows_[word]));
    const float* scales = cell.scales;
    const auto weight = [&](Index v) {
      const simd::Floats word_factor =
          (simd::to_floats(simd::load(counts, v)) + simd::load(priors, v)) * simd::load(scales, v);
      return context_factor(v) * word_factor;
    };
    const float uniform = cell.uniforms[(cell.slots.size() - 1) & (Cell::batch - 1)];
    components_[slot] = static_cast<Component>(pick_in_lanes(vectors(), weight, uniform, sums_));
  }

  /// Puts that token back into the counts, and takes the next one out.
  void advance(Cell& cell) const {
    const Index slot = cell.slots.begin++;
    const Index left = cell.slots.size();
    count(cell, slot, +1);
    if (left > 0) count(cell, slot + 1, -1);
    if (left >= lookahead) prefetch(tokens_[slot + lookahead]);
  }

  void prefetch(Token token) const {
    for (Index v = 0; v < vectors(); v += 64 / simd::bytes) {
      simd::prefetch(word_counts_ + row(token.word) + (v * simd::width));
      factor_.prefetch(row(token.context), v);
    }
  }

  Factor factor_;
  const Token* tokens_;
  Component* components_;
  Count* word_counts_;
  const float* word_priors_;
  const WordId* prior_rows_;
  float* sums_;
  float* weights_;
  Index vectors_;
};

}  // namespace bayestext::detail
