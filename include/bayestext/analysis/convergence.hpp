#pragma once

#include <bayestext/analysis/diagnostics.hpp>
#include <bayestext/analysis/pooling.hpp>

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A quantity counts as converged below this R-hat, and from this effective sample size on.
inline constexpr double converged_rhat = 1.05;
inline constexpr double enough_ess = 100;

struct NamedDiagnostics : Diagnostics {
  std::string name;
  /// Of the parameter that it is an entry of.
  std::string parameter = {};
  bool follows_components = false;

  [[nodiscard]] bool converged() const {
    return rhat < converged_rhat && std::min(bulk_ess, tail_ess) >= enough_ess;
  }
};

struct Convergence {
  /// Of each learned scalar. Those of one component use the first mode's chains; others use all.
  std::vector<NamedDiagnostics> parameters;
  bool converged = false;
  /// In plain sentences: what has converged, what has not, and what to do.
  std::vector<std::string> verdict;
};

namespace detail {

inline std::vector<NamedDiagnostics> diagnose_parameters(const PooledFit& fit) {
  std::vector<NamedDiagnostics> parameters;
  std::vector<Index> everyone(fit.traces.size());
  std::ranges::iota(everyone, 0);
  Index length = limits::sweeps;
  for (const Trace& trace : fit.traces) length = std::min(length, trace.sweeps() - trace.warmup());
  if (length < 4) return parameters;
  fit.traces.front().parameters().for_each_entry(
      [&](const Parameter& own, Index entry, Index column) {
        const std::vector<Index>& chains =
            own.follows_components() ? fit.modes.front().chains : everyone;
        Draws draws(length, std::ssize(chains));
        for (Index i = 0; i < draws.cols(); ++i) {
          const Trace& trace = fit.traces[chains[i]];
          draws.col(i) = trace.column(column, trace.warmup()).head(length);
        }
        if (own.role == Role::posterior && draws.minCoeff() < draws.maxCoeff())
          parameters.push_back(
              {diagnose(draws), own.name_of(entry), own.name, own.follows_components()});
      });
  return parameters;
}

/// Sorts parameters into those that have converged and those that have not. `sigma2[0]`,
/// `sigma2[1]` and so on go together.
inline void describe_parameters(Convergence& result) {
  std::vector<std::string> good;
  std::vector<std::string> bad;
  for (auto first = result.parameters.begin(), end = first; first != result.parameters.end();
       first = end) {
    end = std::find_if(first, result.parameters.end(),
                       [&](const auto& p) { return p.parameter != first->parameter; });
    const std::span group(first, end);
    const auto failing = std::ranges::count_if(group, [](const auto& p) { return !p.converged(); });
    if (failing == 0) {
      good.push_back(first->parameter);
      continue;
    }
    double rhat = 0;
    double ess = limits::sweeps;
    for (const NamedDiagnostics& p : group) {
      rhat = std::max(rhat, p.rhat);
      ess = std::min({ess, p.bulk_ess, p.tail_ess});
    }
    bad.push_back(
        concat(first->parameter, " (",
               group.size() > 1 ? concat(failing, " of ", group.size(), ", at worst ") : "",
               "R-hat ", std::setiosflags(std::ios::fixed), std::setprecision(2), rhat, ", ESS ",
               std::lround(ess), ')'));
  }
  if (!good.empty()) result.verdict.push_back("Converged: " + joined(good) + '.');
  if (!bad.empty()) {
    result.verdict.push_back("Not converged: " + joined(bad) + '.');
  }
}

inline std::string describe_modes(const PooledFit& fit) {
  const Index chains = std::ssize(fit.traces);
  if (chains == 1) {
    return "One chain cannot show whether other modes exist: run 4 chains to find out.";
  }
  if (fit.modes.size() == 1) {
    return concat("All ", chains, " chains found the same components, and are pooled.");
  }
  const std::vector<Index>& main = fit.modes.front().chains;
  Eigen::ArrayXd distances = fit.modes.front().distances;
  for (const Mode& mode : fit.modes) distances = distances.max(mode.distances);
  return concat(
      "The ", chains, " chains sit in ", fit.modes.size(), " different modes. Of the ",
      distances.size(), " components, ", distances.size() - count_differing(distances),
      " recur in all of them. Components and shares come from chain", main.size() > 1 ? "s " : " ",
      joined(main, ", ", [](Index chain) { return std::to_string(chain + 1); }),
      " alone. Rely on the recurring ones and on label-free results, or fit fewer components.");
}

}  // namespace detail

BAYESTEXT_BULK Convergence assess_convergence(const PooledFit& fit) {
  Convergence result{.parameters = detail::diagnose_parameters(fit), .verdict = {}};
  const Trace& first = fit.traces.front();
  const bool too_short =
      std::ranges::any_of(fit.traces, [](const Trace& t) { return t.sweeps() - t.warmup() < 4; });
  const bool settled =
      !too_short && std::ranges::all_of(result.parameters, &NamedDiagnostics::converged);
  result.converged = settled && fit.modes.size() == 1;
  detail::describe_parameters(result);
  if (too_short) {
    result.verdict.emplace_back("There are too few sweeps after warm-up to judge convergence.");
  }
  if (!settled) {
    result.verdict.push_back(
        concat("Run at least ", std::max<Index>(4 * first.sweeps(), 1000),
               " sweeps before you rely on what has not converged.",
               fit.modes.size() > 1 ? " Gaps between modes may remain even then." : ""));
  }
  result.verdict.push_back(detail::describe_modes(fit));
  return result;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
