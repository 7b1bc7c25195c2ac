#pragma once

#include <bayestext/core/types.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Falls back to one thread while that is faster. Threads meet many times in a sweep, so when other
/// programs hold the cores, waiting for each other can cost ten times the work.
class ThreadGovernor {
 public:
  ThreadGovernor(Index threads, bool adapts)
      : most_(threads), now_(threads), adapts_(adapts && threads > 1) {}

  [[nodiscard]] Index threads() const { return now_; }

  /// Takes the duration of a sweep on `threads()`.
  void record(double seconds) {
    seconds_ += seconds;
    ++sweeps_;
    if (!adapts_ || seconds_ < window_seconds) return;
    const double mean = seconds_ / sweeps_;
    seconds_ = sweeps_ = 0;
    if (now_ == 1) {
      alone_ = mean;
      if (--windows_alone_ == 0) now_ = most_;
    } else if (mean > 1.2 * alone_) {
      // The first time, this only measures one thread.
      windows_alone_ = alone_ == 0 ? 1 : 20;
      now_ = 1;
    }
  }

 private:
  static constexpr double window_seconds = 0.1;

  Index most_;
  Index now_;
  bool adapts_;
  double seconds_ = 0;
  double sweeps_ = 0;
  double alone_ = 0;  // Seconds for a sweep on one thread.
  Index windows_alone_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
