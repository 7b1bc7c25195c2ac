#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/state.hpp>
#include <bayestext/core/types.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Places contexts in time. A series, such as a dyad, is a run of contexts in order of their steps.
class Panel {
 public:
  Panel() : Panel({0}, {}, 1) {}
  /// Series s holds contexts `starts[s]` up to `starts[s + 1]`. Context c lies at `step_of[c]`, on
  /// a grid of `steps` steps that all series share.
  Panel(std::vector<Index> starts, std::vector<Index> step_of, Index steps)
      : starts_(std::move(starts)),
        step_of_(std::move(step_of)),
        steps_(require_between("the number of time steps", steps, 1, limits::steps)) {
    if (starts_.empty() || starts_.front() != 0 || starts_.back() != contexts() ||
        std::ranges::adjacent_find(starts_, std::greater_equal{}) != starts_.end()) {
      fail("Panel: expected series starts that rise from 0 to ", contexts());
    }
    for (Index s = 0; s < series(); ++s) {
      Index previous = 0;
      for (Index c = starts_[s]; c < starts_[s + 1]; ++c) {
        if (step(c) < previous || step(c) >= steps) {
          fail("Panel: context ", c, " is at step ", step(c), "; expected ", previous, " to ",
               steps - 1);
        }
        previous = step(c);
      }
    }
  }

  [[nodiscard]] Index series() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] Index contexts() const { return std::ssize(step_of_); }
  [[nodiscard]] Range contexts(Index series) const {
    return {starts_[series], starts_[series + 1]};
  }
  [[nodiscard]] Index step(Index context) const { return step_of_[context]; }

  /// The first context of `series` at or after `step`; one past its last context if there is none.
  [[nodiscard]] Index context_from(Index series, Index step) const {
    const auto first = step_of_.begin();
    return std::lower_bound(first + starts_[series], first + starts_[series + 1], step) - first;
  }

  void state(State& state) {
    state("starts", starts_);
    state("step_of", step_of_);
    state("steps", steps_);
    if (state.loading()) *this = Panel(starts_, step_of_, steps_);
  }

 private:
  std::vector<Index> starts_;
  std::vector<Index> step_of_;
  Index steps_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
