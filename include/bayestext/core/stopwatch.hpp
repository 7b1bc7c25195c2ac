#pragma once

#include <bayestext/core/types.hpp>

#include <chrono>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Runs from its construction.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
