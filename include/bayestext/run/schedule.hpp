#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/priors/update.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How a chain gets from its random assignments to a mode: by a search in warm-up, where the model
/// allows one, or by plain sweeps.
enum class Start : std::uint8_t { search, random };

struct RunOptions {
  /// In all, warm-up included.
  Index sweeps = 1000;
  /// Default: half of the sweeps.
  std::optional<Index> warmup = {};
  /// After warm-up, one sweep in `thin` is a draw that summaries use. Default: 250 to 500 draws.
  std::optional<Index> thin = {};
  Start start = Start::search;
};

/// What each sweep of a run is for. Sweeps count from 1.
class Schedule {
 public:
  Schedule(const RunOptions& options)
      : sweeps_(require_between("the number of sweeps", options.sweeps, 1, limits::sweeps)),
        warmup_(require_between("the number of warm-up sweeps",
                                options.warmup.value_or(sweeps_ / 2), 0, sweeps_ - 1)),
        thin_(require_between("the thinning interval",
                              options.thin.value_or(std::max<Index>(1, (sweeps_ - warmup_) / 250)),
                              1, sweeps_ - warmup_)),
        search_(options.start == Start::search ? std::min<Index>(4 * warmup_ / 5, 800) : 0) {}

  [[nodiscard]] Index sweeps() const { return sweeps_; }
  [[nodiscard]] Index warmup() const { return warmup_; }
  [[nodiscard]] Index thin() const { return thin_; }
  /// The first sweeps of warm-up, which a search may take.
  [[nodiscard]] Index search() const { return search_; }
  [[nodiscard]] Index draws() const { return (sweeps_ - warmup_) / thin_; }

  [[nodiscard]] Phase phase(Index sweep) const {
    if (sweep > warmup_) return Phase::sampling;
    return sweep <= std::min<Index>(warmup_ / 4, 50) ? Phase::settling : Phase::warmup;
  }

  [[nodiscard]] bool is_draw(Index sweep) const {
    return sweep > warmup_ && (sweep - warmup_) % thin_ == 0;
  }

 private:
  Index sweeps_;
  Index warmup_;
  Index thin_;
  Index search_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
