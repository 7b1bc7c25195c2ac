#pragma once

#include <bayestext/run/run.hpp>

#include <unistd.h>

#include <cmath>
#include <iostream>
#include <string>
#include <string_view>

namespace bayestext::cli {

/// Shows progress and the time remaining on standard error: in place on a terminal, and otherwise
/// as a line every half minute.
class ProgressBar {
 public:
  ProgressBar(std::string_view stage, const Progress& start)
      : stage_(stage), first_(start.sweep), sweeps_(start.sweeps) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (terminal_ && shown_at_ > 0) std::cerr << '\r' << erase_rest << std::flush;
  }

  [[nodiscard]] const std::string& stage() const { return stage_; }

  void show(Index done) {
    const double seconds = watch_.seconds();
    if (done == first_ || seconds - shown_at_ < (terminal_ ? 0.2 : 30)) return;
    shown_at_ = seconds;
    const double left =
        seconds * static_cast<double>(sweeps_ - done) / static_cast<double>(done - first_);
    const Index filled = width * done / sweeps_;
    const std::string line =
        concat(stage_, " [", std::string(filled, '#'), std::string(width - filled, '.'), "] sweep ",
               done, " of ", sweeps_, ", ", duration(std::lround(left)), " left");
    std::cerr << (terminal_ ? '\r' + line + erase_rest : line + '\n') << std::flush;
  }

 private:
  static constexpr Index width = 30;
  static constexpr const char* erase_rest = "\x1b[K";

  static std::string duration(Index seconds) {
    if (seconds < 60) return concat(seconds, " s");
    if (seconds < 3600) return concat(seconds / 60, " min ", seconds % 60, " s");
    return concat(seconds / 3600, " h ", seconds / 60 % 60, " min");
  }

  std::string stage_;
  Index first_;
  Index sweeps_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Stopwatch watch_;
  double shown_at_ = 0;
};

}  // namespace bayestext::cli
