#pragma once

// Given u ~ Gamma(total count, rate sum_k exp eta_k), a context's counts are independent
// Poisson(u exp eta_k). So each cell of eta can move alone, and a vector of them at once.

#include <bayestext/components/conjugate.hpp>
#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/simd.hpp>
#include <bayestext/math/softmax.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <span>

namespace bayestext {

/// Draws log u. A context without tokens gets rates of zero, as nearly as a float allows.
template <std::floating_point Real, class Engine>
Real draw_log_exposure(std::span<const Real> eta, Count total, Engine& engine) {
  if (total == 0) return static_cast<Real>(-1e30);
  return std::log(static_cast<Real>(draw_gamma(total, engine))) - log_sum_exp(eta);
}

/// What a Poisson rate gains when its log moves by `step` to `log_rate`. A short step uses the
/// series of expm1, since the difference of two large rates would be mostly rounding.
template <class Vector>
[[gnu::always_inline]] inline Vector rate_gain(Vector rate, Vector step, Vector log_rate) {
  using Real = simd::Lane<Vector>;
  constexpr Real short_step = std::same_as<Real, float> ? 0.03 : 1e-4;
  const Vector series =
      step * (1 + step * (Real(1) / 2 + step * (Real(1) / 6 + step * (Real(1) / 24))));
  return simd::abs(step) < short_step ? rate * series : simd::exp(log_rate) - rate;
}

/// Gives each cell its own proposal, one Newton step from where it is, then redraws eta's level.
class PerCellLaplace {
 public:
  template <std::floating_point Real, class Engine>
  [[gnu::flatten]] Acceptance operator()(std::span<Real> eta, const LogisticNormalTarget<Real>& target,
                                         Engine& engine) const {
    using Vector = simd::Vector<Real>;
    const Index vectors = simd::vectors_for<Real>(target.size());
    const Real log_exposure = draw_log_exposure<Real>(eta, target.total(), engine);
    Vector accepted{};
    Vector pull{};
    Vector total_precision{};
    for (Index v = 0; v < vectors; ++v) {
      const Vector precision = simd::load(target.precision, v);
      const Vector mean = simd::load(target.mean, v);
      const Vector before = simd::load(eta, v);
      const auto [step, moved] = move_cells(simd::load_as<Real>(target.counts, v),
                                            before + log_exposure, before - mean, precision, engine);
      const Vector taken = precision > 0 ? moved : Vector{};  // Padding has precision 0.
      const Vector after = taken > 0 ? before + step : before;
      simd::store(eta, v, after);
      accepted += taken;
      pull += precision * (mean - after);
      total_precision += precision;
    }
    // The counts say nothing about a shift of all cells, which u would otherwise pin down.
    const Real variance = 1 / simd::sum(total_precision);
    const Real shift = Normal<Real>{simd::sum(pull) * variance, variance}.draw(engine);
    for (Index v = 0; v < vectors; ++v) simd::store(eta, v, simd::load(eta, v) + shift);
    return {simd::sum(accepted), static_cast<double>(target.size())};
  }

 private:
  template <class Vector>
  struct Move {
    Vector step;
    Vector accepted;  // 1 or 0
  };

  /// The proposed step. More than four standard deviations from the mode, Newton's step overshoots
  /// or cannot be reversed, so the proposal is a bounded step with a wide spread.
  template <class Vector>
  static Normal<Vector> propose(Vector count, Vector rate, Vector residual, Vector precision) {
    const Vector gradient = count - rate - (precision * residual);
    const Vector variance = 1 / (rate + precision);
    const Vector step = gradient * variance;
    const Vector bounded = simd::min(simd::max(step, simd::all<Vector>(-1)), simd::all<Vector>(1));
    const auto far = gradient * step > 16;
    return {far ? bounded : step, far ? simd::max(variance, bounded * bounded) : variance};
  }

  template <class Vector, class Engine>
  static Move<Vector> move_cells(Vector count, Vector log_rate, Vector residual, Vector precision,
                                 Engine& engine) {
    const Vector rate = simd::exp(log_rate);
    const Normal<Vector> forward = propose(count, rate, residual, precision);
    const auto noise = draw_normal<Vector>(engine);
    const Vector step = forward.mean + (simd::sqrt(forward.variance) * noise);
    const Vector gain = rate_gain(rate, step, log_rate + step);
    const Normal<Vector> back = propose(count, rate + gain, residual + step, precision);

    const Vector target_change = (step * (count - precision * (residual + step / 2))) - gain;
    const Vector miss = step + back.mean;
    const Vector back_precision = 1 / back.variance;
    const Vector proposal_change = (noise * noise - miss * miss * back_precision) / 2;
    const auto taken = accept(target_change + proposal_change, engine,
                              simd::sqrt(forward.variance * back_precision));
    return {step, taken ? simd::all<Vector>(1) : Vector{}};
  }
};

}  // namespace bayestext
