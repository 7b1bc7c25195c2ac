#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/core/random.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/sweeps/grid.hpp>

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Each token's component, and their counts by context.
struct Assignments {
  template <class Prior>
  Assignments(const Corpus& corpus, Index blocks, const Prior& prior, bool in_order = false)
      : grid(corpus, blocks),
        components(grid.corpus().tokens()),
        context_counts(grid.corpus().contexts(), prior.components()) {
    if (!UsesTokens<Prior> && !in_order) return;
    ordered.resize(components.size());
    token_numbers.resize(components.size());
    std::int32_t next = 0;
    grid.in_corpus_order([&](Token, Index slot) { token_numbers[slot] = next++; });
  }

  Grid grid;
  /// By slot of the grid.
  std::vector<Component> components;
  Rows<Count> context_counts;

  /// Only if a policy uses tokens: each slot's place in the corpus, and the components in that
  /// order as of the last `update_ordered`.
  std::vector<std::int32_t> token_numbers;
  std::vector<Component> ordered;

  [[nodiscard]] Contexts contexts() const { return {&context_counts, &grid.corpus(), ordered}; }
  [[nodiscard]] Context context(Index index) const { return contexts()[index]; }

  /// What `weights` gets for the token in `slot`.
  [[nodiscard]] Context drawing(Index slot) const {
    const Index index = grid.tokens()[slot].context;
    Context context{index, context_counts[index]};
    if (!token_numbers.empty()) context.token = token_numbers[slot];
    return context;
  }

  [[nodiscard]] std::vector<Component> in_corpus_order() const {
    std::vector<Component> all(components.size());
    auto* next = all.data();
    grid.in_corpus_order([&](Token, Index slot) { *next++ = components[slot]; });
    return all;
  }

  /// Starts anew, with `choose(slot)` called in the corpus's order.
  void assign(FunctionRef<Index(Index)> choose) {
    context_counts.fill(0);
    grid.in_corpus_order([&](Token token, Index slot) {
      components[slot] = static_cast<Component>(choose(slot));
      ++context_counts[token.context][components[slot]];
    });
    update_ordered(1);
  }

  /// Replaces the counts in `words` with those of all contexts.
  void count_words(DirichletMultinomial& words) const {
    words.clear();
    for (Index slot = 0; const Token token : grid.tokens())
      words.add(token.word, components[slot++]);
    grid.corpus().reduce(words.table().cells());
    grid.corpus().reduce(words.totals());
  }

  /// Adds `change` to the context's count of every token.
  void count(Count change, Index threads) {
    parallel_for(grid.blocks(), threads, [&](Index block) {
      const auto cell = [&](Index slot) {
        return &context_counts[grid.tokens()[slot].context][components[slot]];
      };
      const Range slots = grid.slots(block);
      for (Index slot = slots.begin; slot < slots.end; ++slot) {
        simd::prefetch(cell(std::min(slot + 24, slots.end - 1)));
        *cell(slot) += change;
      }
    });
  }

  void update_ordered(Index threads) {
    if (ordered.empty()) return;
    parallel_for(grid.blocks(), threads, [&](Index block) {
      const Range slots = grid.slots(block);
      for (Index slot = slots.begin; slot < slots.end; ++slot) {
        ordered[token_numbers[slot]] = components[slot];
      }
    });
  }

  /// Component k takes the tokens of component `order[k]`.
  void relabel(std::span<const Index> order) {
    std::vector<Component> new_number(order.size());
    for (Component k = 0; const Index old : order) new_number[old] = k++;
    for (auto* list : {&components, &ordered}) {
      for (Component& k : *list) k = new_number[k];
    }
    context_counts.reorder_columns(order);
  }
};

/// An explicit word factor's `weights`, as `(word, context, out)`.
using WordWeights = FunctionRef<void(WordId, Index, std::span<float>)>;

/// Redraws every token's component, and keeps both count tables in step.
template <class Policy, class Prior>
concept Sweep = std::copyable<Policy> &&
                requires(Policy sweep, const Corpus& corpus, Assignments& assignments,
                         DirichletMultinomial& words, const Prior& prior, StreamKey key, Index n) {
                  // The blocks of the grid that it wants for this corpus and number of components.
                  { sweep.grid_blocks(corpus, n) } -> std::convertible_to<Index>;
                  sweep(assignments, words, prior, key, n);
                };

}  // namespace bayestext::inline BAYESTEXT_WIDTH
