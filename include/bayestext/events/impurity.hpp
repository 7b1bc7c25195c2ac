#pragma once

// Lexical scale impurity (O'Connor, Stewart and Smith 2013): the mean difference in score between
// two tokens of different words that share a component. Lower is better.

#include <bayestext/events/word_scale.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/run/posterior.hpp>
#include <bayestext/run/run.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Sums over pairs of scored tokens, for words that arrive in order of their scores. Each word then
/// needs only running totals of those before it, and no loop over pairs.
class ImpuritySums {
 public:
  explicit ImpuritySums(Index components) : tokens_(components), scores_(components) {}

  void add(double score, Index k, double count) {
    differences_ += count * ((score * tokens_[k]) - scores_[k]);
    pairs_ += count * tokens_[k];
    tokens_[k] += count;
    scores_[k] += count * score;
  }

  /// NaN if no two scored words share a component.
  [[nodiscard]] double impurity() const { return differences_ / pairs_; }

 private:
  std::vector<double> tokens_;
  std::vector<double> scores_;
  double differences_ = 0;
  double pairs_ = 0;
};

/// `counts` has a row for each of the scale's entries.
inline double impurity(const WordScale& scale, const ComponentTable& counts) {
  require_size("a column of counts", counts.rows(), std::ssize(scale.entries()));
  ImpuritySums sums(counts.cols());
  for (Index i = 0; i < counts.rows(); ++i) {
    for (Index k = 0; k < counts.cols(); ++k) sums.add(scale.entries()[i].score, k, counts(i, k));
  }
  return sums.impurity();
}

struct ImpurityBaselines {
  /// All words in one component.
  double one_frame = 0;
  /// The 5th percentile over random assignments of each word to one component.
  double random = 0;
};

inline ImpurityBaselines impurity_baselines(const WordScale& scale, const Corpus& corpus,
                                            Index components, std::uint64_t seed = 1) {
  const std::vector<Index> frequency = corpus.frequencies();
  Rng rng(seed);
  const auto at_random = [&](Index size) {
    ImpuritySums sums(size);
    for (const auto& [word, score] : scale.entries()) {
      sums.add(score, draw_below(size, rng), static_cast<double>(frequency[word]));
    }
    return sums.impurity();
  };
  std::vector<double> draws;
  for (Index i = 0; i < 1000; ++i) {
    if (const double draw = at_random(require_components("the number of frames", components));
        !std::isnan(draw)) {
      draws.push_back(draw);
    }
  }
  std::ranges::sort(draws);
  return {at_random(1), draws.empty() ? NAN : draws[draws.size() / 20]};
}

/// An observer of impurity, in each draw and in the counts averaged over draws.
class Impurity {
 public:
  explicit Impurity(WordScale scale) : scale_(std::move(scale)) {}

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (!progress.is_draw) return;
    ComponentTable counts(scale_.entries().size(), model.components());
    for (Index i = 0; const auto& [word, score] : scale_.entries()) {
      counts.row(i++) = as_array(model.words().counts().table()[word]).template cast<double>();
    }
    if (draws_.empty()) sums_.setZero(counts.rows(), counts.cols());
    require_size("the sums of counts", sums_.size(), counts.size());
    sums_ += counts;
    draws_.push_back(impurity(scale_, counts));
  }

  /// Adds another chain's draws. Its components stay apart, so they need no alignment.
  void merge(const Impurity& other) {
    draws_.insert(draws_.end(), other.draws_.begin(), other.draws_.end());
    sums_.conservativeResize(std::ssize(scale_.entries()), sums_.cols() + other.sums_.cols());
    if (!other.draws_.empty()) sums_.rightCols(other.sums_.cols()) = other.sums_;
  }

  [[nodiscard]] const std::vector<double>& draws() const { return draws_; }
  /// The posterior mean; NaN before the first draw.
  [[nodiscard]] double value() const {
    return draws_.empty() ? NAN
                          : std::accumulate(draws_.begin(), draws_.end(), 0.0) /
                                static_cast<double>(draws_.size());
  }
  [[nodiscard]] double of_mean_counts() const {
    return draws_.empty() ? NAN : impurity(scale_, sums_);
  }

  void state(State& state) {
    state("sums", sums_);
    state("draws", draws_);
  }

 private:
  WordScale scale_;
  ComponentTable sums_;
  std::vector<double> draws_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
