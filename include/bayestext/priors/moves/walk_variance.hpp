#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/priors/learned_variance.hpp>
#include <bayestext/priors/moves/tuned_step.hpp>
#include <bayestext/priors/walk_states.hpp>

#include <cmath>
#include <vector>

namespace bayestext {

/// Moves `tau2` by Metropolis-Hastings on the Kalman likelihood of eta, with the walk integrated
/// out. Given the walk, its millions of increments would pin tau2 down.
inline Acceptance move_collapsed_tau2(double& tau2, Update& update, const Walk& walk,
                                      const EtaObservations& observe, const LearnedVariance& rule,
                                      TunedStep& step) {
  using simd::Floats;
  const double log_factor = step.propose(update.rng());
  const double proposed = tau2 * std::exp(log_factor);
  Walk other = walk;
  other.tau2 = static_cast<float>(proposed);
  const Index size = walk.states->values.columns();
  const Index vectors = walk.states->values.vectors();

  // Both filters run side by side, so that only their small differences are added up.
  const auto local = [&](const Block& block, Rng&, Eigen::ArrayXd& ratio) {
    std::vector<Normal<Floats>> states(2 * vectors);
    for (Index s = block.series.begin; s < block.series.end; ++s) {
      const Range nodes = walk.states->nodes(s);
      for (Index v = 0; v < vectors; ++v) states[2 * v] = states[(2 * v) + 1] = walk.first(v);
      Floats sum{};
      for (Index n = nodes.begin; n < nodes.end; ++n) {
        const Transition<Floats> old_move = walk.transition(n);
        const Transition<Floats> new_move = other.transition(n);
        for (Index v = 0; v < vectors; ++v) {
          const Observation<Floats> seen = observe(n, v);
          const Normal<Floats> old_state = old_move.predict(states[2 * v]);
          const Normal<Floats> new_state = new_move.predict(states[(2 * v) + 1]);
          const Surprise before(old_state, seen);
          const Surprise after(new_state, seen);
          sum += simd::keep_within(
              size, v, before.misfit - after.misfit + simd::log(before.widening / after.widening));
          states[2 * v] = old_state.observe(seen.value, seen.precision);
          states[(2 * v) + 1] = new_state.observe(seen.value, seen.precision);
        }
      }
      ratio[0] += simd::sum(sum) / 2;
    }
  };
  const double log_ratio =
      update.sum(1, local)[0] + rule.log_prior_ratio(proposed, tau2) + log_factor;
  if (!step.decide(log_ratio, update)) return {0, 1};
  tau2 = proposed;
  return {1, 1};
}

}  // namespace bayestext
