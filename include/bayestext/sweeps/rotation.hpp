#pragma once

#include <bayestext/sweeps/block_masses.hpp>
#include <bayestext/sweeps/grid.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// How a sweep's counts of one word travel. `unpack` returns the end of what it has read.
struct WordPacking {
  FunctionRef<void(WordId, std::vector<Count>&)> pack;
  FunctionRef<const Count*(WordId, const Count*)> unpack;
};

/// Moves the word blocks past the ranks' contexts. In round t, context block b meets word block
/// b + t. So after each round, a rank hands one word block to the rank before and gets one from the
/// rank after.
class Rotation {
 public:
  Rotation(const Grid& grid, BlockMasses& masses, const WordPacking& packing)
      : grid_(&grid), masses_(&masses), packing_(&packing), own_(grid.cuts().own_blocks()) {}

  void after(Index round) const {
    if (team().alone()) return;
    round + 1 < grid_->blocks() ? pass_on(round) : share_all(round);
  }

 private:
  [[nodiscard]] const Team& team() const { return grid_->corpus().team(); }
  [[nodiscard]] Index wrap(Index block) const {
    return (block + grid_->blocks()) % grid_->blocks();
  }
  [[nodiscard]] Index holder(Index block) const { return grid_->cuts().holder(wrap(block)); }

  void pass_on(Index round) const {
    Rows<float>& draws = masses_->log_draws();
    for (Index block = 0; block < draws.rows(); ++block) {
      if (!own_.contains(wrap(block - round)))
        std::fill_n(draws.padded(block), draws.stride(), 0.0F);
    }
    team().reduce(draws.cells());
    if (own_.size() == 0 || own_.size() == grid_->blocks()) return;
    unpack(wrap(own_.end + round),
           team().link().exchange(pack(wrap(own_.begin + round)), holder(own_.begin - 1),
                                  holder(own_.end)));
  }

  /// Between sweeps, every rank has all word counts.
  void share_all(Index round) const {
    for (Index block = 0; block < grid_->blocks(); ++block) {
      const Index from = holder(block - round);
      std::string counts = from == team().rank() ? pack(block) : "";
      team().link().broadcast(counts, from);
      if (from != team().rank()) unpack(block, std::move(counts));
    }
  }

  [[nodiscard]] std::string pack(Index block) const {
    std::vector<Count> counts(masses_->totals(block),
                              masses_->totals(block) + masses_->components());
    for (const WordId word : grid_->words_in(block)) packing_->pack(word, counts);
    return Message::pack([&](Message& message) { message(counts); });
  }

  void unpack(Index block, std::string bytes) const {
    std::vector<Count> counts;
    Message::unpack(std::move(bytes), [&](Message& message) { message(counts); });
    const Count* next = counts.data() + masses_->components();
    std::copy_n(counts.data(), masses_->components(), masses_->totals(block));
    for (const WordId word : grid_->words_in(block)) next = packing_->unpack(word, next);
  }

  const Grid* grid_;
  BlockMasses* masses_;
  const WordPacking* packing_;
  Range own_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
