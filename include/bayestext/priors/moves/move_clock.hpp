#pragma once

#include <bayestext/priors/update.hpp>

#include <algorithm>
#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Says in which sweeps the mixing moves run. They cost time for each cell of eta, so by default
/// they run less often where cells far outnumber tokens.
class MoveClock {
 public:
  /// `every` is the number of sweeps between two runs of a move; 0 for never.
  explicit MoveClock(std::optional<Index> every)
      : every_(require_at_least("moves_every", every.value_or(0), 0)), automatic_(!every) {}

  void attach(const Corpus& corpus, Index components) {
    const Index cells = corpus.all_contexts() * components;
    if (automatic_) every_ = std::min<Index>(1 + (cells / ((2 * corpus.all_tokens()) + 1)), 10);
  }

  /// Moves with different turns take different sweeps, where they can.
  [[nodiscard]] bool is_due(const Update& update, Index turn) const {
    return every_ > 0 && (update.sweep() + turn) % every_ == 0;
  }

 private:
  Index every_;
  bool automatic_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
