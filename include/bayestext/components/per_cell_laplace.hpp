#pragma once

// Given u ~ Gamma(total count, rate sum_k exp eta_k), a context's counts are independent
// Poisson(u exp eta_k). So each cell of eta can move alone, and a vector of them at once.

#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/components/poisson_cells.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/softmax.hpp>

#include <span>
#include <tuple>

namespace bayestext::inline BAYESTEXT_WIDTH {
namespace detail {

/// The stages of a batch's update, and their scratch space.
template <std::floating_point Real>
class PerCellUpdate {
 public:
  using Batch = std::span<const EtaContext<Real>>;

  template <class Engine>
  [[gnu::flatten]] Acceptance operator()(Batch batch, Engine& engine) {
    const Index size = batch.front().target.size();
    if (cells_.columns() != size || contexts_.columns() < std::ssize(batch)) {
      cells_ = Rows<Real>(cell_fields * std::ssize(batch), size);
      contexts_ = Rows<Real>(context_fields, std::ssize(batch), 1);
      deviations_ = Rows<Real>(1, size);
    }
    informed_.clear(std::ssize(batch) * size);
    summarise(batch);
    draw_levels_and_exposures(std::ssize(batch), engine);
    const Real accepted = step_quiet_cells(batch, engine);
    list_informed_cells(batch);
    return {accepted + informed_.update(engine), static_cast<double>(std::ssize(batch) * size)};
  }

 private:
  using Vector = simd::Vector<Real>;
  /// A weight is exp(eta - peak). A proposal is taken if the old rate reaches its bar: the new rate
  /// plus the log of a uniform. After that, the bar says whether the cell is an informed one.
  enum CellField : std::uint8_t { weight, proposal, bar, cell_fields };
  enum ContextField : std::uint8_t {
    peak,
    weights,
    tokens,
    pull,
    stiffness,
    level,
    log_exposure,
    exposure,
    context_fields
  };

  [[nodiscard]] Real* cells(Index i, CellField name) {
    return cells_.padded((name * contexts_.columns()) + i);
  }
  [[nodiscard]] Real& of(Index i, ContextField name) { return contexts_.padded(name)[i]; }

  void summarise(Batch batch) {
    for (Index i = 0; i < std::ssize(batch); ++i) of(i, peak) = largest_of<Real>(batch[i].eta);
    for (Index i = 0; i < std::ssize(batch); ++i) {
      const std::span<Real> eta = batch[i].eta;
      const LogisticNormalTarget<Real> target = batch[i].target;
      Real* exponentials = cells(i, weight);
      std::array<Vector, 3> sums{};
      of(i, weights) = sum_exponentials<Real>(eta, of(i, peak), [&](auto part, Vector exponential) {
        const Vector values = part.load(eta.data());
        const Vector precisions = part.load(target.precision.data());
        simd::store(exponentials, part.v, exponential);
        sums[0] += part.load_counts(target.counts.data());
        sums[1] -= precisions * (values - part.load(target.mean.data()));
        sums[2] += precisions;
      });
      of(i, tokens) = simd::sum(sums[0]);
      of(i, pull) = simd::sum(sums[1]);
      of(i, stiffness) = simd::sum(sums[2]);
    }
  }

  /// The counts say nothing about an eta's level, but u would pin it down. So the level is redrawn
  /// first. The exposure is for the weights: it is u times exp(peak + level).
  template <class Engine>
  void draw_levels_and_exposures(Index contexts, Engine& engine) {
    for (Index v = 0; v < simd::vectors_for<Real>(contexts); ++v) {
      const Vector variance = 1 / contexts_.load(stiffness, v);
      contexts_.store(level, v,
                      Normal<Vector>{contexts_.load(pull, v) * variance, variance}.draw(engine));
      const Vector logs = draw_log_exposures(contexts_.load(tokens, v), engine) -
                          simd::log(contexts_.load(weights, v));
      contexts_.store(log_exposure, v, logs);
      contexts_.store(exposure, v, simd::exp(logs));
    }
  }

