#pragma once

#include <bayestext/core/error.hpp>

#include <Eigen/Core>

#include <cmath>
#include <ostream>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH::testing {

/// The outcome of a test of many statistics, each of which is about standard normal if the sampler
/// is right.
struct Verdict {
  /// A right sampler exceeds this bound on a few statistics in a million.
  static constexpr double bound = 5;

  double worst_z = 0;
  std::string worst_statistic;

  [[nodiscard]] bool passed() const { return std::abs(worst_z) < bound; }

  void add(const std::string& statistic, double z) {
    if (std::isnan(worst_z) || std::abs(z) <= std::abs(worst_z)) return;
    worst_z = z;
    worst_statistic = statistic;
  }

  /// Adds the test that independent `values` have mean 0. Differences below `rounding` do not
  /// count.
  void add_mean_zero(const std::string& statistic, const Eigen::ArrayXd& values,
                     double rounding = 1e-6) {
    const auto count = static_cast<double>(values.size());
    const double variance = (values - values.mean()).square().sum() / (count - 1) / count;
    add(statistic, values.mean() / std::sqrt(variance + (rounding * rounding)));
  }

  friend std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
    return out << (verdict.passed() ? "passed" : "failed") << ": z = " << verdict.worst_z << " for "
               << verdict.worst_statistic;
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::testing
