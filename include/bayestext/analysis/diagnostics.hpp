#pragma once

// Convergence diagnostics of Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021), as in ArviZ.

#include <bayestext/core/error.hpp>

#include <Eigen/Core>
#include <boost/math/special_functions/erf.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A row for each draw and a column for each chain.
using Draws = Eigen::ArrayXXd;

inline constexpr double not_available = std::numeric_limits<double>::quiet_NaN();

/// Interpolates between the values of `sorted`.
inline double quantile(const std::vector<double>& sorted, double probability) {
  const double place = probability * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + ((place - static_cast<double>(below)) * (sorted[above] - sorted[below]));
}

namespace detail {

/// The mean over chains of the autocovariance at each lag, computed as far as it is asked for.
class Autocovariance {
 public:
  explicit Autocovariance(const Draws& draws)
      : centred_(draws.rowwise() - draws.colwise().mean()) {}

  double operator()(Index lag) {
    const Index overlap = centred_.rows() - lag;
    const auto size = static_cast<double>(centred_.size());
    if (lag < direct_lags) {
      return (centred_.topRows(overlap) * centred_.bottomRows(overlap)).sum() / size;
    }
    if (all_lags_.empty()) transform();
    return all_lags_[lag] / size;
  }

 private:
  static constexpr Index direct_lags = 256;

  void transform() {
    Eigen::FFT<double> fft;
    std::vector<double> padded(std::bit_ceil(static_cast<std::size_t>(2 * centred_.rows())));
    std::vector<std::complex<double>> spectrum;
    std::vector<std::complex<double>> power(padded.size());
    for (Index chain = 0; chain < centred_.cols(); ++chain) {
      std::copy_n(&centred_(0, chain), centred_.rows(), padded.begin());
      fft.fwd(spectrum, padded);
      for (std::size_t i = 0; i < power.size(); ++i) power[i] += std::norm(spectrum[i]);
    }
    fft.inv(all_lags_, power);
  }

  Draws centred_;
  std::vector<double> all_lags_;
};

inline double variance_of_chain_means(const Draws& draws) {
  return (draws.colwise().mean() - draws.mean()).square().sum() /
         static_cast<double>(draws.cols() - 1);
}

inline double plain_rhat(const Draws& draws) {
  const auto length = static_cast<double>(draws.rows());
  const double within =
      (draws.rowwise() - draws.colwise().mean()).square().mean() * length / (length - 1);
  return std::sqrt((variance_of_chain_means(draws) / within) + ((length - 1) / length));
}

/// Sums autocorrelations in pairs, by Geyer's initial monotone sequence.
inline double plain_ess(const Draws& draws) {
  const auto length = static_cast<double>(draws.rows());
  const auto size = static_cast<double>(draws.size());
  if (draws.minCoeff() == draws.maxCoeff()) return size;
  Autocovariance covariance(draws);
  const double within = covariance(0) * length / (length - 1);
  const double overall = covariance(0) + variance_of_chain_means(draws);
  const auto correlation = [&](Index lag) { return 1 - ((within - covariance(lag)) / overall); };

  double time = -1;
  double even = 1;
  double pair = 1 + correlation(1);
  double bound = pair;
  for (Index lag = 2; lag < draws.rows() - 2 && pair > 0; lag += 2) {
    bound = std::min(bound, pair);
    time += 2 * bound;
    even = correlation(lag);
    pair = even + correlation(lag + 1);
  }
  if (even > 0 || pair >= 0) time += even;
  return size / std::max(time, 1 / std::log10(size));
}

}  // namespace detail

/// Diagnoses quantities that share a number of draws and chains. One object serves one thread.
/// With fewer than 4 draws a chain, or draws that never change, the diagnostics are NaN.
class Diagnoser {
 public:
  Diagnoser(Index draws, Index chains)
      : draws_(require_at_least("the number of draws", draws, 1)),
        chains_(require_at_least("the number of chains", chains, 1)),
        halves_(draws / 2, 2 * chains),
        normal_scores_(2 * halves_.size()) {
    // Tied draws share a rank, which may then end in a half.
    const auto size = static_cast<double>(halves_.size());
    for (Index i = 0; i + 1 < normal_scores_.size(); ++i) {
      const double probability = ((static_cast<double>(i) / 2) + 1 - 0.375) / (size + 0.25);
      normal_scores_[i] = std::numbers::sqrt2 * boost::math::erf_inv((2 * probability) - 1);
    }
  }

