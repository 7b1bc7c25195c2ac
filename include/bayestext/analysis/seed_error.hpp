#pragma once

#include <bayestext/analysis/diagnostics.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How far another seed would move some posterior means, beside their posterior spread. It comes
/// from the differences between chains, and so holds where R-hat never reaches 1.
class SeedError {
 public:
  /// `draws` has a column for each chain, and the published mean is that of `averaged` such chains.
  /// If it is of many more draws than these, the noise of so few does not count.
  void add(const Draws& draws, Index averaged, bool thinned = false) {
    const Index half = draws.rows() / 2;
    if (half < 2) return;
    const double variance = (draws - draws.mean()).square().mean();
    if (variance == 0) return;
    const Eigen::ArrayXd means = draws.colwise().mean();
    const Eigen::ArrayXd shifts =
        (draws.bottomRows(half).colwise().mean() - draws.topRows(half).colwise().mean()) / 2;
    const double within = shifts.square().mean();
    const double between = draws.cols() > 1 ? detail::variance_of_chain_means(draws) : within;
    const double spread = variance - (means - means.mean()).square().mean();
    const double noise = thinned ? spread / static_cast<double>(draws.rows()) : 0;
    const auto chains = static_cast<double>(averaged);
    between_ += (between - noise) / chains / variance;
    within_ += (within - noise) / chains / variance;
    drift_ += (std::pow(shifts.mean(), 2) - (noise / static_cast<double>(draws.cols()))) / variance;
    absolute_ += std::sqrt(std::max(between - noise, 0.0) / chains);
    ++count_;
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// The mean gap between two seeds' answers, in posterior standard deviations. A drift that all
  /// chains share counts too.
  [[nodiscard]] double gap() const { return gap_of(std::max(between_, drift_)); }
  /// The part of it that the halves of each chain show. More sweeps shrink no more than this.
  [[nodiscard]] double gap_within_chains() const {
    return std::min(gap(), gap_of(std::max(within_, drift_)));
  }
  /// In the quantities' own unit.
  [[nodiscard]] double absolute_gap() const {
    return gap_per_error * absolute_ / count_ * (between_ > 0 ? gap() / gap_of(between_) : 1);
  }

  /// The mean distance between two draws of a standard normal.
  static constexpr double gap_per_error = 2 * std::numbers::inv_sqrtpi;

 private:
  [[nodiscard]] double gap_of(double sum) const {
    return gap_per_error * std::sqrt(std::max(sum, 0.0) / count_);
  }

  // Sums of squared Monte Carlo errors, each over its posterior variance.
  double between_ = 0;
  double within_ = 0;
  double drift_ = 0;
  double absolute_ = 0;
  double count_ = 0;
};

/// A result counts as reproducible if its `gap`, to two decimals, is at most this.
inline constexpr double reproducible_gap = 0.2;

/// Numbers that a user will publish.
struct Published {
  /// A plural for sentences, such as "the score's curves".
  std::string name;
  SeedError error = {};
  /// Whether the means are of all chains, so that more chains would steady them.
  bool pools_chains = true;
  bool is_share = false;
  /// That the means can be of, however long the run.
  double most_draws = HUGE_VAL;

  [[nodiscard]] bool reproducible() const {
    return std::round(100 * error.gap()) <= 100 * reproducible_gap;
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
