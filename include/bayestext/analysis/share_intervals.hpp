#pragma once

#include <bayestext/analysis/verdict.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/run/kept_draws.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An observer for central posterior intervals of each context's shares. It draws the shares
/// themselves, which vary more than their means do. The prior needs a `draw_shares` member.
class ShareIntervals {
 public:
  /// `components` must be whole families if chains are to be pooled. Together the chains keep up to
  /// 256 draws, or as few as 64 where those would take over 256 MB.
  ShareIntervals(Index contexts, Range components, Index chains = 1)
      : contexts_(contexts), components_(components) {
    const Index fit = 64'000'000 / require_at_least("the number of shares", cells(), 1);
    most_ = std::max<Index>(
        std::clamp<Index>(fit, 64, 256) / require_at_least("the number of chains", chains, 1), 1);
  }

  /// For the model's own corpus, which may be divided among processes.
  ShareIntervals(const Corpus& corpus, Range components, Index chains = 1)
      : ShareIntervals(corpus.all_contexts(), components, chains) {
    contexts_ = corpus.contexts();
  }

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    const std::span<float> draw = draws_.next(progress, most_, cells());
    if (draw.empty()) return;
    require_size("the contexts of ShareIntervals", contexts_, model.corpus().contexts());
    require_between("the last component of ShareIntervals", components_.end, 1, model.components());
    const StreamKey key = model.observer_key(purpose::share_intervals);
    parallel_for(std::ssize(model.blocks()), model.threads(), [&](Index block) {
      const Range part = model.blocks()[block].contexts;
      Rng rng(key.child(model.corpus().own_contexts().begin + part.begin));
      std::vector<float> shares(model.components());
      for (Index c = part.begin; c < part.end; ++c) {
        draw_shares_of(model.prior(), model.context(c), rng, shares);
        std::copy_n(&shares[components_.begin], components_.size(),
                    &draw[place(c, components_.begin)]);
      }
    });
  }

  [[nodiscard]] Range components() const { return components_; }
  [[nodiscard]] double bytes() const {
    return static_cast<double>(Index{sizeof(float)} * most_ * cells());
  }

  [[nodiscard]] Index draws() const { return draws_.size(); }
  [[nodiscard]] float share(Index draw, Index context, Index k) const {
    return draws_[draw][place(context, k)];
  }

  /// NaN before the first draw.
  [[nodiscard]] std::pair<double, double> interval(Index context, Index k,
                                                   double probability = 0.9) const {
    require_between("the context", context, 0, contexts_ - 1);
    require_between("the component", k, components_.begin, components_.end - 1);
    const double tail =
        (1 - require_between("an interval's probability", probability, 0.01, 0.999)) / 2;
    std::vector<float> values(draws_.size());
    for (Index d = 0; d < draws_.size(); ++d) values[d] = share(d, context, k);
    std::erase_if(values, [](float value) { return std::isnan(value); });
    if (values.empty()) return {NAN, NAN};
    // The r-th smallest of n draws has r / (n + 1) of the posterior below it, on average.
    const Index rank =
        std::max<Index>(std::lround(tail * static_cast<double>(values.size() + 1)) - 1, 0);
    std::ranges::nth_element(values, values.begin() + rank);
    const float lower = values[rank];
    std::ranges::nth_element(values, values.end() - 1 - rank);
    return {lower, *(values.end() - 1 - rank)};
  }

  /// Component k takes the values of component `order[k]`.
  void relabel(const std::vector<Index>& order) {
    for (Index d = 0; d < draws_.size(); ++d) {
      const std::vector<float> old(draws_[d].begin(), draws_[d].end());
      for (Index c = 0; c < contexts_; ++c) {
        for (Index k = components_.begin; k < std::min(components_.end, std::ssize(order)); ++k) {
          draws_[d][place(c, k)] = old[place(c, order[k])];
        }
      }
    }
  }

  /// Forgets the draws of one component.
  void leave_out(Index k) {
    for (Index d = 0; d < draws_.size() && components_.contains(k); ++d) {
      for (Index c = 0; c < contexts_; ++c) draws_[d][place(c, k)] = NAN;
    }
  }

  void merge(const ShareIntervals& other) {
    require_size("the shares of a chain to merge", other.cells(), cells());
    draws_.append(other.draws_);
  }

  void state(State& state) {
    draws_.state(state, cells(),
                 [&](const std::string& name, std::span<float> draw) { state.spread(name, draw); });
  }

 private:
  [[nodiscard]] Index cells() const { return contexts_ * components_.size(); }
  [[nodiscard]] Index place(Index context, Index k) const {
    return (context * components_.size()) + k - components_.begin;
  }

  Index contexts_;
  Range components_;
  Index most_ = 0;
  KeptDraws draws_;
};

/// The stable named components' shares in each document, such as its stance, from each chain's
/// draws.
BAYESTEXT_BULK Published published_named_shares(std::span<const ShareIntervals> chains,
                                                const PooledFit& fit) {
  const Corpus& corpus = fit.posterior().corpus();
  std::vector<Index> named;
  for (Index k = 0; k < fit.posterior().components() && !chains.empty(); ++k) {
    if (fit.stability[k] < stable_from) continue;
    if (is_named(fit.posterior().families(), k) && chains.front().components().contains(k))
      named.push_back(k);
  }
  if (named.empty()) return {};
  const auto name = [&](Index k) { return fit.posterior().name(k); };
  Published shares{
      .name = concat("each document's shares of ",
                     named.size() <= 4 ? joined(named, " and ", name) : "the named components"),
      .is_share = true};
  Draws draws(std::ranges::min_element(chains, {}, &ShareIntervals::draws)->draws(),
              std::ssize(chains));
  const Index stride = 1 + (corpus.all_contexts() / 2000);
  const auto add_own = [&] {
    for (Index c = 0; c < corpus.contexts(); ++c) {
      if ((corpus.own_contexts().begin + c) % stride != 0 || corpus.tokens(c).size() == 0) continue;
      for (const Index k : named) {
        for (Index i = 0; i < draws.size(); ++i)
          draws(i) = chains[i / draws.rows()].share(i % draws.rows(), c, k);
        shares.error.add(draws, draws.cols(), true);
      }
    }
  };
  corpus.reduce(add_own, shares.error);
  return shares;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