  /// Takes the next quantity, which the other members then describe.
  void load(const Draws& draws) {
    require_size("a chain of draws", draws.rows(), draws_);
    require_size("the list of chains", draws.cols(), chains_);
    if (!draws.allFinite()) fail("a draw to diagnose is NaN or infinite; expected finite values");
    halves_ << draws.topRows(draws_ / 2), draws.bottomRows(draws_ / 2);
    order_.clear();
    for (Index i = 0; i < halves_.size(); ++i) order_.emplace_back(halves_(i), i);
    // Random draws defeat the prediction of branches, and this sort has few.
    boost::sort::pdqsort_branchless(
        order_.begin(), order_.end(),
        [](const Ranked& a, const Ranked& b) { return a.first < b.first; });
    sorted_.clear();
    for (const Ranked& entry : order_) sorted_.push_back(entry.first);
    median_ = sorted_.empty() ? 0 : bayestext::quantile(sorted_, 0.5);
    for (Index chain = 0; chain < chains_ && draws_ % 2 == 1; ++chain) {
      const double middle = draws(draws_ / 2, chain);
      sorted_.insert(std::ranges::lower_bound(sorted_, middle), middle);
    }
    mean_ = draws.mean();
    sd_ = std::sqrt((draws - mean_).square().sum() / static_cast<double>(draws.size() - 1));
    bulk_ = scores_of(order_);
  }

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double sd() const { return sd_; }
  [[nodiscard]] double quantile(double probability) const {
    return bayestext::quantile(sorted_, probability);
  }

  /// Rank-normalised split R-hat: the larger of that of the draws and of their distances from the
  /// median.
  [[nodiscard]] double rhat() const {
    if (!usable()) return not_available;
    std::vector<Ranked> folded = order_;
    const auto middle = std::ranges::lower_bound(folded, median_, {}, &Ranked::first);
    for (Ranked& entry : folded) entry.first = std::abs(entry.first - median_);
    std::reverse(folded.begin(), middle);
    std::vector<Ranked> merged(folded.size());
    std::merge(folded.begin(), middle, middle, folded.end(), merged.begin(),
               [](const Ranked& a, const Ranked& b) { return a.first < b.first; });
    return std::fmax(detail::plain_rhat(bulk_), detail::plain_rhat(scores_of(merged)));
  }

  [[nodiscard]] double bulk_ess() const {
    return usable() ? detail::plain_ess(bulk_) : not_available;
  }

  /// The smaller effective sample size of the 5% and the 95% quantile.
  [[nodiscard]] double tail_ess() const {
    const auto below = [&](double p) {
      return detail::plain_ess((halves_ <= quantile(p)).cast<double>());
    };
    return usable() ? std::min(below(0.05), below(0.95)) : not_available;
  }

  /// The Monte Carlo standard error of the mean.
  [[nodiscard]] double mcse() const {
    return usable() ? sd_ / std::sqrt(detail::plain_ess(halves_)) : not_available;
  }

 private:
  using Ranked = std::pair<double, Index>;

  [[nodiscard]] bool usable() const { return draws_ >= 4 && sorted_.front() < sorted_.back(); }

  [[nodiscard]] Draws scores_of(const std::vector<Ranked>& order) const {
    Draws scores(halves_.rows(), halves_.cols());
    for (Index first = 0, end = 0; first < std::ssize(order); first = end) {
      while (end < std::ssize(order) && order[end].first == order[first].first) ++end;
      for (Index i = first; i < end; ++i) scores(order[i].second) = normal_scores_[first + end - 1];
    }
    return scores;
  }

  Index draws_;
  Index chains_;
  Draws halves_;
  Eigen::ArrayXd normal_scores_;
  Draws bulk_;
  std::vector<Ranked> order_;
  std::vector<double> sorted_;
  double mean_ = 0;
  double sd_ = 0;
  double median_ = 0;
};

struct Diagnostics {
  double mean = 0;
  double sd = 0;
  double rhat = 0;
  double bulk_ess = 0;
  double tail_ess = 0;
  double mcse = 0;
};

inline Diagnostics diagnose(const Draws& draws) {
  Diagnoser diagnoser(draws.rows(), draws.cols());
  diagnoser.load(draws);
  return {diagnoser.mean(),     diagnoser.sd(),       diagnoser.rhat(),
          diagnoser.bulk_ess(), diagnoser.tail_ess(), diagnoser.mcse()};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
