#pragma once

#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/priors/learned_variance.hpp>
#include <bayestext/priors/mean_process.hpp>
#include <bayestext/priors/moves/exposure.hpp>
#include <bayestext/priors/moves/tuned_step.hpp>

#include <Eigen/Core>

#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Refinement of a mean process: all of a component's means can move together, with its alpha.
template <class Process>
concept Shiftable = !detail::lapsed::Shift<Process> &&
                    requires(Process process, Update& update, const Eigen::ArrayXd& shifts) {
                      { process.can_shift() } -> std::convertible_to<bool>;
                      // The change in each component's log prior.
                      { process.log_shift_ratios(shifts) } -> std::convertible_to<Eigen::ArrayXd>;
                      process.shift(update, shifts);
                    };

/// Moves each sigma2_k together with its residuals. Where counts are small, eta is mostly its own
/// prior draw, and sigma2 given eta can hardly move. A larger sigma2 raises the Poisson rates, so
/// the mean shifts the other way: by half of what would keep them if no cell had a count.
class NoiseScaleMove {
 public:
  NoiseScaleMove() = default;
  explicit NoiseScaleMove(TunedStep step) : steps_(1, step) {}

  template <MeanProcess Mean>
  Acceptance operator()(Update& update, Logits& logits, Mean& mean, const LearnedVariance& rule) {
    const Index size = logits.sigma2.size();
    steps_.resize(size, steps_.front());
    Eigen::ArrayXd log_factors(size);
    for (Index k = 0; k < size; ++k) log_factors[k] = steps_[k].propose(update.rng());
    Eigen::ArrayXd proposed = logits.sigma2 * log_factors.exp();
    Eigen::ArrayXd shifts = Eigen::ArrayXd::Zero(size);
    Eigen::ArrayXd ratios = log_factors;  // The Jacobian of moving in log sigma2.
    if constexpr (Shiftable<Mean>) {
      if (mean.can_shift()) shifts = (logits.sigma2 - proposed) / 4;
      ratios += mean.log_shift_ratios(shifts);
    }
    ratios += log_ratios(update, logits, mean, Transport(logits.sigma2, proposed, shifts));

    Acceptance acceptance{0, static_cast<double>(size)};
    for (Index k = 0; k < size; ++k) {
      if (steps_[k].decide(ratios[k] + rule.log_prior_ratio(proposed[k], logits.sigma2[k]),
                           update)) {
        ++acceptance.accepted;
      } else {
        proposed[k] = logits.sigma2[k];
        shifts[k] = 0;
      }
    }
    apply(update, logits, mean, Transport(logits.sigma2, proposed, shifts));
    logits.sigma2 = proposed;
    if constexpr (Shiftable<Mean>) mean.shift(update, shifts);
    return acceptance;
  }

  void state(State& state) {
    state("steps", steps_);
    require_at_least("the number of step sizes", std::ssize(steps_), 1);
  }

 private:
  using Floats = simd::Floats;

  /// Contexts whose exposures are drawn together, and then stay in the cache.
  static constexpr Index run = 32;

  /// Keeps each residual at its quantile under a normal approximation of its posterior, in which a
  /// count n > 0 measures the log rate as log n, with precision n.
  class Transport {
   public:
    struct Change {
      Floats step;
      /// Of the residual's prior density, with the Jacobian.
      Floats log_ratio;
    };

    Transport(const Eigen::ArrayXd& from, const Eigen::ArrayXd& to, const Eigen::ArrayXd& shifts)
        : rows_(3, shifts.size(), 1) {
      rows_.assign(0, from.inverse().eval());
      rows_.assign(1, to.inverse().eval());
      rows_.assign(2, shifts);
    }

    [[nodiscard, gnu::always_inline]] Change operator()(Floats count, Floats log_rate,
                                                        Floats residual, Index v) const {
      const Floats from = rows_.load(0, v);
      const Floats to = rows_.load(1, v);
      const Floats shift = rows_.load(2, v);
      const Floats measured = simd::log(simd::max(count, simd::all(1))) - log_rate + residual;
      const Floats old_variance = 1 / (count + from);
      const Floats new_variance = 1 / (count + to);
      const Floats growth = new_variance * (count + from);
      const Floats moved = (count * new_variance * (measured - shift)) +
                           (simd::sqrt(growth) * (residual - (count * old_variance * measured)));
      const Floats twice =
          (from * residual * residual) - (to * moved * moved) + simd::log(growth * to / from);
      return {from == to ? Floats{} : moved - residual + shift, count > 0 ? twice / 2 : Floats{}};
    }

   private:
    Rows<float> rows_;
  };

  template <class Mean>
  Eigen::ArrayXd log_ratios(Update& update, const Logits& logits, const Mean& mean,
                            const Transport& transport) {
    const Index size = logits.sigma2.size();
    log_exposures_.resize(logits.eta.rows());
    return update.sum(size, [&](const Block& block, Rng& rng, Eigen::ArrayXd& ratios) {
      Rows<float> sums(1, size);
      for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
        const Context context = update.context(c);
        if ((c - block.contexts.begin) % run == 0) {
          const Range next{c, std::min(c + run, block.contexts.end)};
          draw_log_exposures(next, update, logits, rng,
                             std::span(log_exposures_).subspan(c, next.size()));
        }
        const std::span<const float> centre = mean.mean(c);
        for (Index v = 0; v < sums.vectors(); ++v) {
          const Floats eta = logits.eta.load(c, v);
          const Floats count = simd::load_as<float>(context.counts, v);
          const Floats log_rate = eta + log_exposures_[c];
          const auto [step, log_ratio] = transport(count, log_rate, eta - simd::load(centre, v), v);
          const Floats gain = rate_gain(simd::exp(log_rate), step, log_rate + step);
          sums.store(0, v, sums.load(0, v) + ((count * step) - gain + log_ratio));
        }
      }
      add_lanes(ratios, 0, sums);
    });
  }

  template <class Mean>
  void apply(Update& update, Logits& logits, const Mean& mean, const Transport& transport) const {
    update.sum(0, [&](const Block& block, Rng&, Eigen::ArrayXd&) {
      for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
        const std::span<const float> centre = mean.mean(c);
        for (Index v = 0; v < logits.eta.vectors(); ++v) {
          const Floats eta = logits.eta.load(c, v);
          const Floats count = simd::load_as<float>(update.context(c).counts, v);
          logits.eta.store(
              c, v,
              eta + transport(count, eta + log_exposures_[c], eta - simd::load(centre, v), v).step);
        }
      }
    });
  }

  std::vector<float> log_exposures_;
  std::vector<TunedStep> steps_{1};
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
