#pragma once

// A token's weight is n_kw c_k + prior_kw c_k; see `Coefficients`. The first term is zero but for
// the components that the word lists. The second is small, and its sum, the rest, is kept up to
// date (Yao, Mimno and McCallum 2009). A token is overrelaxed round the word's entries and the
// rest. Those must have an order that does not depend on the past, so they are kept sorted and free
// of zeros.

#include <bayestext/sweeps/sparse_coefficients.hpp>

#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Redraws the tokens of independent cells. `Balance` weighs the two families of a switch.
template <class Balance>
struct SparseCells {
  Balance balance;
  const std::vector<Urn>* urns;
  Assignments* assignments;
  DirichletMultinomial* words;
  SparseCounts* by_word;
  SparseCounts* by_context;
  const Rows<float>* word_priors;

  [[gnu::noinline, gnu::flatten]] void redraw(std::span<Cell> cells) const {
    const SparseCells local = *this;  // The compiler then knows that no store can change a member.
    std::vector<Place> places;
    places.reserve(cells.size());
    for (Cell& cell : cells) {
      if (cell.slots.size() == 0) continue;
      Place& place = places.emplace_back(
          Place{{cell, *assignments},
                {cell, *urns, (*word_priors)[0]},
                {1, word_priors->columns() + 1 + (LanePicker::extra_vectors * simd::width)}});
      enter(place);
      take_out(place);
    }
    take_turns(places, [&](std::span<Place* const> all) {
      for (Place* place : all) local.weigh(*place);
      for (Place* place : all) local.choose(*place);
      for (Place* place : all) local.advance(*place);
    });
  }

 private:
  struct Place : Cursor {
    Coefficients coefficients;
    Rows<float> sums;
    /// These are of the current token.
    SparseRow word = {};
    Index entry = 0;
    const float* priors = nullptr;
    float second_scale = 1;
  };

  void enter(Place& place) const {
    const Index context = place.token->context;
    place.coefficients.enter(context, (*by_context)[context],
                             assignments->context_counts.padded(context));
  }

  void take_out(Place& place) const {
    const auto [context, word] = *place.token;
    const Index k = *place.component;
    place.coefficients.add(k, -1);
    balance.add(context, k, -1);
    place.word = (*by_word)[word];
    place.entry = place.word.find(k);
    const Count others = --place.word.counts[place.entry];
    if (others == 0) {
      place.word.erase(place.entry);
      place.coefficients.zero_later(words->table().padded(word) + k);
    }
    place.priors = word_priors->padded(word_priors->rows() > 1 ? words->seeded_places()[word] : 0);
    // The token is in its entry or in the rest, in proportion to their parts of its weight.
    if (place.fresh_uniform() * (static_cast<float>(others) + place.priors[k]) >=
        static_cast<float>(others))
      place.entry = *place.word.size;
  }

  [[nodiscard]] simd::Floats balanced(const Place& place, simd::Ints components,
                                      simd::Floats weights) const {
    if constexpr (Balance::switches) {
      const auto second = (components >= static_cast<Count>(balance.split())) &
                          (components < static_cast<Count>(word_priors->columns()));
      return second ? weights * place.second_scale : weights;
    }
    return weights;
  }

  void weigh(Place& place) const {
    place.second_scale =
        balance.second_scale(place.token->context, place.token - assignments->grid.tokens().data());
    float* coefficients = place.coefficients.values();
    // The word's end mark stands for the rest.
    coefficients[word_priors->columns()] = place.priors == word_priors->padded(0)
                                               ? place.coefficients.rest(place.second_scale)
                                               : weigh_rest(place).total();
    LanePicker(place.sums.padded(0), place.word.vectors()).weigh([&, word = place.word](Index v) {
      return balanced(place, simd::load(word.components, v),
                      simd::to_floats(simd::load(word.counts, v)) *
                          simd::gather(coefficients, word.components, v));
    });
  }

