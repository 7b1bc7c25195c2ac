#pragma once

#include <bayestext/priors/mean_process.hpp>
#include <bayestext/priors/walk_states.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Redraws the mean over components of a series' walk, and carries eta along. A softmax ignores
/// that level, so its posterior is its prior: a walk of its own, with 1 / K of each variance.
inline void redraw_level(const Walk& walk, Index series, Logits& logits, Rng& rng) {
  Rows<float>& values = walk.states->values;
  const Index size = values.columns();
  const auto level_of = [&](const Rows<float>& rows, Index row) {
    simd::Floats sum{};
    for (Index v = 0; v < rows.vectors(); ++v) sum += simd::keep_within(size, v, rows.load(row, v));
    return simd::sum(sum) / static_cast<float>(size);
  };
  const auto raise = [&](Rows<float>& rows, Index row, float change) {
    for (Index v = 0; v < rows.vectors(); ++v) {
      rows.store(row, v, rows.load(row, v) + simd::keep_within(size, v, simd::all(change)));
    }
  };
  const Range nodes = walk.states->nodes(series);
  float level = level_of(*walk.alpha, 0);
  float change = 0;
  for (Index n = nodes.begin; n < nodes.end; ++n) {
    const WalkStates::Node& node = walk.states->node(n);
    const float variance = n == nodes.begin ? walk.first_variance : node.gap * walk.tau2;
    if (variance > 0) {
      level = Normal<float>{level, variance / static_cast<float>(size)}.draw(rng);
      change = level - level_of(values, n);
    }
    raise(values, n, change);
    if (node.context != WalkStates::no_context) raise(logits.eta, node.context, change);
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
