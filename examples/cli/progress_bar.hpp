#pragma once

#include <bayestext/core/error.hpp>

#include <unistd.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <mutex>
#include <string>
#include <utility>

namespace bayestext::cli {

/// Shows progress and the time remaining on standard error: in place on a terminal, and otherwise
/// as a line every half minute.
class ProgressBar {
 public:
  ProgressBar(std::string label, Index sweeps, bool quiet)
      : label_(std::move(label)), sweeps_(sweeps), quiet_(quiet) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (terminal_ && shown_at_ > 0) std::cerr << '\r' << erase_rest << std::flush;
  }

  void advance() {
    const std::scoped_lock lock(mutex_);
    ++done_;
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    if (quiet_ || seconds - shown_at_ < (terminal_ ? 0.2 : 30)) return;
    shown_at_ = seconds;
    const double left = seconds * static_cast<double>(sweeps_ - done_) / static_cast<double>(done_);
    const Index filled = width * done_ / sweeps_;
    const std::string line =
        concat(label_, '[', std::string(filled, '#'), std::string(width - filled, '.'), "] sweep ",
               done_, " of ", sweeps_, ", ", duration(std::lround(left)), " left");
    std::cerr << (terminal_ ? '\r' + line + erase_rest : line + '\n') << std::flush;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Index width = 30;
  static constexpr const char* erase_rest = "\x1b[K";

  static std::string duration(Index seconds) {
    if (seconds < 60) return concat(seconds, " s");
    if (seconds < 3600) return concat(seconds / 60, " min ", seconds % 60, " s");
    return concat(seconds / 3600, " h ", seconds / 60 % 60, " min");
  }

  std::string label_;
  Index sweeps_;
  bool quiet_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point start_ = Clock::now();
  std::mutex mutex_;  // Chains may run side by side.
  Index done_ = 0;
  double shown_at_ = 0;
};

}  // namespace bayestext::cli
