#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/rows.hpp>

#include <cstdint>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The log u of a context without tokens, whose rates are zero as nearly as a float allows.
template <std::floating_point Real>
inline constexpr Real no_exposure = -1e30;

/// For each lane, the log of a Gamma(tokens, 1) draw, or `no_exposure`.
template <class Vector, class Engine>
Vector draw_log_exposures(Vector tokens, Engine& engine) {
  using Real = simd::Lane<Vector>;
  const Vector shapes = simd::max(tokens, simd::all<Vector>(1));
  Vector draws;
  if constexpr (detail::DrawsVectors<Vector, Engine>) {
    draws = draw_log_gammas(shapes, engine);
  } else {
    draws =
        simd::from_lanes<Vector>([&](Index lane) { return draw_log_gamma(shapes[lane], engine); });
  }
  return tokens > 0 ? draws : simd::all<Vector>(no_exposure<Real>);
}

/// What a Poisson rate gains when its log moves by `step` to `log_rate`. A short step uses the
/// series of expm1, since the difference of two large rates would be mostly rounding.
template <class Vector>
[[gnu::always_inline]] inline Vector rate_gain(Vector rate, Vector step, Vector log_rate) {
  using Real = simd::Lane<Vector>;
  constexpr Real short_step = std::same_as<Real, float> ? 0.03 : 1e-4;
  const Vector series =
      step * (1 + (step * ((Real(1) / 2) + (step * ((Real(1) / 6) + (step * (Real(1) / 24)))))));
  return simd::abs(step) < short_step ? rate * series : simd::exp(log_rate) - rate;
}

namespace detail {

/// A list of log rates, each with a normal prior and a Poisson count, and a Laplace step for all of
/// them. Each stage is its own short loop: one long chain of dependent instructions would leave the
/// processor waiting.
template <std::floating_point Real>
class PoissonCells {
 public:
  template <class Value>
  struct Cell {
    Value count;
    Value precision;
    /// The value less its prior mean.
    Value residual;
    Value log_rate;
  };

  void clear(Index room) {
    if (table_.columns() < room) {
      table_ = Rows<Real>(fields, room, 1);
      values_.resize(room);
    }
    size_ = 0;
  }

  /// `update` adds the cell's step to `value`.
  void add(Real* value, const Cell<Real>& cell) {
    table_.padded(count)[size_] = cell.count;
    table_.padded(precision)[size_] = cell.precision;
    table_.padded(residual)[size_] = cell.residual;
    table_.padded(log_rate)[size_] = cell.log_rate;
    values_[size_++] = value;
  }

  /// Returns how many steps were accepted.
  template <class Engine>
  Real update(Engine& engine) {
    const Real accepted = move(size_, engine);
    for (Index i = 0; i < size_; ++i) *values_[i] += table_.padded(step)[i];
    return accepted;
  }

  /// The same for whole vectors of cells: `cell(v)` describes one, and `take(v, steps)` gets its
  /// steps.
  template <class Engine>
  Real update(Index vectors, const auto& cell, const auto& take, Engine& engine) {
    clear(vectors * simd::width_of<Real>);
    for (Index v = 0; v < vectors; ++v) {
      const Cell<Vector> own = cell(v);
      table_.store(count, v, own.count);
      table_.store(precision, v, own.precision);
      table_.store(residual, v, own.residual);
      table_.store(log_rate, v, own.log_rate);
    }
    const Real accepted = move(vectors * simd::width_of<Real>, engine);
    for (Index v = 0; v < vectors; ++v) take(v, table_.load(step, v));
    return accepted;
  }

 private:
  using Vector = simd::Vector<Real>;
  enum Field : std::uint8_t {
    count,
    precision,
    residual,
    log_rate,
    rate,
    noise,
    variance,
    step,
    gain,
    ratio,
    fields
  };

  /// The proposed step. More than four standard deviations from the mode, Newton's step overshoots
  /// or cannot be reversed, so the proposal is a bounded step with a wide spread.
  static Normal<Vector> propose(Vector counts, Vector rates, Vector residuals, Vector precisions) {
    const Vector gradient = counts - rates - (precisions * residuals);
    const Vector spread = 1 / (rates + precisions);
    const Vector newton = gradient * spread;
    const Vector bounded =
        simd::min(simd::max(newton, simd::all<Vector>(-1)), simd::all<Vector>(1));
    const auto far = gradient * newton > 16;
    return {far ? bounded : newton, far ? simd::max(spread, bounded * bounded) : spread};
  }

  /// Leaves each cell's accepted step, or zero, in `step`. Returns how many were accepted.
  template <class Engine>
  Real move(Index cells, Engine& engine) {
    Real* table = table_.padded(0);
    const Index stride = table_.stride();
    const Index vectors = simd::vectors_for<Real>(cells);
    const auto get = [=](Field name, Index v) { return simd::load(table + (name * stride), v); };
    const auto set = [=](Field name, Index v, Vector x) {
      simd::store(table + (name * stride), v, x);
    };

    draw_normals(table_.padded(noise), vectors, engine);
    for (Index v = 0; v < vectors; ++v) set(rate, v, simd::exp(get(log_rate, v)));
    for (Index v = 0; v < vectors; ++v) {
      const auto forward =
          propose(get(count, v), get(rate, v), get(residual, v), get(precision, v));
      set(variance, v, forward.variance);
      set(step, v, forward.mean + (simd::sqrt(forward.variance) * get(noise, v)));
    }
    for (Index v = 0; v < vectors; ++v) {
      set(gain, v, rate_gain(get(rate, v), get(step, v), get(log_rate, v) + get(step, v)));
    }
    for (Index v = 0; v < vectors; ++v) {
      const Vector d = get(step, v);
      const auto back = propose(get(count, v), get(rate, v) + get(gain, v), get(residual, v) + d,
                                get(precision, v));
      const Vector target_change =
          (d * (get(count, v) - (get(precision, v) * (get(residual, v) + (d / 2))))) - get(gain, v);
      const Vector back_precision = 1 / back.variance;
      const Vector miss = d + back.mean;
      set(ratio, v,
          target_change + (((get(noise, v) * get(noise, v)) - (miss * miss * back_precision)) / 2));
      set(variance, v, get(variance, v) * back_precision);
    }
    Vector accepted{};
    for (Index v = 0; v < vectors; ++v) {
      const auto taken = accept(get(ratio, v), engine, simd::sqrt(get(variance, v)));
      set(step, v, taken ? get(step, v) : Vector{});
      accepted += simd::keep_within(cells, v, taken ? simd::all<Vector>(1) : Vector{});
    }
    return simd::sum(accepted);
  }

  Rows<Real> table_;
  std::vector<Real*> values_;
  Index size_ = 0;
};

}  // namespace detail
}  // namespace bayestext::inline BAYESTEXT_WIDTH
