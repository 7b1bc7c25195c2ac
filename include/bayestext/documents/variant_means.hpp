#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/priors/varying_words.hpp>
#include <bayestext/run/run.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An observer for the posterior means of `VaryingWords`. It keeps mean counts, and only those
/// seen.
class VariantMeans {
 public:
  struct Term {
    WordId word;
    /// In this variant, and on average over all.
    double probability;
    double average;

    /// What the word adds to the variant's divergence from the average.
    [[nodiscard]] double score() const { return probability * std::log(probability / average); }
  };

  /// The counts change slowly, so one draw in four serves.
  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (progress.is_draw && progress.draw % 4 == 1) add(model.words());
  }

  [[gnu::noinline]] void add(const VaryingWords& words) {
    VariantMeans draw;
    draw.variants_ = words.variants();
    draw.similarities_ = words.similarities();
    draw.draws_ = 1;
    words.for_each_seen([&](const VaryingWords::Seen& seen) {
      draw.cells_.push_back(draw.cell(seen.word, seen.variant) + seen.component);
      draw.sums_.push_back(static_cast<float>(seen.count));
    });
    merge(draw);
  }

  [[nodiscard]] bool empty() const { return draws_ == 0; }
  [[nodiscard]] const WordVariants& variants() const { return variants_; }

  /// Adds `share` times the word's probabilities in a variant to `out`, given its `typical` ones.
  void add_weights(WordId word, Index variant, std::span<const float> typical, float share,
                   std::span<float> out) const {
    const std::span<const float> totals = totals_[variant];
    for (Index k = 0; k < components(); ++k)
      out[k] += share * static_cast<float>(similarities_[k]) * typical[k] / totals[k];
    const Index first = cell(word, variant);
    for (Index i = place_of(first); i < std::ssize(cells_) && cells_[i] < first + components(); ++i)
      out[cells_[i] - first] += share * sums_[i] / totals[cells_[i] - first];
  }

  /// For each component and then each variant, up to `count` words that most set it apart. `phi`
  /// has the typical words.
  template <class Table>
  [[nodiscard]] std::vector<std::vector<Term>> distinctive_terms(const Table& phi,
                                                                 Index count) const {
    const auto variants = static_cast<double>(variants_.size());
    Eigen::ArrayXd typical_share = Eigen::ArrayXd::Zero(components());
    for (Index variant = 0; variant < variants_.size(); ++variant)
      typical_share += similarities_ / as_array(totals_[variant]).cast<double>() / variants;
    std::vector<std::vector<Term>> terms(components() * variants_.size());
    for (WordId word = 0; word < phi.rows(); ++word) {
      Eigen::ArrayXd average = typical_share * phi.row(word).transpose().template cast<double>();
      const Range own{place_of(cell(word, 0)), place_of(cell(word + 1, 0))};
      for (Index i = own.begin; i < own.end; ++i)
        average[component_at(i)] += sums_[i] / total_at(i) / variants;
      for (Index i = own.begin; i < own.end; ++i) {
        const Index k = component_at(i);
        const Term term{word, (sums_[i] + (similarities_[k] * phi(word, k))) / total_at(i),
                        average[k]};
        if (sums_[i] >= least_count * draws_ && term.score() > 0)
          terms[(k * variants_.size()) + variant_at(i)].push_back(term);
      }
    }
    for (std::vector<Term>& own : terms) {
      sort_by(own, [](const Term& term) { return std::pair(-term.score(), term.word); });
      own.resize(std::min(count, std::ssize(own)));
    }
    return terms;
  }

  /// Component k takes the values of component `order[k]`.
  [[gnu::noinline]] void relabel(const std::vector<Index>& order) {
    if (empty()) return;
    std::vector<Index> new_number(order.size());
    for (Index k = 0; const Index old : order) new_number[old] = k++;
    std::vector<std::pair<Index, float>> all(cells_.size());
    for (Index i = 0; auto& entry : all) {
      entry = {cells_[i] - component_at(i) + new_number[component_at(i)], sums_[i]};
      ++i;
    }
    sort_by(all, [](const auto& entry) { return entry.first; });
    for (Index i = 0; const auto& [own, sum] : all) {
      cells_[i] = own;
      sums_[i++] = sum;
    }
    reorder_columns(as_span(similarities_), order, components());
    add_up();
  }

  [[gnu::noinline]] void merge(const VariantMeans& other) {
    if (other.empty()) return;
    if (empty()) similarities_.setZero(other.components());
    variants_ = other.variants_;
    similarities_ += other.similarities_;
    draws_ += other.draws_;
    const std::vector<Index> cells = std::exchange(cells_, {});
    const std::vector<float> sums = std::exchange(sums_, {});
    std::ranges::set_union(cells, other.cells_, std::back_inserter(cells_));
    sums_.resize(cells_.size());
    for (std::size_t i = 0, a = 0, b = 0; i < cells_.size(); ++i) {
      if (a < cells.size() && cells[a] == cells_[i]) sums_[i] += sums[a++];
      if (b < other.cells_.size() && other.cells_[b] == cells_[i]) sums_[i] += other.sums_[b++];
    }
    add_up();
  }

  void state(State& state) {
    state("variants", variants_);
    state("draws", draws_);
    state("similarities", similarities_);
    state("cells", cells_);
    state("sums", sums_);
    require_size("the counts of varying words", std::ssize(sums_), std::ssize(cells_));
    if (!state.loading() || empty()) return;
    require_components("the components of varying words", components());
    for (const Index own : cells_) require_at_least("a cell of varying words", own, 0);
    add_up();
  }

 private:
  /// Fewer tokens of a word are no sign of a difference.
  static constexpr float least_count = 2;

  [[nodiscard]] Index components() const { return similarities_.size(); }
  [[nodiscard]] Index cell(Index word, Index variant) const {
    return ((word * variants_.size()) + variant) * components();
  }
  [[nodiscard]] Index place_of(Index cell) const {
    return std::ranges::lower_bound(cells_, cell) - cells_.begin();
  }
  [[nodiscard]] Index component_at(Index i) const { return cells_[i] % components(); }
  [[nodiscard]] Index variant_at(Index i) const {
    return cells_[i] / components() % variants_.size();
  }
  [[nodiscard]] double total_at(Index i) const { return totals_[variant_at(i)][component_at(i)]; }

  void add_up() {
    totals_ = Rows<float>(variants_.size(), components());
    for (Index variant = 0; variant < totals_.rows(); ++variant)
      totals_.assign(variant, similarities_);
    for (Index i = 0; i < std::ssize(cells_); ++i)
      totals_[variant_at(i)][component_at(i)] += sums_[i];
  }

  WordVariants variants_;
  float draws_ = 0;
  // Sums over the draws.
  Eigen::ArrayXd similarities_;
  std::vector<Index> cells_;  // Rising.
  std::vector<float> sums_;
  Rows<float> totals_;  // With the similarities.
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