  /// A quiet cell has no count, and its prior mean expects less than one. It is close to its prior,
  /// which makes a cheap proposal. Returns how many were accepted.
  template <class Engine>
  Real step_quiet_cells(Batch batch, Engine& engine) {
    const Index size = cells_.columns();
    const Index vectors = std::ssize(batch) * cells_.vectors();
    draw_normals(cells(0, proposal), vectors, engine);
    draw_log_uniforms(cells(0, bar), vectors, engine);
    const Real* precisions = nullptr;
    for (Index i = 0; i < std::ssize(batch); ++i) {
      const LogisticNormalTarget<Real> target = batch[i].target;
      if (std::exchange(precisions, target.precision.data()) != target.precision.data()) {
        for (Index v = 0; v < cells_.vectors(); ++v)
          deviations_.store(0, v, simd::sqrt(1 / simd::load(target.precision, v, 1)));
      }
      const Real offset = of(i, log_exposure) -= of(i, peak) + of(i, level);
      simd::for_each_vector<Real>(size, [offset, target, proposals = cells(i, proposal),
                                         bars = cells(i, bar),
                                         deviations = deviations_.padded(0)](auto part) {
        const Vector proposed = part.load(target.mean.data()) +
                                (simd::load(deviations, part.v) * simd::load(proposals, part.v));
        simd::store(proposals, part.v, proposed);
        simd::store(bars, part.v, simd::load(bars, part.v) + simd::exp(proposed + offset));
      });
    }
    Vector accepted{};
    for (Index i = 0; i < std::ssize(batch); ++i) {
      const LogisticNormalTarget<Real> target = batch[i].target;
      simd::for_each_vector<Real>(
          size, [&accepted, target, eta = batch[i].eta.data(), offset = of(i, log_exposure),
                 shift = of(i, level), scale = of(i, exposure), weight_row = cells(i, weight),
                 proposals = cells(i, proposal), bars = cells(i, bar)](auto part) {
            const auto is_quiet = (part.load_counts(target.counts.data()) == 0) &
                                  (part.load(target.mean.data()) < -offset);
            const auto taken =
                is_quiet & (simd::load(bars, part.v) <= scale * simd::load(weight_row, part.v));
            part.store(eta, taken ? simd::load(proposals, part.v) : part.load(eta) + shift);
            simd::store(bars, part.v, part.keep(is_quiet ? Vector{} : simd::all<Vector>(1)));
            accepted += part.keep(taken ? simd::all<Vector>(1) : Vector{});
          });
    }
    return simd::sum(accepted);
  }

  void list_informed_cells(Batch batch) {
    for (Index i = 0; i < std::ssize(batch); ++i) {
      const std::span<Real> eta = batch[i].eta;
      const LogisticNormalTarget<Real>& target = batch[i].target;
      const auto marks = [&](Index v) { return simd::load(cells(i, bar), v); };
      simd::for_each_positive(cells_.vectors(), marks, [&](Index k) {
        informed_.add(&eta[k], {static_cast<Real>(target.counts[k]), target.precision[k],
                                eta[k] - target.mean[k], eta[k] + of(i, log_exposure)});
      });
    }
  }

  Rows<Real> cells_;
  Rows<Real> contexts_;
  Rows<Real> deviations_;
  PoissonCells<Real> informed_;
};

}  // namespace detail

/// Gives each cell its own proposal, one Newton step from where it is. The proposal depends on the
/// cell's state, so its reverse density takes a Newton step from the proposed point. Cells that the
/// counts say little about take a draw from their prior instead.
class PerCellLaplace {
 public:
  template <std::floating_point Real, class Engine>
  Acceptance operator()(std::span<const EtaContext<Real>> batch, Engine& engine) {
    if (batch.empty()) return {};
    return std::get<detail::PerCellUpdate<Real>>(updates_)(batch, engine);
  }

 private:
  std::tuple<detail::PerCellUpdate<float>, detail::PerCellUpdate<double>> updates_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
