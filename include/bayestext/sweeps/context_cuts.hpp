#pragma once

#include <bayestext/core/corpus.hpp>
#include <bayestext/core/team_corpus.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace bayestext {

/// Cuts all contexts into blocks with about equal numbers of tokens, and gives each rank a run of
/// blocks. The cuts do not depend on the ranks. One that falls near the end of a series moves
/// there, since ranks never share a series; threads may.
class ContextCuts {
 public:
  ContextCuts(const Corpus& corpus, Index blocks)
      : rank_(corpus.team().rank()), starts_(blocks + 1), within_series_(blocks + 1) {
    for (Index block = 1, c = 0, series = 0; block < blocks; ++block) {
      const auto middle = [&] {
        return corpus.own_tokens().begin + corpus.tokens(c).begin + (corpus.tokens(c).size() / 2);
      };
      while (c < corpus.contexts() && middle() * blocks < block * corpus.all_tokens()) ++c;
      starts_[block] = c;
      if (corpus.panel() == nullptr || c == corpus.contexts()) continue;
      while (corpus.panel()->contexts(series).end <= c) ++series;
      leave_series(corpus, block, corpus.panel()->contexts(series));
    }
    starts_.back() = corpus.contexts();
    corpus.team().add_up(starts_);
    corpus.team().add_up(within_series_);
    deal_blocks(corpus.team().ranks());
  }

  [[nodiscard]] Range own_blocks() const { return {rank_starts_[rank_], rank_starts_[rank_ + 1]}; }
  [[nodiscard]] Index holder(Index block) const {
    return std::ranges::upper_bound(rank_starts_, block) - rank_starts_.begin() - 1;
  }

  /// Those of some of this rank's blocks, as it numbers them.
  [[nodiscard]] Range contexts(Range blocks) const {
    const Index first = starts_[own_blocks().begin];
    return {starts_[blocks.begin] - first, starts_[blocks.end] - first};
  }

  /// The corpus with each context on its rank.
  [[nodiscard]] Corpus in_place(const Corpus& corpus) const {
    return redealt(corpus, contexts(own_blocks()).size());
  }

  /// This rank's contexts, in the runs that stay together on any number of ranks.
  [[nodiscard]] std::vector<Range> runs() const {
    std::vector<Range> runs;
    for (Range blocks{own_blocks().begin, own_blocks().begin + 1}; blocks.end <= own_blocks().end;
         ++blocks.end) {
      if (within_series_[blocks.end] != 0) continue;
      runs.push_back(contexts(blocks));
      blocks.begin = blocks.end;
    }
    return runs;
  }

 private:
  [[nodiscard]] Index blocks() const { return std::ssize(starts_) - 1; }

  /// Moves a cut to the nearer end of its series, if that is within a quarter of a block.
  void leave_series(const Corpus& corpus, Index block, Range series) {
    const Index at = corpus.tokens(starts_[block]).begin;
    const Index back = at - corpus.tokens(series.begin).begin;
    const Index on = corpus.tokens(series.end - 1).end - at;
    if (4 * std::min(back, on) * blocks() > corpus.all_tokens()) {
      within_series_[block] = 1;
    } else {
      starts_[block] = back <= on ? series.begin : series.end;
    }
  }

  void deal_blocks(Index ranks) {
    for (Index rank = 0; rank <= ranks; ++rank) {
      const auto distance = [&](Index block) {
        return std::abs((block * ranks) - (rank * blocks()));
      };
      Index nearest = 0;
      for (Index block = 1; block <= blocks(); ++block) {
        if (within_series_[block] == 0 && distance(block) <= distance(nearest)) nearest = block;
      }
      rank_starts_.push_back(nearest);
    }
  }

  Index rank_;
  std::vector<Index> starts_;         // Each block's first context, among those of all ranks.
  std::vector<Index> within_series_;  // Whether that context is not the first of its series.
  std::vector<Index> rank_starts_;    // Each rank's first block.
};

}  // namespace bayestext
