#pragma once

#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/components/poisson_cells.hpp>

#include <array>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The per-cell Laplace step under a prior with a full covariance. Given a context's exposure, its
/// cells still depend on each other through that prior. So they move one after another, and the
/// vector lanes hold different contexts.
///
/// The prior is of eta's contrasts alone, so each row of its precision must sum to zero.
template <Index Vectors>
class CorrelatedLaplace {
 public:
  /// The most contexts in a batch.
  static constexpr Index capacity = Vectors * simd::width;

  struct Context {
    std::span<float> eta;
    std::span<const float> mean;
    std::span<const Count> counts;
  };

  /// One exact update of each eta. It leaves each with the same sum as its mean.
  [[gnu::flatten]] Acceptance operator()(std::span<const Context> batch,
                                         const Rows<float>& precision, Rng& rng) {
    const Index size = precision.rows();
    take_in(batch, size);
    draw_exposures(rng);
    double accepted = 0;
    for (Index k = 0; k < size; ++k) accepted += step(k, precision[k], rng);
    centre();
    contexts_ = std::ssize(batch);
    for (Index i = 0; const Context& context : batch) {
      for (Index k = 0; k < size; ++k) context.eta[k] = context.mean[k] + residuals_[k][i];
      ++i;
    }
    return {accepted, static_cast<double>(size * capacity)};
  }

  /// After a batch of one context, whose copies filled all lanes: the sum of their new shares.
  void add_shares(std::span<float> out) const {
    for (Index v = 0; v < Vectors; ++v) {
      const auto [peak, total] = scale_of(v);
      for (Index k = 0; k < means_.rows(); ++k)
        out[k] += simd::sum(simd::exp(eta(k, v) - peak) / total);
    }
  }

  /// Adds the last batch's products of eta less its mean to the lower triangle of a square table.
  void add_scatter(std::span<double> scatter) const {
    const Index size = residuals_.rows();
    for (Index j = 0; j < size; ++j) {
      std::array<simd::Floats, Vectors> own{};
      for (Index v = 0; v < Vectors; ++v)
        own[v] = simd::keep_within(contexts_, v, residuals_.load(j, v));
      for (Index k = 0; k <= j; ++k) {
        simd::Floats sum{};
        for (Index v = 0; v < Vectors; ++v) sum += own[v] * residuals_.load(k, v);
        scatter[(j * size) + k] += simd::sum(sum);
      }
    }
  }

 private:
  /// Spare lanes repeat the last context.
  void take_in(std::span<const Context> batch, Index size) {
    if (residuals_.rows() != size) residuals_ = means_ = counts_ = Rows<float>(size, capacity);
    for (Index i = 0; i < capacity; ++i) {
      const Context& context = batch[std::min(i, std::ssize(batch) - 1)];
      for (Index k = 0; k < size; ++k) {
        residuals_[k][i] = context.eta[k] - context.mean[k];
        means_[k][i] = context.mean[k];
        counts_[k][i] = static_cast<float>(context.counts[k]);
      }
    }
  }

  [[nodiscard]] simd::Floats eta(Index k, Index v) const {
    return means_.load(k, v) + residuals_.load(k, v);
  }

  /// Each context's largest eta, and its sum of exp(eta - that).
  [[nodiscard]] std::array<simd::Floats, 2> scale_of(Index v) const {
    simd::Floats peak = eta(0, v);
    for (Index k = 1; k < means_.rows(); ++k) peak = simd::max(peak, eta(k, v));
    simd::Floats total{};
    for (Index k = 0; k < means_.rows(); ++k) total += simd::exp(eta(k, v) - peak);
    return {peak, total};
  }

  void draw_exposures(Rng& rng) {
    for (Index v = 0; v < Vectors; ++v) {
      const auto [peak, total] = scale_of(v);
      simd::Floats tokens{};
      for (Index k = 0; k < counts_.rows(); ++k) tokens += counts_.load(k, v);
      log_exposures_[v] = draw_log_exposures(tokens, rng) - simd::log(total) - peak;
    }
  }

  float step(Index k, std::span<const float> precisions, Rng& rng) {
    std::array<simd::Floats, Vectors> pulls{};
    for (Index j = 0; j < std::ssize(precisions); ++j) {
      for (Index v = 0; v < Vectors; ++v) pulls[v] += precisions[j] * residuals_.load(j, v);
    }
    const auto cell = [&](Index v) -> detail::PoissonCells<float>::Cell<simd::Floats> {
      return {counts_.load(k, v), simd::all(precisions[k]), pulls[v] / precisions[k],
              eta(k, v) + log_exposures_[v]};
    };
    const auto take = [&](Index v, simd::Floats steps) {
      residuals_.store(k, v, residuals_.load(k, v) + steps);
    };
    return cells_.update(Vectors, cell, take, rng);
  }

  void centre() {
    for (Index v = 0; v < Vectors; ++v) {
      simd::Floats level{};
      for (Index k = 0; k < residuals_.rows(); ++k) level += residuals_.load(k, v);
      level /= static_cast<float>(residuals_.rows());
      for (Index k = 0; k < residuals_.rows(); ++k)
        residuals_.store(k, v, residuals_.load(k, v) - level);
    }
  }

  Index contexts_ = 0;
  // A row for each component, and a column for each context.
  Rows<float> residuals_;
  Rows<float> means_;
  Rows<float> counts_;
  std::array<simd::Floats, Vectors> log_exposures_{};
  detail::PoissonCells<float> cells_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
