#pragma once

#include <bayestext/core/random.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/parallel/threads.hpp>

#include <Eigen/Core>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

enum class Phase : std::uint8_t {
  /// The first sweeps of warm-up. Hyperparameters stay put, since random assignments mislead them.
  settling,
  /// Moves may tune themselves.
  warmup,
  /// Every move is fixed and leaves the posterior invariant.
  sampling
};

/// One context as a prior sees it.
struct Context {
  Index index = 0;
  /// How many of its tokens each component holds.
  std::span<const Count> counts;
  /// For a prior that uses tokens: each one's component, in the corpus's order. Not for `weights`.
  std::span<const Component> assignments = {};
  /// For the `weights` of such a prior: the corpus's number of the token that is being drawn.
  /// Without it, they are those of a typical token.
  std::optional<Index> token = {};
};

/// All contexts of a model.
struct Contexts {
  const Rows<Count>* counts = nullptr;
  const Corpus* corpus = nullptr;
  /// Empty unless the prior uses tokens.
  std::span<const Component> assignments = {};

  Context operator[](Index index) const {
    if (assignments.empty()) return {index, (*counts)[index]};
    const Range own = corpus->tokens(index);
    return {index, (*counts)[index], assignments.subspan(own.begin, own.size())};
  }
};

/// A run of contexts that one thread updates. It never splits a series.
struct Block {
  Range contexts;
  /// Empty if the corpus has no panel.
  Range series;
};

/// Cuts each of `runs`, or else the corpus, into blocks of about equal size, without regard to the
/// number of threads or processes.
inline std::vector<Block> make_blocks(const Corpus& corpus, Index components,
                                      std::vector<Range> runs = {}) {
  if (runs.empty()) runs = {{0, corpus.contexts()}};
  const Index all = std::max<Index>(corpus.all_contexts(), 1);
  const Index wanted = task_count(corpus.all_tokens() + (all * (components + 32)));
  const Panel* panel = corpus.panel();
  std::vector<Block> blocks;
  Block block;
  for (const Range run : runs) {
    const Index parts = ((wanted * run.size()) + all - 1) / all;
    for (Index part = 0; part < parts; ++part) {
      const Index goal = run.begin + even_part(run.size(), parts, part).end;
      if (panel == nullptr) block.contexts.end = goal;
      while (block.contexts.end < goal)
        block.contexts.end = panel->contexts(block.series.end++).end;
      if (block.contexts.size() > 0) blocks.push_back(block);
      block.contexts.begin = block.contexts.end;
      block.series.begin = block.series.end;
    }
  }
  return blocks;
}

/// Calls `task(block, sums)` with `size` zeros for each block. Adds them up in the order of all
/// processes' blocks, so that rounding depends on nothing else.
[[gnu::noinline]] inline Eigen::ArrayXd sum_blocks(const Corpus* corpus, Index blocks,
                                                   Index threads, Index size,
                                                   FunctionRef<void(Index, Eigen::ArrayXd&)> task) {
  std::vector<Eigen::ArrayXd> parts(blocks);
  parallel_for(blocks, threads, [&](Index b) { task(b, parts[b].setZero(size)); });
  Eigen::ArrayXd total = Eigen::ArrayXd::Zero(size);
  std::span<double> all = as_span(total);
  const auto add_own = [&] {
    for (const Eigen::ArrayXd& part : parts) total += part;
  };
  corpus != nullptr&& size > 0 ? corpus->reduce(add_own, all) : add_own();
  return total;
}

/// What a prior works with in its part of a sweep. It updates each block of contexts with `sum`,
/// gets statistics back, and draws its global parameters from them with `rng`, as often as it
/// likes.
class Update {
 public:
  Update(const Contexts& contexts, std::span<const Block> blocks, StreamKey key, Phase phase,
         Index sweep, Index threads)
      : contexts_(contexts),
        columns_{0, contexts.counts->columns()},
        blocks_(blocks),
        key_(key),
        rng_(key),
        phase_(phase),
        sweep_(sweep),
        threads_(threads) {}

  [[nodiscard]] Phase phase() const { return phase_; }
  /// Counted from 1.
  [[nodiscard]] Index sweep() const { return sweep_; }
  [[nodiscard]] bool learns() const { return phase_ != Phase::settling; }
  [[nodiscard]] Index threads() const { return threads_; }
  /// This process's part of it.
  [[nodiscard]] const Corpus& corpus() const { return *contexts_.corpus; }
  /// The stream for global draws. Code inside `sum` must use the one that it is handed.
  [[nodiscard]] Rng& rng() { return rng_; }

  [[nodiscard]] Context context(Index index) const {
    Context context = contexts_[index];
    context.counts = context.counts.subspan(columns_.begin, columns_.size());
    return context;
  }

  /// Calls `local(block, rng, statistics)` for each block, on any thread and process, with `size`
  /// zeros to add to. Returns their sum over blocks.
  Eigen::ArrayXd sum(Index size, FunctionRef<void(const Block&, Rng&, Eigen::ArrayXd&)> local) {
    const StreamKey stage = key_.child(stages_++);
    const Corpus* corpus = contexts_.corpus;
    const Index first = corpus != nullptr ? corpus->own_contexts().begin : 0;
    return sum_blocks(corpus, std::ssize(blocks_), threads_, size,
                      [&](Index b, Eigen::ArrayXd& statistics) {
                        Rng rng(stage.child(first + blocks_[b].contexts.begin));
                        local(blocks_[b], rng, statistics);
                      });
  }

  /// Calls `visit(context)` for one context after another, through all processes. Unlike in `sum`,
  /// it may draw with `rng`.
  void in_turn(FunctionRef<void(Index)> visit) {
    const auto visit_own = [&] {
      for (Index c = 0; c < corpus().contexts(); ++c) visit(c);
    };
    corpus().reduce(visit_own, rng_);
  }

  /// For a word factor: how many tokens of all contexts each component has in each of `rows` rows.
  /// `row_of(word, context)` gives a token's.
  [[nodiscard]] Rows<Count> count_tokens(Index rows,
                                         FunctionRef<Index(WordId, Index)> row_of) const {
    const Corpus& corpus = this->corpus();
    Rows<Count> counts(rows, columns_.size());
    for (Index c = 0; c < corpus.contexts(); ++c) {
      for (Index i = corpus.tokens(c).begin; i < corpus.tokens(c).end; ++i)
        ++counts[row_of(corpus.words()[i], c)][contexts_.assignments[i]];
    }
    corpus.reduce(counts.cells());
    return counts;
  }

  /// The update for a prior that holds some of this one's components.
  [[nodiscard]] Update part(Range components) {
    Update inner({contexts_.counts, contexts_.corpus}, blocks_, key_.child(stages_++), phase_,
                 sweep_, threads_);
    inner.columns_ = {columns_.begin + components.begin, columns_.begin + components.end};
    return inner;
  }

 private:
  Contexts contexts_;
  Range columns_;
  std::span<const Block> blocks_;
  StreamKey key_;
  Rng rng_;
  Phase phase_;
  Index sweep_;
  Index threads_;
  Index stages_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
