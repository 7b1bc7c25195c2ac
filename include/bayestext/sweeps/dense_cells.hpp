#pragma once

#include <bayestext/math/categorical.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/sweeps/rounds.hpp>

#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Redraws the tokens of independent cells. `Vectors` is the number of vectors in a row, or 0 if it
/// is known only at run time.
template <class Factor, Index Vectors>
class DenseCells {
 public:
  DenseCells(const Factor& factor, Assignments& assignments, DirichletMultinomial& words,
             const Rows<float>& word_priors)
      : factor_(factor),
        assignments_(&assignments),
        tokens_(assignments.grid.tokens().data()),
        word_counts_(words.table().padded(0)),
        word_priors_(word_priors.padded(0)),
        prior_rows_(word_priors.rows() > 1 ? words.seeded_places().data() : nullptr),
        size_(word_priors.columns()),
        vectors_(word_priors.vectors()),
        short_visits_(assignments.grid.tokens_per_visit() < 8) {}

  [[gnu::noinline, gnu::flatten]] void redraw(std::span<Cell> cells) const {
    const DenseCells local = *this;  // The compiler then knows that no store can change a member.
    Rows<float> scratch(std::ssize(cells),
                        row(sums + 1) + (LanePicker::extra_vectors * simd::width));
    std::vector<Place> places;
    places.reserve(cells.size());
    for (Cell& cell : cells) {
      Place& place = places.emplace_back(
          Place{{cell, *assignments_}, scratch.padded(std::ssize(places)), cell.totals});
      std::copy_n(cell.masses, size_, place.rows + row(masses));
      std::copy_n(cell.prior_masses, size_, place.rows + row(prior_masses));
      for (Index k = 0; k < size_; ++k) rescale(place, k, cell.totals[k]);
      if (place.left() > 0) take_out(place);
    }
    take_turns(places, [&](std::span<Place* const> all) {
      // Short stages overlap better, and a store to an address still unknown would hold up later
      // loads.
      for (const Place* place : all) local.weigh(*place);
      for (const Place* place : all) local.choose(*place);
      for (Place* place : all) local.advance(*place);
    });
  }

 private:
  static constexpr Index lookahead = 4;

  /// A cell's rows of floats. The scales are masses / (totals + prior masses), with zeros as
  /// padding.
  enum Row : std::uint8_t { scales, masses, prior_masses, asked_weights, sums };

  struct Place : Cursor {
    float* rows;
    Count* totals;
    /// Of the current token.
    Count* word_counts = nullptr;
    Index context_row = 0;
    float second_scale = 1;
  };

  [[nodiscard]] Index vectors() const { return Vectors > 0 ? Vectors : vectors_; }
  [[nodiscard]] Index row(Index index) const { return index * vectors() * simd::width; }
  [[nodiscard]] Count* counts_of(WordId word) const {
    return word_counts_ + (word * Rows<Count>::stride_for(vectors(), true));
  }
  [[nodiscard]] LanePicker picker(const Place& place) const {
    return {place.rows + row(sums), vectors()};
  }

  void rescale(const Place& place, Index k, Count total) const {
    float* rows = place.rows + k;
    rows[row(scales)] = rows[row(masses)] / (static_cast<float>(total) + rows[row(prior_masses)]);
  }

  void count(const Place& place, Count change) const {
    const Index k = *place.component;
    factor_.add(place.token->context, place.context_row, k, change);
    place.word_counts[k] += change;
    rescale(place, k, place.totals[k] += change);
  }

  void take_out(Place& place) const {
    place.word_counts = counts_of(place.token->word);
    place.context_row = row(place.token->context);
    count(place, -1);
    place.second_scale = factor_.second_scale(place.token->context, place.token - tokens_);
  }

