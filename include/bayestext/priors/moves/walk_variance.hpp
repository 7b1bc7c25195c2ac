#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/priors/learned_variance.hpp>
#include <bayestext/priors/moves/tuned_step.hpp>
#include <bayestext/priors/walk_states.hpp>

#include <array>
#include <cmath>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

/// A series under two values of tau2, in the even and the odd columns of one `KalmanModel`.
/// Filtered side by side, only their small differences are added up.
struct TwoWalks {
  std::array<Walk, 2> walks;
  Range nodes;
  const EtaObservations* observe;

  [[nodiscard]] Index steps() const { return nodes.size(); }
  [[nodiscard]] Index columns() const { return 2 * walks[0].states->values.vectors(); }
  [[nodiscard]] auto first(Index j) const { return walks[0].first(j / 2); }
  [[nodiscard]] auto transition(Index t, Index j) const {
    return walks[j % 2].transition(nodes.begin + t);
  }
  [[nodiscard]] auto observation(Index t, Index j) const {
    return (*observe)(nodes.begin + t, j / 2);
  }
};

}  // namespace detail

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

  const auto local = [&](const Block& block, Rng&, Eigen::ArrayXd& ratio) {
    KalmanPasses<Floats> passes;
    for (Index s = block.series.begin; s < block.series.end; ++s) {
      Floats sum{};
      Innovation<Floats> before({}, {});
      const auto compare = [&](Index, Index j, const Normal<Floats>& state,
                               const Observation<Floats>& seen) {
        const Innovation after(state, seen);
        if (j % 2 == 1)
          sum += simd::keep_within(
              size, j / 2,
              before.misfit - after.misfit + simd::log(before.widening / after.widening));
        copy_pair(after, before);
      };
      passes.filter<false>(detail::TwoWalks{{walk, other}, walk.states->nodes(s), &observe},
                           compare);
      ratio[0] += simd::sum(sum) / 2;
    }
  };
  const double log_ratio =
      update.sum(1, local)[0] + rule.log_prior_ratio(proposed, tau2) + log_factor;
  if (!step.decide(log_ratio, update)) return {0, 1};
  tau2 = proposed;
  return {1, 1};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
