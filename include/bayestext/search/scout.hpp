#pragma once

#include <bayestext/math/ranking.hpp>
#include <bayestext/priors/dirichlet.hpp>
#include <bayestext/search/merges.hpp>
#include <bayestext/sweeps/automatic.hpp>

#include <numeric>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// An LDA whose number of components can change between sweeps.
class Scout {
 public:
  struct Shape {
    Index components = 0;
    double alpha = 0;
    double beta = 0;
    /// Added to the alpha of the largest component, which then gathers the commonest words.
    double background = 0;
  };

  /// Starts from uniform assignments. Its grid suits `most` components, whatever its shape.
  Scout(const Corpus& corpus, Index most, const Shape& shape, StreamKey key)
      : prior_(prior_of(shape)), assignments_(corpus, sampler_.grid_blocks(corpus, most), prior_) {
    Rng rng(key);
    const auto choose = [&](Index) { return draw_below(shape.components, rng); };
    this->corpus().reduce([&] { assignments_.assign(choose); }, rng);
    recount(shape, 1);
  }

  [[nodiscard]] const Corpus& corpus() const { return assignments_.grid.corpus(); }
  [[nodiscard]] Index components() const { return shape_.components; }

  /// In the corpus's order, with the components numbered from the largest.
  [[nodiscard]] std::vector<Component> assignments_by_size() const {
    std::vector<Component> place(components());
    for (Component next = 0; const Index k : highest(sizes(), components())) place[k] = next++;
    std::vector<Component> all = assignments_.in_corpus_order();
    for (Component& k : all) k = place[k];
    return all;
  }

  void sweep(StreamKey key, Index threads) { sampler_(assignments_, words_, prior_, key, threads); }

  /// Merges or splits components.
  void reshape(const Shape& shape, StreamKey key, Index threads) {
    if (shape.components < components()) merge(shape.components, shape.components, threads);
    if (shape.components > components()) split(shape.components, key);
    recount(shape, threads);
  }

  /// Leaves from `least` to `most` components, and returns how many. `reshape` must follow.
  Index merge_while_better(Index least, Index most, Index threads) {
    merge(std::max<Index>(least, 1), most, threads);
    return components();
  }

  void state(State& state) {
    std::vector<Component> ordered = assignments_.in_corpus_order();
    state.spread("assignments", std::span(ordered));
    state("largest", largest_);
    if (!state.loading()) return;
    auto next = ordered.begin();
    assignments_.assign([&](Index) {
      return require_between<Index>("an assignment", *next++, 0, components() - 1);
    });
    assignments_.count_words(words_);
    prior_ =
        prior_of(shape_, require_between("the largest component", largest_, 0, components() - 1));
  }

 private:
  static Dirichlet prior_of(const Shape& shape, Index largest = 0) {
    std::vector alphas(shape.components, shape.alpha);
    alphas[largest] += shape.background;
    return Dirichlet({.components = shape.components, .alphas = std::move(alphas)});
  }

  [[nodiscard]] Eigen::ArrayXd sizes() const {
    Eigen::ArrayXd all(components());
    for (Index k = 0; k < components(); ++k) all[k] = words_.total(k);
    return all;
  }

  void merge(Index least, Index most, Index threads) {
    const std::vector<Index> home =
        Merger(corpus(), assignments_.context_counts, shape_.alpha, words_, threads)
            .merge_down_to(least, most);
    for (Component& k : assignments_.components) k = static_cast<Component>(home[k]);
    shape_.components = std::ranges::max(home) + 1;
  }

  /// Adds one part after another to the component whose parts are largest. Each of its contexts
  /// goes to a random part.
  void split(Index wanted, StreamKey key) {
    const Eigen::ArrayXd whole = sizes();
    Eigen::ArrayXd each = whole;
    std::vector<std::vector<Component>> parts(components());
    for (Index next = 0; next < wanted; ++next) {
      Index k = next;
      if (next >= components()) each.maxCoeff(&k);
      parts[k].push_back(static_cast<Component>(next));
      each[k] = whole[k] / static_cast<double>(parts[k].size());
    }
    const Index first = corpus().own_contexts().begin;
    for (Index slot = 0; Component& k : assignments_.components) {
      const Index context = first + assignments_.grid.tokens()[slot++].context;
      k = parts[k][key.child(context).child(k).value() % parts[k].size()];
    }
  }

  void recount(const Shape& shape, Index threads) {
    // The old tables go first, so that the two are never held at once.
    sampler_ = {};
    words_ = {};
    assignments_.context_counts = {};
    words_ = DirichletMultinomial(shape.components, corpus().vocabulary().size(), shape.beta);
    assignments_.context_counts = Rows<Count>(corpus().contexts(), shape.components);
    assignments_.count(+1, threads);
    assignments_.count_words(words_);
    shape_ = shape;
    sizes().maxCoeff(&largest_);
    prior_ = prior_of(shape, largest_);
  }

  Shape shape_;
  Index largest_ = 0;  // When it took that shape.
  Dirichlet prior_;
  AutomaticSweep sampler_;
  Assignments assignments_;
  DirichletMultinomial words_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
