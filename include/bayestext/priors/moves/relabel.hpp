#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/priors/moves/affinities.hpp>
#include <bayestext/priors/moves/switch_estimates.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct RelabelOptions {
  /// Sweeps between rounds of proposals; 0 for none.
  Index every = 10;
  /// An accepted move renumbers components, which blurs their posterior means.
  bool after_warmup = false;
};

/// Metropolis-Hastings moves that carry whole components between the two families of a `Switch`.
/// Token by token, a component that settled in the wrong family never gets out. Components with a
/// name or with seeds stay where they are.
///
/// Learned alphas and gammas have adapted to the old families and would veto any change. So they
/// move too, by the ratio of their estimates under the new families and the old.
template <class Prior>
class Relabelling {
 public:
  Relabelling(Prior& prior, Update& update, const DirichletMultinomial& words)
      : prior_(&prior),
        update_(&update),
        words_(&words),
        order_(prior.components()),
        word_gains_(prior.components()) {
    std::ranges::iota(order_, 0);
    const std::vector<Family> families = prior.families();
    const Index small = families[0].components.size() < families[1].components.size() ? 0 : 1;
    smaller_ = families[small].components;
    inner_ = free_slots(families[small]);
    outer_ = free_slots(families[1 - small]);
  }

  /// For each slot, the component that is to move there.
  [[nodiscard]] const std::vector<Index>& order() const { return order_; }

  /// Returns the share of proposals that were accepted.
  double run() {
    if (inner_.empty() || outer_.empty()) return 0;
    // A proposal costs a pass over the contexts, which long ones make cheap beside a sweep.
    const Index pairs =
        UsesTokens<Prior> ? 2
                          : std::clamp<Index>(std::lround(affinities().mean_length() / 40), 2, 10);
    double accepted = 0;
    for (Index i = 0; i < pairs; ++i) {
      accepted += try_swap() ? 1 : 0;
      accepted += try_family() ? 1 : 0;
    }
    return accepted / static_cast<double>(2 * pairs);
  }

  /// Proposes that one component of each family trade places.
  bool try_swap() {
    std::vector<Index> order = order_;
    const Index slot = inner_[draw_below(std::ssize(inner_), rng())];
    std::vector<Index> staying;
    for (const Index other : inner_) {
      if (other != slot) staying.push_back(order[other]);
    }
    const Eigen::ArrayXd backward = next_member_weights(staying);
    Eigen::ArrayXd forward = backward;
    forward[order[slot]] = 0;
    const Index joining = draw_categorical(forward, rng());
    const double log_ratio = std::log(backward[order[slot]] / (backward.sum() - backward[joining]) *
                                      forward.sum() / forward[joining]);
    std::swap(order[slot], *std::ranges::find(order, joining));
    return decide(std::move(order), log_ratio);
  }

  /// Proposes a whole new smaller family, of components whose shares move together.
  bool try_family() {
    std::vector<Index> members;
    while (members.size() < inner_.size()) {
      members.push_back(draw_categorical(next_member_weights(members), rng()));
    }
    std::vector<Index> order = order_;
    std::vector<Index> old_members;
    std::vector<Index> leaving;
    for (Index i = 0; const Index slot : inner_) {
      old_members.push_back(std::exchange(order[slot], members[i++]));
      if (std::ranges::count(members, order_[slot]) == 0) leaving.push_back(order_[slot]);
    }
    // Matching them to the vacated slots at random is as likely backward as forward.
    for (const Index slot : outer_) {
      if (std::ranges::count(members, order_[slot]) == 0) continue;
      std::swap(leaving[draw_below(std::ssize(leaving), rng())], leaving.back());
      order[slot] = leaving.back();
      leaving.pop_back();
    }
    return decide(std::move(order), log_proposal(old_members) - log_proposal(members));
  }

 private:
  Rng& rng() { return update_->rng(); }

  detail::Affinities& affinities() {
    if (!affinities_) affinities_.emplace(*update_, prior_->components());
    return *affinities_;
  }

