#pragma once

#include <bayestext/analysis/diagnostics.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A quantity of one component, with a central interval. Its ends are NaN if there is none.
struct Estimate {
  Index component = 0;
  double mean = 0;
  double lower = 0;
  double upper = 0;
};

/// How the components' expected shares change from a covariate's first level to `level`. For a
/// number, that is blank, and the change is from one standard deviation more.
struct Effect {
  std::string covariate;
  std::string level;
  /// One for each component.
  std::vector<Estimate> changes = {};
};

inline Estimate estimate_from(Index component, const Draws& draws, double interval) {
  if (draws.size() == 0) return {component, NAN, NAN, NAN};
  std::vector<double> sorted(draws.data(), draws.data() + draws.size());
  std::ranges::sort(sorted);
  return {component, draws.mean(), quantile(sorted, (1 - interval) / 2),
          quantile(sorted, (1 + interval) / 2)};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
