#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/math/rng.hpp>

#include <Eigen/Core>

#include <optional>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A start for a chain on `corpus`, from an earlier chain's `assignments` on the corpus `earlier`.
/// `same` has each context's number there, if it has one. Tokens that were there keep their
/// components. Each other token draws one, given those before it.
BAYESTEXT_BULK std::vector<Component> carried_assignments(
    const Corpus& corpus, std::span<const std::optional<Index>> same, const Corpus& earlier,
    std::span<const Component> assignments, Index components, Rng& rng) {
  require_size("the list of earlier contexts", std::ssize(same), corpus.contexts());
  require_size("the list of earlier assignments", std::ssize(assignments), earlier.tokens());
  constexpr WordId absent = -1;
  std::vector<WordId> numbers(earlier.vocabulary().size());
  for (Index w = 0; w < std::ssize(numbers); ++w)
    numbers[w] = corpus.vocabulary().find(earlier.vocabulary()[w]).value_or(absent);

  Eigen::ArrayXXf word_counts =
      Eigen::ArrayXXf::Constant(components, corpus.vocabulary().size(), 0.01F);
  for (Index i = 0; i < earlier.tokens(); ++i) {
    const WordId word = numbers[earlier.words()[i]];
    if (word != absent && assignments[i] < components) ++word_counts(assignments[i], word);
  }
  const Eigen::ArrayXf totals = word_counts.rowwise().sum();

  std::vector<Component> carried(corpus.tokens());
  std::vector<std::vector<Component>> waiting(corpus.vocabulary().size());
  Eigen::ArrayXf counts(components);
  Eigen::ArrayXf weights(components);
  for (Index c = 0; c < corpus.contexts(); ++c) {
    const Range old =
        same[c].transform([&](Index own) { return earlier.tokens(own); }).value_or(Range());
    counts = 5 * totals / totals.sum();
    for (Index i = old.end - 1; i >= old.begin; --i) {
      const WordId word = numbers[earlier.words()[i]];
      if (word != absent && assignments[i] < components) waiting[word].push_back(assignments[i]);
    }
    for (Index i = corpus.tokens(c).begin; const WordId word : corpus.words(c)) {
      if (waiting[word].empty()) {
        weights = counts * word_counts.col(word) / totals;
        waiting[word].push_back(static_cast<Component>(draw_categorical(weights, rng)));
        ++word_counts(waiting[word].back(), word);
      }
      ++counts[carried[i++] = waiting[word].back()];
      waiting[word].pop_back();
    }
  }
  return carried;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
