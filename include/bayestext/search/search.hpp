#pragma once

#include <bayestext/corpus/placement.hpp>
#include <bayestext/search/scout.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Looks for a good mode in a model's first sweeps. From a random start, Gibbs sampling splits
/// large topics and fuses small ones. So a scout starts with spare components, a smooth word prior
/// and a background, merges down, and twice splits and merges again. The model then takes over its
/// assignments.
class Search {
 public:
  struct Goal {
    /// The model's components that the search fills, from the one that should be largest.
    std::vector<Index> components;
    /// Their prior per word, if it is fixed.
    std::optional<double> beta;
    /// The model's own sweeps come first, to give its other components their tokens.
    Index lead_in = 0;
    /// In all.
    Index sweeps = 0;
    /// Whether it fills only as many of them as the data bear out.
    bool learns_size = false;
  };

  /// With more components than words, the scout would give each word its own.
  static bool suits(const Corpus& corpus, Index components) {
    return components > 0 && size_at(0, components) <= corpus.vocabulary().size();
  }

  /// An estimate of its memory in each process, to fill that many components.
  static double bytes(const Corpus& corpus, Index components) {
    if (!suits(corpus, components)) return 0;
    const Index most = size_at(0, components);
    const Index row = simd::vectors_for(most) * simd::bytes;
    const Index spread = (corpus.all_tokens() * (most >= AutomaticSweep::sparse_from ? 38 : 18)) +
                         (3 * row * corpus.all_contexts() / 2);
    const Index own = spread / corpus.parts();
    return static_cast<double>(own + (row * corpus.vocabulary().size()));
  }

  Search() = default;
  explicit Search(Goal goal) : goal_(std::move(goal)) {}

  /// Whether the model's sweep of that number, from 1, is the scout's.
  [[nodiscard]] bool scouts_at(Index sweep) const {
    return sweep > goal_.lead_in && sweep <= goal_.sweeps;
  }
  [[nodiscard]] Index sweeps() const { return goal_.sweeps; }
  [[nodiscard]] bool has_scout() const { return scout_.has_value(); }

  [[gnu::noinline]] void sweep(Index number, const Assignments& model, StreamKey key,
                               Index threads) {
    Scout& scout = scout_
                       ? *scout_
                       : send_scout(model, stage_at(number),
                                    size_at(stage_at(number), model.grid.corpus()), key.child(0));
    if (stage_at(number) != stage_at(std::max(number - 1, goal_.lead_in + 1)))
      reshape(scout, stage_at(number), key.child(1), threads);
    if (scout.corpus().all_tokens() > 0) scout.sweep(key.child(2), threads);
  }

  /// Ends the search, and returns the model's new assignments in the corpus's order.
  [[gnu::noinline]] std::vector<Component> finish(const Assignments& model, StreamKey key,
                                                  Index threads) {
    std::vector<Component> all = model.in_corpus_order();
    if (!scout_) return all;
    Scout& scout = *scout_;
    reshape(scout, stages - 1, key, threads);
    std::vector<Component> found = scout.assignments_by_size();
    const std::vector<char> searched = searched_of(model);
    const auto is_searched = [&](Component k) { return searched[k] != 0; };
    follow_tokens(scout.corpus(), found, std::ranges::count_if(all, is_searched));
    for (auto next = found.begin(); Component& k : all) {
      if (is_searched(k)) k = static_cast<Component>(goal_.components[*next++]);
    }
    *this = {};
    return all;
  }

  /// For a `model` that has made `done` sweeps, and is loaded already.
  [[gnu::noinline]] void state(State& state, const Assignments& model, Index done) {
    state("components", goal_.components);
    state("beta", goal_.beta);
    state("lead_in", goal_.lead_in);
    state("sweeps", goal_.sweeps);
    if (state.format() >= 5) state("learns_size", goal_.learns_size);
    if (state.loading()) scout_.reset();
    if (goal_.sweeps == 0) return;
    require_between("the search's sweeps", goal_.sweeps, done + 1, limits::sweeps);
    require_between("the search's lead-in", goal_.lead_in, 0, goal_.sweeps - stages);
    require_components("the number of searched components", std::ssize(goal_.components));
    for (const Index k : goal_.components)
      require_between("a searched component", k, 0, model.context_counts.columns() - 1);
    if (!scouts_at(done)) return;
    Index size = scout_ ? scout_->components() : size_at(stage_at(done), model.grid.corpus());
    if (goal_.learns_size) state("size", size);
    require_between("the scout's components", size, 1, size_at(0, model.grid.corpus()));
    state("scout", scout_ ? *scout_ : send_scout(model, stage_at(done), size, StreamKey(0)));
  }

