#pragma once

// Making one corpus of the contexts that several ranks hold, and moving them between ranks.

#include <bayestext/corpus/corpus.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Makes the ranks' corpora into one, in rank order, with words matched by their text. Any of them
/// may be empty. A model moves the contexts to where it needs them.
inline Corpus join_ranks(const Team& team, const Corpus& own) {
  if (team.alone()) return own;
  Corpus::Data data = own.data();
  data.team = team;
  data.vocabulary.merge_across(
      team, [&](const auto& renumber) { std::ranges::for_each(data.words, renumber); });
  Columns blank = own.columns();
  blank.for_each_list([](auto& list) { list.clear(); });
  team.reduce([&, mine = blank] { blank = own.contexts() > 0 ? mine : blank; }, blank);
  blank.append(own.contexts() > 0 ? own.columns() : blank);
  data.columns = std::move(blank);
  const Index steps = std::ranges::max(team.each(data.panel ? data.panel->steps() : 0));
  if (steps > 0 && own.contexts() == 0)
    data.panel.emplace(std::vector<Index>{0}, std::vector<Index>(), steps);
  const auto require_alike = [&](const char* name, Index size, Index expected) {
    if (team.any(size > 0)) require_size(concat("rank ", team.rank(), "'s ", name), size, expected);
  };
  require_alike("time grid", data.panel ? data.panel->steps() : 0, steps);
  require_alike("list of ids", std::ssize(data.ids), own.contexts());
  require_alike("list of labels", std::ssize(data.labels), own.contexts());
  return Corpus(std::move(data));
}

/// Of the contexts whose `content(context)` repeats an earlier one's, among those of all ranks.
template <class Content>
std::vector<Index> repeated_contexts(const Corpus& corpus, const Content& content) {
  return find_repeats(corpus.team(), corpus.contexts(), content);
}

/// Without the documents at those rising `places`, which count those of all ranks.
inline Corpus without_documents(const Corpus& corpus, std::span<const Index> places) {
  if (places.empty()) return corpus;
  Corpus::Data data{.vocabulary = corpus.vocabulary(),
                    .labels = corpus.data().labels,
                    .team = corpus.team(),
                    .columns = corpus.columns()};
  for (Index d = 0; d < corpus.contexts(); ++d) {
    data.ids.push_back(corpus.id(d));
    if (std::ranges::binary_search(places, corpus.own_contexts().begin + d)) continue;
    for (const WordId word : corpus.words(d)) data.words.push_back(word);
    data.starts.push_back(std::ssize(data.words));
  }
  data.for_each_list([&](auto& list) { erase_places(corpus.team(), list, places); });
  return Corpus(std::move(data));
}

/// The same contexts, with no more than those of their tokens that `keep(token)` picks.
inline Corpus with_tokens(const Corpus& corpus, FunctionRef<bool(Index)> keep) {
  Corpus::Data data{.vocabulary = corpus.vocabulary(), .team = corpus.team()};
  for (Index c = 0; c < corpus.contexts(); ++c) {
    for (Index i = corpus.tokens(c).begin; i < corpus.tokens(c).end; ++i) {
      if (keep(i)) data.words.push_back(corpus.words()[i]);
    }
    data.starts.push_back(std::ssize(data.words));
  }
  return Corpus(std::move(data));
}

/// Moves a value for each token of `corpus` between the ranks, until this one has `tokens`.
template <class T>
void follow_tokens(const Corpus& corpus, std::vector<T>& values, Index tokens) {
  redistribute(corpus.team(), values, tokens);
}

/// The same corpus, of which this rank holds `contexts` contexts. No series may be cut.
[[gnu::cold]] inline Corpus redistributed(const Corpus& corpus, Index contexts) {
  const Team& team = corpus.team();
  if (!team.any(contexts != corpus.contexts())) return corpus;
  Corpus::Data data = corpus.data();
  std::vector<Index> lengths(corpus.contexts());
  for (Index c = 0; c < corpus.contexts(); ++c) lengths[c] = corpus.tokens(c).size();
  redistribute(team, lengths, contexts);
  data.starts.resize(contexts + 1);
  std::partial_sum(lengths.begin(), lengths.end(), data.starts.begin() + 1);
  redistribute(team, data.words, data.starts.back());
  data.for_each_list([&](auto& list) { redistribute(team, list, contexts); });
  if (const Panel* panel = corpus.panel()) {
    std::vector<Index> steps(corpus.contexts());
    std::vector<Index> opens_series(corpus.contexts());
    for (Index c = 0; c < corpus.contexts(); ++c) steps[c] = panel->step(c);
    for (Index s = 0; s < panel->series(); ++s) opens_series[panel->contexts(s).begin] = 1;
    redistribute(team, steps, contexts);
    redistribute(team, opens_series, contexts);
    std::vector<Index> starts;
    for (Index c = 0; c <= contexts; ++c) {
      if (c == contexts || opens_series[c] != 0) starts.push_back(c);
    }
    data.panel.emplace(std::move(starts), std::move(steps), panel->steps());
  }
  return Corpus(std::move(data));
}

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
    corpus.reduce(starts_);
    corpus.reduce(within_series_);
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
    return redistributed(corpus, contexts(own_blocks()).size());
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

/// The base of a sweep that leaves every rank with the word counts of all.
struct DividedSweep {
  static constexpr bool spans_ranks = true;
};

template <class Sweep>
concept Divides = Sweep::spans_ranks;

}  // namespace bayestext::inline BAYESTEXT_WIDTH
