#pragma once

// Types cannot tell whether a refinement says what `weights` does, so a model tries a few tokens.

#include <bayestext/sweeps/urns.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// The weights that the fast sweeps take from the prior's refinement.
template <ContextPrior Prior>
void refined_weights(const Prior& prior, const Context& context, std::span<float> out) {
  if constexpr (CountsPlusPseudoCounts<Prior>) {
    for (Index first = 0; const Urn& urn : urns_of(prior)) {
      urn.write(context.index, out.subspan(first, urn.shared.size()));
      first += urn.shared.size();
    }
    as_array(out) += as_array(context.counts).template cast<float>();
  } else {
    const std::vector<Count> none(out.size());
    prior.weights({context.index, none}, out);
  }
  if constexpr (SwitchedPseudoCounts<Prior>) {
    const auto& gate = prior.gate();
    const Index split = prior.first().components();
    if constexpr (UsesTokens<std::remove_cvref_t<decltype(gate)>>) {
      gate_weights(1 / (1.0 + gate.second_odds(context.token.value_or(0))), split, out);
    } else {
      gate_weights(gate.beta_switch().first_probability(family_counts(context.counts, split)),
                   split, out);
    }
  }
}

template <ContextPrior Prior>
void require_true_refinement(const Prior& prior, const Assignments& assignments) {
  if constexpr (CountsPlusPseudoCounts<Prior> || FixedWeights<Prior>) {
    constexpr Index most_trials = 4;
    const std::string refinement =
        concat(CountsPlusPseudoCounts<Prior> ? "pseudo_counts" : "fixed_weights",
               SwitchedPseudoCounts<Prior> ? " and gate" : "");
    const Index slots = std::ssize(assignments.components);
    const Index trials = std::min(slots, most_trials);
    Rows<Count> counts(1, prior.components());
    Rows<float> shares(2, prior.components());
    for (Index trial = 0; trial < trials; ++trial) {
      Context context = assignments.drawing(trial * slots / trials);
      for (Index k = 0; Count& count : counts[0]) count = static_cast<Count>((trial + k++) % 3);
      context.counts = counts[0];
      probabilities_of(prior, context, shares[0]);
      refined_weights(prior, context, shares[1]);
      normalise(shares[1]);
      for (Index k = 0; k < prior.components(); ++k) {
        if (std::abs(shares[0][k] - shares[1][k]) <= 1e-6 + (1e-3 * shares[0][k])) continue;
        fail("the prior gives component ", k, " the share ", shares[1][k], " by its ", refinement,
             "; expected ", shares[0][k], ", as by its weights");
      }
    }
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
