#pragma once

#include <bayestext/math/row_loops.hpp>
#include <bayestext/priors/update.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// How the components' shares move together, from unbiased moments summed over contexts.
class Affinities {
 public:
  Affinities(Update& update, Index components) : update_(&update), rows_(components) {
    const Eigen::ArrayXd sums = sum(components + 1, [&](auto counts, double n, auto& out) {
      simd::for_each_count(counts, [&](Index k, Count count) { out[k] += count / n; });
      out[components] += n;
    });
    means_ = sums.head(components);
    mean_length_ = sums[components] / std::max(means_.sum(), 1.0);
  }

  /// Each component's shares, summed over contexts; never zero.
  [[nodiscard]] Eigen::ArrayXd sizes() const { return means_ + ridge; }
  [[nodiscard]] double mean_length() const { return mean_length_; }

  /// For each other component, the log of how much oftener than by chance it shares a context with
  /// k. Only the rows that are asked for are computed; all would take K^2 for each context.
  const Eigen::ArrayXd& of(Index k) {
    if (rows_[k].size() > 0) return rows_[k];
    const Eigen::ArrayXd pairs =
        sum(means_.size(), [&](auto counts, double n, Eigen::ArrayXd& out) {
          const double weight = counts[k] / (n * (n - 1));
          for (Index j = 0; weight > 0 && j < out.size(); ++j) out[j] += weight * counts[j];
        });
    const Eigen::ArrayXd chance = means_ * (means_[k] / (means_.sum() + ridge));
    return rows_[k] = ((pairs + ridge) / (chance + ridge)).log();
  }

 private:
  /// Keeps every ratio finite, however few the tokens.
  static constexpr double ridge = 0.01;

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

  Update* update_;
  Eigen::ArrayXd means_;
  std::vector<Eigen::ArrayXd> rows_;
  double mean_length_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
