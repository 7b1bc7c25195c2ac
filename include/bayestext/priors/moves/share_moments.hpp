#pragma once

#include <bayestext/priors/update.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <span>
#include <vector>

namespace bayestext::detail {

/// Unbiased first and second moments of the components' shares, summed over contexts.
class ShareMoments {
 public:
  ShareMoments(Update& update, Index components) : update_(&update), rows_(components) {
    const Eigen::ArrayXd sums = sum((2 * components) + 1, [&](auto counts, double n, auto& out) {
      simd::for_each_above(0, counts, [&](Index k, Count count) {
        out[k] += count / n;
        out[components + k] += count * (count - 1.0) / (n * (n - 1));
      });
      out[2 * components] += n;
    });
    means_ = sums.head(components);
    squares_ = sums.segment(components, components);
    mean_length_ = sums[2 * components] / std::max(means_.sum(), 1.0);
  }

  [[nodiscard]] double mean_length() const { return mean_length_; }

  /// For each component, the log of how much oftener than by chance it shares a context with k.
  Eigen::ArrayXd affinities(Index k) {
    const Eigen::ArrayXd chance = means_ * (means_[k] / (means_.sum() + ridge));
    return ((row(k) + ridge) / (chance + ridge)).log();
  }

  /// Moment estimates for a switch whose slots hold the components in `order`: each slot's alpha,
  /// then the two gammas. `smaller` is the family with fewer slots.
  Eigen::ArrayXd estimates(std::span<const Index> order, Range smaller) {
    const Index size = std::ssize(order);
    double pairs = 0;
    double mass = 0;
    for (const Index k : order.subspan(smaller.begin, smaller.size())) {
      mass += means_[k];
      for (const Index j : order.subspan(smaller.begin, smaller.size())) pairs += row(k)[j];
    }
    const double total = means_.sum();
    const Index own = smaller.begin == 0 ? 0 : 1;
    const Range larger = own == 0 ? Range{smaller.end, size} : Range{0, smaller.begin};
    Eigen::ArrayXd family_means = Eigen::ArrayXd::Constant(2, total - mass);
    Eigen::ArrayXd family_pairs = Eigen::ArrayXd::Constant(2, total - (2 * mass) + pairs);
    family_means[own] = mass;
    family_pairs[own] = pairs;

    Eigen::ArrayXd all(size + 2);
    all.tail(2) = dirichlet_of(family_means, family_pairs.sum(), total);
    for (const auto& [family, f] : {std::pair(smaller, own), std::pair(larger, 1 - own)}) {
      Eigen::ArrayXd means(family.size());
      double squares = 0;
      for (Index i = 0; i < family.size(); ++i) {
        means[i] = means_[order[family.begin + i]];
        squares += squares_[order[family.begin + i]];
      }
      all.segment(family.begin, family.size()) = dirichlet_of(means, squares, family_pairs[f]);
    }
    return all;
  }

 private:
  /// Keeps every estimate positive and continuous, however few the tokens.
  static constexpr double ridge = 0.01;

  /// Two tokens of one context agree with probability (1 + A sum m^2) / (1 + A), under a Dirichlet
  /// of mean m and concentration A.
  static Eigen::ArrayXd dirichlet_of(const Eigen::ArrayXd& masses, double agreeing, double pairs) {
    const Eigen::ArrayXd mean = (masses + ridge) / (masses + ridge).sum();
    const double agree = std::min((agreeing + ridge) / (pairs + ridge), 1.0);
    constexpr double floor = 1e-3;
    return mean * (1 - agree + floor) / (std::max(agree - mean.square().sum(), 0.0) + floor);
  }

  /// Over the contexts with two tokens or more.
  template <class Add>
  Eigen::ArrayXd sum(Index size, const Add& add) {
    return update_->sum(size, [&](const Block& block, Rng&, Eigen::ArrayXd& sums) {
      for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
        const std::span<const Count> counts = update_->context(c).counts;
        if (const Count n = as_array(counts).sum(); n > 1) add(counts, n, sums);
      }
    });
  }

  /// Only the rows that are asked for are computed; all of them would take K^2 for each context.
  const Eigen::ArrayXd& row(Index k) {
    if (rows_[k].size() == 0) {
      rows_[k] = sum(means_.size(), [&](auto counts, double n, Eigen::ArrayXd& out) {
        const double weight = counts[k] / (n * (n - 1));
        for (Index j = 0; weight > 0 && j < out.size(); ++j) out[j] += weight * counts[j];
      });
      rows_[k][k] = squares_[k];
    }
    return rows_[k];
  }

  Update* update_;
  Eigen::ArrayXd means_;
  Eigen::ArrayXd squares_;
  std::vector<Eigen::ArrayXd> rows_;
  double mean_length_ = 0;
};

}  // namespace bayestext::detail
