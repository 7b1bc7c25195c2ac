#pragma once

#include <bayestext/core/types.hpp>
#include <bayestext/math/special.hpp>

#include <array>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How often each positive count occurs. A symmetric Dirichlet's likelihood needs nothing else.
class CountHistogram {
 public:
  void add(Count count, Index times = 1) {
    if (count < small) {
      frequencies_[count] += times;
    } else {
      large_.push_back({count, times});
    }
  }

  CountHistogram& operator+=(const CountHistogram& other) {
    for (Count count = 0; count < small; ++count) frequencies_[count] += other.frequencies_[count];
    large_.insert(large_.end(), other.large_.begin(), other.large_.end());
    return *this;
  }

  /// The sum of `log_rising(prior, count)` over the counts.
  [[nodiscard]] double log_rising_sum(double prior) const {
    double total = 0;
    double rising = 0;
    Count reached = 0;
    for (Count count = 1; count < small; ++count) {
      if (frequencies_[count] == 0) continue;
      rising += log_rising(prior + reached, count - reached);
      reached = count;
      total += static_cast<double>(frequencies_[count]) * rising;
    }
    for (const auto& [count, times] : large_) {
      total += static_cast<double>(times) * log_rising(prior, count);
    }
    return total;
  }

 private:
  struct Entry {
    Count count;
    Index times;
  };
  static constexpr Count small = 256;

  std::array<Index, small> frequencies_{};
  std::vector<Entry> large_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
