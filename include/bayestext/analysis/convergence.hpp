#pragma once

#include <bayestext/analysis/diagnostics.hpp>
#include <bayestext/analysis/verdict.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A parameter counts as converged below this R-hat, and from this effective sample size on.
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
  /// Whether another seed would reproduce all published results. The parameters do not count.
  bool converged = false;
  /// In plain sentences: which results it would, and what to do about the others.
  std::vector<std::string> verdict;
  std::vector<Published> results = {};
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

}  // namespace detail

/// `results` are as for a `SeedVerdict`. A run that has not `finished` gets no advice.
BAYESTEXT_BULK Convergence assess_convergence(const PooledFit& fit,
                                              std::vector<Published> results = {},
                                              bool finished = true) {
  const SeedVerdict verdict(fit, std::move(results));
  return {detail::diagnose_parameters(fit), verdict.is_good(), verdict.sentences(finished),
          verdict.results()};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