  void weigh(const Place& place) const {
    const auto context_factor = factor_.lanes(place.context_row, place.token - tokens_,
                                              place.second_scale, place.rows + row(asked_weights));
    const float* priors =
        word_priors_ + (prior_rows_ == nullptr ? 0 : row(prior_rows_[place.token->word]));
    picker(place).weigh([&, counts = place.word_counts, scale = place.rows + row(scales)](Index v) {
      const simd::Floats word_factor =
          (simd::to_floats(simd::load(counts, v)) + simd::load(priors, v)) * simd::load(scale, v);
      return context_factor(v) * word_factor;
    });
  }

  void choose(const Place& place) const {
    *place.component = static_cast<Component>(picker(place).pick(*place.component, place.step()));
  }

  void advance(Place& place) const {
    count(place, +1);
    place.advance();
    if (place.left() > lookahead) {
      prefetch(place.token[lookahead]);
    } else if (place.left() == 0) {
      return;
    }
    take_out(place);
  }

  void prefetch(Token token) const {
    constexpr Index line = cache_line / simd::bytes;
    const Index end = vectors();
#pragma GCC unroll 4
    for (Index v = 0; v < end; v += line) simd::prefetch(counts_of(token.word) + (v * simd::width));
    if (!short_visits_) return;
#pragma GCC unroll 4
    for (Index v = 0; v < end; v += line) factor_.prefetch(row(token.context), v);
  }

  Factor factor_;
  Assignments* assignments_;
  const Token* tokens_;
  Count* word_counts_;
  const float* word_priors_;
  const WordId* prior_rows_;
  Index size_;
  Index vectors_;
  bool short_visits_;
};

template <class Factor>
void sweep_densely(const Factor& factor, Assignments& assignments, DirichletMultinomial& words,
                   StreamKey key, Index threads) {
  Rows<Count>& table = words.table();
  const Rows<float> priors = word_priors(words);
  BlockMasses masses(assignments.grid, words, threads, [&](WordId word, Count* totals) {
    for (Index v = 0; v < priors.vectors(); ++v)
      simd::store(totals, v, simd::load(totals, v) + table.load(word, v));
  });
  const auto pack = [&](WordId word, std::vector<Count>& out) {
    for (const Count count : table[word]) out.push_back(count);
  };
  const auto unpack = [&](WordId word, const Count* in) {
    std::copy_n(in, table.columns(), table.padded(word));
    return in + table.columns();
  };
  // Long rows overlap well enough by themselves, and more cells would crowd the cache.
  const Index interleaved = words.components() <= 32 ? 8 : 4;
  run_rounds(assignments.grid, masses, {pack, unpack}, key, threads, interleaved,
             [&](std::span<Cell> cells) {
               simd::with_vectors<Factor::unrolled>(priors.vectors(), [&](auto vectors) {
                 DenseCells<Factor, vectors>(factor, assignments, words, priors).redraw(cells);
               });
             });
  masses.write_totals(words);
}

/// Given explicit word distributions, contexts are independent, and need no rounds.
template <class Factor>
void sweep_densely(const Factor& factor, Assignments& assignments, WordWeights& words,
                   StreamKey key, Index threads) {
  const Rows<Count>& counts = assignments.context_counts;
  parallel_for(assignments.grid.blocks(), threads, [&](Index block) {
    Rng rng(key.child(block));
    Rows<float> rows(2, counts.columns());
    Rows<float> sums(1, counts.stride() + (LanePicker::extra_vectors * simd::width));
    const LanePicker picker(sums.padded(0), counts.vectors());
    const Range slots = assignments.grid.slots(block);
    for (Index slot = slots.begin; slot < slots.end; ++slot) {
      const auto [context, word] = assignments.grid.tokens()[slot];
      const Index row = context * counts.stride();
      Component& k = assignments.components[slot];
      factor.add(context, row, k, -1);
      words(word, context, rows[0]);
      const auto context_factor =
          factor.lanes(row, slot, factor.second_scale(context, slot), rows.padded(1));
      picker.weigh([&](Index v) { return context_factor(v) * rows.load(0, v); });
      k = static_cast<Component>(picker.pick(draw_uniform<float>(rng)));
      factor.add(context, row, k, +1);
    }
  });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
