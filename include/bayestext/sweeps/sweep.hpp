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

namespace bayestext {

/// Each token's component, and their counts by context.
struct Assignments {
  template <class Prior>
  Assignments(const Corpus& corpus, Index blocks, const Prior& prior)
      : grid(corpus, blocks),
        components(grid.corpus().tokens()),
        context_counts(grid.corpus().contexts(), prior.components()) {
    if (!UsesTokens<Prior>) return;
    ordered.resize(components.size());
    token_numbers.resize(components.size());
    std::int32_t next = 0;
    grid.in_corpus_order([&](Token, Index slot) { token_numbers[slot] = next++; });
  }

  Grid grid;
  /// By slot of the grid.
  std::vector<Component> components;
  Rows<Count> context_counts;

  /// Only for a prior that uses tokens: each slot's place in the corpus, and the components in that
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

/// Redraws every token's component, and keeps both count tables in step.
template <class Policy, class Prior>
concept Sweep = std::copyable<Policy> &&
                requires(Policy sweep, const Corpus& corpus, Assignments& assignments,
                         DirichletMultinomial& words, const Prior& prior, StreamKey key, Index n) {
                  // The blocks of the grid that it wants for this corpus and number of components.
                  { sweep.grid_blocks(corpus, n) } -> std::convertible_to<Index>;
                  sweep(assignments, words, prior, key, n);
                };

/// Refinement: on a team, the sweep leaves every rank with the word counts of all.
template <class Policy>
concept SpansRanks = Policy::spans_ranks;

}  // namespace bayestext
