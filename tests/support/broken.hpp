#pragma once

// Samplers with a planted fault. The exactness tests must catch each of them.

#include <bayestext/bayestext.hpp>

#include <span>
#include <vector>

namespace bayestext::test {

/// The softmax bug of the appendix's section 3.3.1: the likelihood ignores the last frame's counts.
template <class Step>
struct IgnoresLastCount {
  Step step;

  template <class Real>
  Acceptance operator()(std::span<const EtaContext<Real>> batch, Rng& rng) {
    Acceptance acceptance;
    for (EtaContext<Real> context : batch) {
      std::vector<Count> counts(context.target.counts.begin(), context.target.counts.end());
      counts.back() = 0;
      context.target.counts = counts;
      acceptance += step(std::span<const EtaContext<Real>>(&context, 1), rng);
    }
    return acceptance;
  }
};

/// A JTI sweep that redraws each token within its family, and so never changes a switch.
struct NeverSwitches : ReferenceSweep {
  void operator()(Assignments& assignments, DirichletMultinomial& words, const JtiPrior& prior,
                  StreamKey key, Index threads) const {
    struct OwnFamily : JtiPrior {
      const std::vector<Component>* current;
      mutable Index slot = 0;

      void weights(const Context& context, std::span<float> out) const {
        JtiPrior::weights(context, out);
        const bool topic = (*current)[slot++] < split();
        as_array(topic ? out.subspan(split()) : out.first(split())).setZero();
      }
    };
    ReferenceSweep::operator()(assignments, words, OwnFamily{prior, &assignments.components}, key,
                               threads);
  }
};

/// Overrelaxes round a circle that starts with the token's own component, as a move-to-front list
/// would.
struct TurnsFromTheFront : ReferenceSweep {
  void operator()(Assignments& assignments, DirichletMultinomial& words, const Dirichlet& prior,
                  StreamKey key, Index /*threads*/) const {
    Rng rng(key);
    std::vector<float> weights(prior.components());
    for (Index slot = 0; const auto [context, word] : assignments.grid.tokens()) {
      Component& own = assignments.components[slot];
      --assignments.context_counts[context][own];
      words.remove(word, own);
      prior.weights(assignments.drawing(slot++), weights);
      for (Index k = 0; k < prior.components(); ++k)
        weights[k] *= static_cast<float>(words.predictive(word, k));
      std::swap(weights[0], weights[own]);
      normalise(as_span(weights));
      const Overrelaxation step{draw_uniform<float>(rng),
                                Overrelaxation::random_turn(draw_uniform<float>(rng))};
      const Index place = pick(weights, step.from(0, weights[0], 1)[0]);
      if (place != 0) own = static_cast<Component>(place == own ? 0 : place);
      ++assignments.context_counts[context][own];
      words.add(word, own);
    }
  }
};

}  // namespace bayestext::test