  /// The scout's spare components in each stage, for each of the model's.
  static constexpr std::array spare{3.0, 1.8, 1.0, 0.4, 0.0, 0.5, 0.0, 0.3, 0.0};
  static constexpr Index stages = std::ssize(spare);

 private:
  /// Those of the first descent. The splits then undo a background that the data do not bear out.
  static constexpr Index stages_with_background = 4;

  /// Fewer where there are many, to keep the time and memory in bounds.
  static Index size_at(Index stage, Index components) {
    const auto base = static_cast<double>(std::clamp<Index>(100, components / 3, components));
    return std::min<Index>(components + std::lround(spare[stage] * base), limits::components);
  }

  /// The most components in a stage. Where their number is learned, the goal has spare ones
  /// already.
  [[nodiscard]] Index size_at(Index stage, const Corpus& corpus) const {
    const Index wanted = std::ssize(goal_.components);
    if (!goal_.learns_size) return size_at(stage, wanted);
    return std::min(stage + 1 < stages ? wanted + (wanted / 4) : wanted,
                    1 + (corpus.vocabulary().size() / 2));
  }

  void reshape(Scout& scout, Index stage, StreamKey key, Index threads) const {
    Index size = size_at(stage, scout.corpus());
    if (goal_.learns_size) {
      const Index now = scout.components();
      // Components that are still forming look more alike than they are, so half of them stay.
      size = spare[stage] > spare[stage - 1]
                 ? std::min(size, now + (now / 3) + 2)
                 : scout.merge_while_better(std::min(now / 2, size), size, threads);
    }
    scout.reshape(shape_at(stage, size, scout.corpus()), key, threads);
  }

  [[nodiscard]] Index stage_at(Index sweep) const {
    return (sweep - goal_.lead_in - 1) * stages / (goal_.sweeps - goal_.lead_in);
  }

  /// The priors follow the mean counts. Much more would outweigh the data, and leave all tokens to
  /// one component. A fixed beta is undercut, since the model's counts thin out only slowly.
  [[nodiscard]] Scout::Shape shape_at(Index stage, Index size, const Corpus& corpus) const {
    const auto mean_count = [&](Index at, Index rows) {
      return static_cast<double>(corpus.all_tokens() + 1) /
             static_cast<double>(rows * (goal_.learns_size ? size : size_at(at, corpus)));
    };
    const Index words = corpus.vocabulary().size();
    const Index contexts = corpus.all_contexts();
    const double first = std::min(0.4 * mean_count(0, words), 0.15);
    const double last =
        goal_.beta ? *goal_.beta / 3 : std::min(0.15 * mean_count(stages - 1, words), 0.15);
    const double beta = first * std::pow(last / first, static_cast<double>(stage) / (stages - 1));
    const double length = static_cast<double>(corpus.all_tokens()) / static_cast<double>(contexts);
    return {.components = size,
            .alpha = std::clamp(0.3 * mean_count(stage, contexts), 1e-3, 0.1),
            .beta = std::max(beta, limits::smallest_prior),
            .background = stage < stages_with_background && !goal_.learns_size ? 0.1 * length : 0};
  }

  [[nodiscard]] std::vector<char> searched_of(const Assignments& model) const {
    std::vector<char> searched(model.context_counts.columns());
    for (const Index k : goal_.components) searched[k] = 1;
    return searched;
  }

  Scout& send_scout(const Assignments& model, Index stage, Index size, StreamKey key) {
    Corpus corpus = model.grid.corpus();
    if (std::ssize(goal_.components) < model.context_counts.columns()) {
      const std::vector<char> searched = searched_of(model);
      const std::vector<Component> all = model.in_corpus_order();
      corpus = with_tokens(corpus, [&](Index token) { return searched[all[token]] != 0; });
    }
    return scout_.emplace(corpus, size_at(0, corpus), shape_at(stage, size, corpus), key);
  }

  Goal goal_;
  std::optional<Scout> scout_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
