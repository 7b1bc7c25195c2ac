#pragma once

#include <bayestext/core/state.hpp>
#include <bayestext/run/run.hpp>

#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Room for a limited number of a run's draws, evenly spread. It takes one in a power of two, so a
/// run that is extended can drop some and hold just what an unbroken run would.
class KeptDraws {
 public:
  /// `size` zeros for this sweep's draw, or none if it is not to be kept.
  std::span<float> next(const Progress& progress, Index most, Index size) {
    // A long run thins as it goes, so that it has draws to show if it is stopped early.
    const Index planned = std::min(progress.draws, std::max<Index>(progress.draw, 512));
    for (; planned / stride_ > require_at_least("the draws to keep", most, 1); stride_ *= 2) {
      for (std::size_t i = 1; i < draws_.size(); i += 2) draws_[i / 2] = std::move(draws_[i]);
      draws_.resize(draws_.size() / 2);
    }
    if (!progress.is_draw || progress.draw % stride_ != 0) return {};
    return draws_.emplace_back(size);
  }

  [[nodiscard]] Index size() const { return std::ssize(draws_); }
  [[nodiscard]] std::span<float> operator[](Index draw) { return draws_[draw]; }
  [[nodiscard]] std::span<const float> operator[](Index draw) const { return draws_[draw]; }

  void append(const KeptDraws& other) {
    draws_.insert(draws_.end(), other.draws_.begin(), other.draws_.end());
  }

  /// Each draw has `size` values, which `carry(name, values)` saves or loads.
  template <class Carry>
  void state(State& state, Index size, const Carry& carry) {
    state("stride", stride_);
    require_between("the stride of kept draws", stride_, 1, limits::sweeps);
    Index count = std::ssize(draws_);
    state("draws/size", count);
    require_at_least("the number of kept draws", count, 0);
    if (state.loading()) draws_.clear();
    for (Index i = 0; i < count; ++i) {
      if (state.loading()) draws_.emplace_back(size);
      carry(concat("draws/", i), (*this)[i]);
    }
  }

 private:
  std::vector<std::vector<float>> draws_;
  Index stride_ = 1;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
