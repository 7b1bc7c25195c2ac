#pragma once

#include <bayestext/math/draws.hpp>
#include <bayestext/priors/update.hpp>

#include <algorithm>
#include <cmath>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A symmetric random-walk proposal whose size adapts during warm-up, and only then.
class TunedStep {
 public:
  TunedStep() = default;
  explicit TunedStep(double size) : size_(require_positive("a step's size", size)) {}

  /// Steps of nearly one length, up or down, waste fewer proposals than normal ones do.
  double propose(Rng& rng) const {
    return size_ * ((draw_below(2, rng) == 0 ? -1 : 1) + (0.3 * draw_normal(rng)));
  }

  /// Decides on a proposal, and learns from it.
  bool decide(double log_ratio, Update& update) {
    const bool accepted = accept(log_ratio, update.rng());
    if (update.phase() == Phase::warmup) {
      const double speed = std::max(0.05, 1 / std::sqrt(++tunings_));
      size_ = std::clamp(size_ * std::exp(speed * ((accepted ? 1 : 0) - wanted)), 1e-5, 2.0);
    }
    return accepted;
  }

  void state(State& state) {
    state("size", size_);
    state("tunings", tunings_);
    require_between("a step's size", size_, 1e-8, 1e8);
  }

 private:
  static constexpr double wanted = 0.33;

  double size_ = 0.2;
  double tunings_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
