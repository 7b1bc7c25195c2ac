#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/core/random.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/sweeps/grid.hpp>

#include <concepts>
#include <vector>

namespace bayestext {

/// Each token's component, and their counts by context.
struct Assignments {
  Grid grid;
  /// By slot of the grid.
  std::vector<Component> components;
  Rows<Count> context_counts;

  [[nodiscard]] Context context(Index index) const { return {index, context_counts[index]}; }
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

}  // namespace bayestext
