#pragma once

#include <bayestext/math/categorical.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Plain collapsed Gibbs sampling, token by token on one thread: the baseline and the oracle.
struct ReferenceSweep {
  [[nodiscard]] static Index grid_blocks(const Corpus& /*corpus*/, Index /*components*/) {
    return 1;
  }

  template <ContextPrior Prior>
  void operator()(Assignments& assignments, DirichletMultinomial& words, const Prior& prior,
                  StreamKey key, Index /*threads*/) const {
    Rng rng(key);
    std::vector<float> context_factor(prior.components());
    std::vector<double> weights(prior.components());
    for (Index slot = 0; const auto [context, word] : assignments.grid.tokens()) {
      Component& component = assignments.components[slot];
      --assignments.context_counts[context][component];
      words.remove(word, component);

      prior.weights(assignments.drawing(slot++), context_factor);
      words.predictive(word, as_span(weights));
      for (Index k = 0; k < prior.components(); ++k) weights[k] *= context_factor[k];
      component = static_cast<Component>(draw_categorical(weights, rng));

      ++assignments.context_counts[context][component];
      words.add(word, component);
    }
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
