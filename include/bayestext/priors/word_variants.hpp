#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/priors/structure/variable.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The columns of a corpus by which each topic's words vary.
struct WordVariation {
  /// A column of texts.
  std::optional<std::string> group = {};
  /// A column of whole numbers, such as years.
  std::optional<std::string> time = {};
  /// Words drift in straight lines between this many evenly spaced times, at most.
  Index knots = 8;
};

/// Numbers the variants of a topic's words: one for each group and knot in time.
class WordVariants {
 public:
  /// A document's words come from the variant `first`, or with the probability `next` from the one
  /// after it.
  struct Blend {
    Index first = 0;
    float next = 0;
  };

  WordVariants() = default;
  WordVariants(const Corpus& corpus, const WordVariation& variation) {
    if (!variation.group && !variation.time)
      fail("words vary by no column; expected a group or a time");
    if (variation.group) group_ = Variable::of_texts(corpus, *variation.group);
    if (!variation.time) return;
    time_ = Variable::of_steps(corpus, *variation.time);
    knots_ =
        std::min(require_between("the number of knots", variation.knots, 2, 1000), time_->size());
  }

  [[nodiscard]] Index size() const { return (group_ ? group_->size() : 1) * knots_; }
  /// The variants in a blend.
  [[nodiscard]] Index blended() const { return time_ ? 2 : 1; }

  /// Blank if words do not vary by group.
  [[nodiscard]] std::string group_of(Index variant) const {
    return group_ ? group_->levels[variant / knots_] : "";
  }

  /// The nearest value of the time column, if words drift.
  [[nodiscard]] std::optional<Index> step_of(Index variant) const {
    if (!time_) return {};
    return std::lround(time_->origin +
                       (static_cast<double>(variant % knots_) * steps_between_knots(*time_)));
  }

  /// One for each document, and none for one whose group or time is not known.
  [[nodiscard]] std::vector<std::optional<Blend>> blends(const Corpus& corpus) const {
    const std::vector<Variable::Value> none(corpus.contexts());
    const std::vector<Variable::Value> groups = group_ ? group_->values(corpus) : none;
    const std::vector<Variable::Value> steps = time_ ? time_->values(corpus) : none;
    std::vector<std::optional<Blend>> all(corpus.contexts());
    for (Index d = 0; d < corpus.contexts(); ++d) {
      if (!groups[d].known || !steps[d].known) continue;
      const double place =
          time_ ? static_cast<double>(steps[d].level) / steps_between_knots(*time_) : 0;
      const Index knot = std::min(static_cast<Index>(place), knots_ - blended());
      all[d] = {(groups[d].level * knots_) + knot,
                static_cast<float>(place - static_cast<double>(knot))};
    }
    return all;
  }

  void state(State& state) {
    state("group", group_);
    state("time", time_);
    state("knots", knots_);
    require_between("the number of knots", knots_, blended(), 1000);
  }

 private:
  [[nodiscard]] double steps_between_knots(const Variable& time) const {
    return (time.extent - 1) / static_cast<double>(knots_ - 1);
  }

  std::optional<Variable> group_;
  std::optional<Variable> time_;
  Index knots_ = 1;
};

namespace detail {

/// Gives a row to each pair of a word and a variant that documents can use. A word's rows lie
/// together, with rising variants.
class VariantRows {
 public:
  /// With `all_pairs`, also to those that the corpus lacks.
  VariantRows(const Corpus& corpus, const WordVariants& variants, bool all_pairs)
      : starts_(corpus.vocabulary().size() + 1) {
    for (const auto& blend : variants.blends(corpus))
      blends_.push_back(blend.value_or(WordVariants::Blend()));
    std::vector<Index> pairs;
    for (Index pair = 0; all_pairs && pair < variants.size() * corpus.vocabulary().size(); ++pair)
      pairs.push_back(pair);
    const auto add_own = [&] {
      for (Index d = 0; d < corpus.contexts(); ++d) {
        for (const WordId word : corpus.words(d)) {
          for (Index i = 0; i < variants.blended(); ++i)
            pairs.push_back((word * variants.size()) + blends_[d].first + i);
        }
      }
      sort_by(pairs, std::identity());
      pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
    };
    corpus.reduce(add_own, pairs);
    for (const Index pair : pairs) {
      words_.push_back(static_cast<WordId>(pair / variants.size()));
      variants_.push_back(static_cast<WordId>(pair % variants.size()));
      ++starts_[words_.back() + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  [[nodiscard]] Index size() const { return std::ssize(words_); }
  [[nodiscard]] WordId word(Index row) const { return words_[row]; }
  [[nodiscard]] Index variant(Index row) const { return variants_[row]; }
  /// The document's weight on the row after `row`.
  [[nodiscard]] float next(Index document) const { return blends_[document].next; }

  /// For one of the document's words. The search has no branch to mispredict.
  [[nodiscard]] Index row(WordId word, Index document) const {
    Index row = starts_[word];
    for (Index left = starts_[word + 1] - row; left > 1; left -= left / 2)
      row += variants_[row + (left / 2)] <= blends_[document].first ? left / 2 : 0;
    return row;
  }

 private:
  std::vector<WordVariants::Blend> blends_;
  std::vector<Index> starts_;
  std::vector<WordId> words_;
  std::vector<WordId> variants_;
};

}  // namespace detail

}  // namespace bayestext::inline BAYESTEXT_WIDTH
