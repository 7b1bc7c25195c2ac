#pragma once

#include <bayestext/core/parallel.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/run/run.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace bayestext {

struct IntervalOptions {
  double probability = 0.9;
  /// How many chains will be merged. They share the draws among them.
  Index chains = 1;
};

/// An observer for central posterior intervals of each context's shares. It draws the shares
/// themselves, which vary more than their means do, and keeps only the two tails of about 200
/// draws. The prior needs a `draw_shares` member.
class ShareIntervals {
 public:
  /// `components` must be whole families if chains are to be pooled.
  ShareIntervals(Index contexts, Range components, const IntervalOptions& options = {})
      : components_(components),
        tail_((1 - require_between("an interval's probability", options.probability, 0.01, 0.999)) /
              2),
        draws_wanted_(((199 - 1) / require_at_least("the number of chains", options.chains, 1)) +
                      1),
        kept_(rank(draws_wanted_ * options.chains) + 1),
        tails_(contexts * components.size() * 2 * kept_, std::numeric_limits<float>::infinity()) {}

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (!progress.is_draw_among(draws_wanted_)) return;
    require_size("the tails of ShareIntervals", std::ssize(tails_),
                 place(model.corpus().contexts(), 0));
    ++draws_;
    const StreamKey key = model.observer_key(purpose::share_intervals);
    parallel_ranges(model.corpus().contexts(), 8 * model.components(), model.threads(),
                    [&](Range part) {
                      Rng rng(key.child(part.begin));
                      std::vector<float> shares(model.components());
                      for (Index c = part.begin; c < part.end; ++c) {
                        model.prior().draw_shares(model.context(c), rng, shares);
                        for (Index i = 0; i < components_.size(); ++i) {
                          insert(place(c, i), shares[components_.begin + i]);
                          insert(place(c, i) + kept_, -shares[components_.begin + i]);
                        }
                      }
                    });
  }

  [[nodiscard]] Range components() const { return components_; }

  /// NaN before the first draw.
  [[nodiscard]] std::pair<double, double> operator()(Index context, Index k) const {
    require_between("the component", k, components_.begin, components_.end - 1);
    if (draws_ == 0) return {NAN, NAN};
    const Index at = place(context, k - components_.begin) + std::min(rank(draws_), kept_ - 1);
    return {tails_[at], -tails_[at + kept_]};
  }

  /// Component k takes the values of component `order[k]`.
  void relabel(const std::vector<Index>& order) {
    const std::vector<float> old = tails_;
    for (Index c = 0; place(c, 0) < std::ssize(tails_); ++c) {
      for (Index i = 0; i < components_.size(); ++i) {
        std::copy_n(&old[place(c, order[components_.begin + i] - components_.begin)], 2 * kept_,
                    &tails_[place(c, i)]);
      }
    }
  }

  void merge(const ShareIntervals& other) {
    require_size("the intervals of a chain to merge", std::ssize(other.tails_), std::ssize(tails_));
    draws_ += other.draws_;
    for (Index i = 0; i < std::ssize(tails_); ++i) insert(i - (i % kept_), other.tails_[i]);
  }

 private:
  /// The r-th smallest of n draws has r / (n + 1) of the posterior below it, on average.
  [[nodiscard]] Index rank(Index draws) const {
    return std::max<Index>(std::lround(tail_ * static_cast<double>(draws + 1)) - 1, 0);
  }

  [[nodiscard]] Index place(Index context, Index i) const {
    return ((context * components_.size()) + i) * 2 * kept_;
  }

  void insert(Index first, float value) {
    const std::span<float> tail = std::span(tails_).subspan(first, kept_);
    if (value >= tail.back()) return;
    for (float& kept : tail) {
      if (value < kept) std::swap(value, kept);
    }
  }

  Range components_;
  double tail_;
  Index draws_wanted_;
  Index kept_;
  std::vector<float> tails_;  // For each share, its smallest draws and then the negated largest.
  Index draws_ = 0;
};

}  // namespace bayestext