  [[nodiscard]] std::vector<Index> free_slots(const Family& family) const {
    std::vector<Index> slots;
    for (Index k = family.components.begin + std::ssize(family.names); k < family.components.end;
         ++k) {
      if (!words_->has_extra_prior(k)) slots.push_back(k);
    }
    return slots;
  }

  /// Favours large components whose affinity to the members stands out, in either direction. It
  /// depends on the counts alone, and not on which slot holds what.
  Eigen::ArrayXd next_member_weights(std::span<const Index> members) {
    Eigen::ArrayXd open = Eigen::ArrayXd::Zero(prior_->components());
    for (const auto* slots : {&inner_, &outer_}) {
      for (const Index k : *slots) open[k] = 1;
    }
    open *= affinities().sizes();
    Eigen::ArrayXd affinity = Eigen::ArrayXd::Zero(open.size());
    for (const Index k : members) {
      open[k] = 0;
      affinity += affinities().of(k);
    }
    affinity -= (open * affinity).sum() / open.sum();
    const double spread = std::sqrt((open * affinity.square()).sum() / open.sum()) + 1e-3;
    return open * (2 * (affinity.abs() / spread).min(4)).exp();
  }

  double log_proposal(std::span<const Index> members) {
    double sum = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Eigen::ArrayXd weights = next_member_weights(members.first(i));
      sum += std::log(weights[members[i]] / weights.sum());
    }
    return sum;
  }

  bool decide(std::vector<Index> order, double log_ratio) {
    const bool first = !estimate_;
    auto& estimate = estimate_ ? *estimate_ : estimate_.emplace(*update_, prior_->components());
    if (first) {
      estimates_ = estimate(order_, smaller_);
      log_prob_ = log_prob(*prior_, order_);
    }
    const Eigen::ArrayXd estimates = estimate(order, smaller_);
    Prior proposed = *prior_;
    log_ratio += proposed.rescale_all(estimates / estimates_);
    const double proposed_log_prob = log_prob(proposed, order);
    if (!accept(log_ratio + proposed_log_prob - log_prob_, rng())) return false;
    *prior_ = std::move(proposed);
    order_ = std::move(order);
    estimates_ = estimates;
    log_prob_ = proposed_log_prob;
    return true;
  }

  /// log p(words, assignments) after a move to `order`, up to a constant.
  double log_prob(const Prior& prior, const std::vector<Index>& order) {
    std::vector<Component> slot_of(order.size());
    for (Component slot = 0; const Index k : order) slot_of[k] = slot++;
    double total = update_->sum(1, [&](const Block& block, Rng&, Eigen::ArrayXd& sum) {
      std::vector<Count> counts(order.size());
      std::vector<Component> assignments;
      for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
        const Context context = update_->context(c);
        std::ranges::transform(order, counts.begin(), [&](Index k) { return context.counts[k]; });
        assignments.clear();
        for (const Component k : context.assignments) assignments.push_back(slot_of[k]);
        sum[0] += prior.log_prob({c, counts, assignments});
      }
    })[0];
    for (const Index slot : inner_) total += word_gain(order[slot]);
    return total;
  }

  /// How much likelier component k's words are under the smaller family's beta than the other's.
  double word_gain(Index k) {
    const double inner_beta = words_->per_word(inner_.front());
    const double outer_beta = words_->per_word(outer_.front());
    if (inner_beta == outer_beta) return 0;
    std::optional<double>& gain = word_gains_[k];
    if (!gain) {
      const auto log_marginal = words_->log_marginal_function({k, k + 1});
      gain = log_marginal(inner_beta) - log_marginal(outer_beta);
    }
    return *gain;
  }

  Prior* prior_;
  Update* update_;
  const DirichletMultinomial* words_;
  Range smaller_;
  std::vector<Index> inner_;  // The free slots of the smaller family,
  std::vector<Index> outer_;  // and of the other.
  std::vector<Index> order_;
  std::optional<detail::Affinities> affinities_;
  std::optional<detail::SwitchEstimates> estimate_;
  Eigen::ArrayXd estimates_;  // These two are of the current order.
  double log_prob_ = 0;
  std::vector<std::optional<double>> word_gains_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