  [[gnu::noinline]] LanePicker weigh_rest(Place& place) const {
    const LanePicker picker(place.sums.padded(0), word_priors->vectors());
    picker.weigh([&, coefficients = place.coefficients.values(), priors = place.priors](Index v) {
      return balanced(place, simd::lane_numbers() + static_cast<Count>(v * simd::width),
                      simd::load(priors, v) * simd::load(coefficients, v));
    });
    return picker;
  }

  void choose(Place& place) const {
    const SparseRow word = place.word;
    place.entry = LanePicker(place.sums.padded(0), word.vectors()).pick(place.entry, place.step());
    if (place.entry < *word.size) return;
    const Index k = weigh_rest(place).pick(place.fresh_uniform());
    place.entry = word.find(k);
    if (word.components[place.entry] != k) word.insert(place.entry, k);
  }

  void advance(Place& place) const {
    const Index context = place.token->context;
    const Index k = *place.component = static_cast<Component>(place.word.components[place.entry]);
    ++place.word.counts[place.entry];
    place.coefficients.add(k, +1);
    balance.add(context, k, +1);
    place.advance();
    if (place.left() == 0) {
      place.coefficients.leave();
      place.coefficients.finish(place.cell->totals);
      return;
    }
    if (place.left() > 6) {
      by_word->prefetch_start(place.token[6].word);
      by_word->prefetch_size(place.token[4].word);
      by_word->prefetch_entries(place.token[2].word);
    }
    if (place.token->context != context) {
      place.coefficients.leave();
      enter(place);
      // Contexts past the cell's last belong to another thread.
      if (place.token->context + 3 <= place.end[-1].context) {
        by_context->prefetch_size(place.token->context + 3);
        by_context->prefetch_entries(place.token->context + 1);
      }
    }
    take_out(place);
  }
};

/// Lists the counts anew, if anything else has changed them since the last sweep.
inline void follow(SparseLists& lists, const Assignments& assignments,
                   const DirichletMultinomial& words, Index threads) {
  const Corpus& corpus = assignments.grid.corpus();
  const bool same = corpus.words().data() == lists.corpus.words().data() &&
                    assignments.components == lists.components;
  if (corpus.reduce(same ? 0 : 1) == 0) return;
  lists.corpus = corpus;
  const std::vector<Index> frequencies = corpus.frequencies();
  lists.by_word = {words.table(), [&](Index word) { return frequencies[word]; }, threads};
  // A context keeps its zeros until the sweep leaves it.
  lists.by_context = {assignments.context_counts,
                      [&](Index c) { return 2 * corpus.tokens(c).size(); }, threads};
}

template <class Balance>
void sweep_sparsely(const Balance& balance, const std::vector<Urn>& urns, SparseLists& lists,
                    Assignments& assignments, DirichletMultinomial& words, StreamKey key,
                    Index threads) {
  follow(lists, assignments, words, threads);
  SparseCounts& by_word = lists.by_word;
  const Rows<float> priors = word_priors(words);
  const SparseCells<Balance> sampler{balance,           &urns,  &assignments, &words, &by_word,
                                     &lists.by_context, &priors};
  BlockMasses masses(assignments.grid, words, threads, [&](WordId word, Count* totals) {
    const auto [size, components, counts] = by_word[word];
    for (Index i = 0; i < *size; ++i) totals[components[i]] += counts[i];
  });
  const auto pack = [&](WordId word, std::vector<Count>& out) { by_word[word].pack(out); };
  const auto unpack = [&](WordId word, const Count* in) {
    return by_word[word].unpack(in, words.table()[word]);
  };
  constexpr Index interleaved = 2;  // More cells would crowd the first-level cache.
  run_rounds(assignments.grid, masses, {pack, unpack}, key, threads, interleaved,
             [&](std::span<Cell> cells) { sampler.redraw(cells); });
  masses.write_totals(words);
  by_word.write(words.table(), threads);
  lists.by_context.write(assignments.context_counts, threads);
  lists.components = assignments.components;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
