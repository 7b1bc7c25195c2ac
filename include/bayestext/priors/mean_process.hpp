#pragma once

#include <bayestext/math/rows.hpp>
#include <bayestext/priors/context_prior.hpp>

#include <Eigen/Core>

#include <concepts>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// What a mean process observes: eta[c][k] ~ N(its mean for c and k, sigma2[k]).
struct Logits {
  /// A row for each context.
  Rows<float> eta;
  Eigen::ArrayXd sigma2;

  /// 1 / sigma2 as one row, with zeros in the padding.
  [[nodiscard]] Rows<float> precision() const {
    Rows<float> row(1, sigma2.size());
    row.assign(0, sigma2.inverse().eval());
    return row;
  }
};

/// The prior mean of each context's eta, in a `LogisticNormal` prior.
template <class Process>
concept MeanProcess = std::copyable<Process> &&
                      requires(Process process, const Process fixed, const Corpus& corpus, Index n,
                               Update& update, Logits& logits, Parameters& parameters) {
                        process.attach(corpus, n);  // n is the number of components.
                        {
                          fixed.mean(n)
                        } -> std::convertible_to<std::span<const float>>;  // n is a context.
                        process.update(update, logits);
                        { fixed.log_density() } -> std::convertible_to<double>;
                        fixed.report(parameters);
                      };

/// Adds a vector of per-component sums to `statistics`, whose entry `first` belongs to component 0.
inline void add_lanes(Eigen::ArrayXd& statistics, Index first, const Rows<float>& sums,
                      Index row = 0) {
  statistics.segment(first, sums.columns()) += as_array(sums[row]).cast<double>();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
