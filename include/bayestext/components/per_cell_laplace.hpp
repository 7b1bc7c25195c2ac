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
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace bayestext {

/// The log u of a context without tokens, whose rates are zero as nearly as a float allows.
template <std::floating_point Real>
inline constexpr Real no_exposure = -1e30;

/// Draws log u, given the sum of the context's exponentials.
template <std::floating_point Real, class Engine>
Real draw_log_exposure(Real tokens, Real exponentials, Engine& engine) {
  if (tokens == 0) return no_exposure<Real>;
  return std::log(static_cast<Real>(draw_gamma(tokens, engine)) / exponentials);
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

namespace detail {

/// A batch's cells end to end, so that no lane is idle, and the stages of their update. Each stage
/// is its own short loop: one long chain of dependent instructions would leave the processor
/// waiting.
template <std::floating_point Real>
class PoissonCells {
 public:
  using Batch = std::span<const EtaContext<Real>>;

  template <class Engine>
  [[gnu::flatten]] Acceptance update(Batch batch, Engine& engine) {
    size_ = batch.front().target.size();
    const Index cells = std::ssize(batch) * size_;
    // A context's last vector spills into the next one's place, or into this margin.
    const Index room = cells + (2 * simd::width_of<Real>);
    if (table_.columns() < room) table_ = Rows<Real>(fields, room, 1);
    gather(batch);
    draw_exposures(batch, engine);
    const Real accepted = move(cells, engine);
    scatter(batch, engine);
    return {accepted, static_cast<double>(cells)};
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

  struct Summary {
    Real peak;
    Real exponentials;
    Real tokens;
  };

  [[nodiscard]] Real* field(Field name, Index context = 0) {
    return table_.padded(name) + (context * size_);
  }

  void gather(Batch batch) {
    summaries_.resize(batch.size());
    for (Index i = 0; i < std::ssize(batch); ++i) {
      summaries_[i].peak = largest_of<Real>(batch[i].eta);
    }
    for (Index i = 0, size = size_; i < std::ssize(batch); ++i) {
      const auto [eta, target] = batch[i];
      const Real peak = summaries_[i].peak;
      Vector exponentials{};
      Vector tokens{};
      for (Index v = 0; v < simd::vectors_for<Real>(size); ++v) {
        const Vector values = simd::load(eta, v, peak);
        const Vector counts = simd::load_as<Real>(target.counts, v);
        exponentials += simd::keep_within(size, v, simd::exp(values - peak));
        tokens += counts;
        simd::store(field(count, i), v, counts);
        simd::store(field(precision, i), v, simd::load(target.precision, v, 1));
        simd::store(field(residual, i), v, values - simd::load(target.mean, v));
      }
      summaries_[i].exponentials = simd::sum(exponentials);
      summaries_[i].tokens = simd::sum(tokens);
    }
  }

  template <class Engine>
  void draw_exposures(Batch batch, Engine& engine) {
    for (Index i = 0, size = size_; i < std::ssize(batch); ++i) {
      const auto [peak, exponentials, tokens] = summaries_[i];
      const Real log_exposure = draw_log_exposure(tokens, exponentials, engine);
      for (Index v = 0; v < simd::vectors_for<Real>(size); ++v) {
        simd::store(field(log_rate, i), v,
                    (simd::load(batch[i].eta, v, peak) - peak) + log_exposure);
      }
    }
  }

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
    Real* table = field(count);
    const Index stride = table_.stride();
    const Index vectors = simd::vectors_for<Real>(cells);
    const auto get = [=](Field name, Index v) { return simd::load(table + (name * stride), v); };
    const auto set = [=](Field name, Index v, Vector x) {
      simd::store(table + (name * stride), v, x);
    };

    draw_normals(field(noise), vectors, engine);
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
          (d * (get(count, v) - get(precision, v) * (get(residual, v) + d / 2))) - get(gain, v);
      const Vector back_precision = 1 / back.variance;
      const Vector miss = d + back.mean;
      set(ratio, v,
          target_change + ((get(noise, v) * get(noise, v) - miss * miss * back_precision) / 2));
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

  /// Also redraws each eta's level. The counts say nothing about it, but u would pin it down.
  template <class Engine>
  void scatter(Batch batch, Engine& engine) {
    Real* noises = field(noise);
    draw_normals(noises, simd::vectors_for<Real>(std::ssize(batch)), engine);
    for (Index i = 0, size = size_; i < std::ssize(batch); ++i) {
      Vector pull{};
      Vector total{};
      for (Index v = 0; v < simd::vectors_for<Real>(size); ++v) {
        const Vector weights = simd::load(batch[i].target.precision, v);
        const Vector residuals = simd::load(field(residual, i), v) + simd::load(field(step, i), v);
        pull -= simd::keep_within(size, v, weights * residuals);
        total += weights;
      }
      const Real spread = 1 / simd::sum(total);
      noises[i] = (simd::sum(pull) * spread) + (std::sqrt(spread) * noises[i]);
    }
    for (Index i = 0, size = size_; i < std::ssize(batch); ++i) {
      const std::span<Real> eta = batch[i].eta;
      for (Index v = 0; v < simd::vectors_for<Real>(size); ++v) {
        simd::store(eta, v, simd::load(eta, v) + (simd::load(field(step, i), v) + noises[i]));
      }
    }
  }

  Rows<Real> table_;
  std::vector<Summary> summaries_;
  Index size_ = 0;
};

}  // namespace detail

/// Gives each cell its own proposal, one Newton step from where it is. The proposal depends on the
/// cell's state, so its reverse density takes a Newton step from the proposed point.
class PerCellLaplace {
 public:
  template <std::floating_point Real, class Engine>
  Acceptance operator()(std::span<const EtaContext<Real>> batch, Engine& engine) {
    if (batch.empty()) return {};
    return std::get<detail::PoissonCells<Real>>(cells_).update(batch, engine);
  }

 private:
  std::tuple<detail::PoissonCells<float>, detail::PoissonCells<double>> cells_;
};

}  // namespace bayestext
