#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/corpus/corpus.hpp>

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Starts a seeded component with the tokens that keep its seeds company: in the contexts that have
/// a seed, those of the words that are much commoner there than elsewhere. From a random start it
/// would take up some broad theme instead. Its other tokens go to the `spares`, if there are any.
inline void start_from_seeds(const Corpus& corpus, const DirichletMultinomial& words, Index k,
                             std::span<const Index> spares, std::span<Component> assignments) {
  constexpr double least_lift = 3;
  constexpr Index least_count = 3;
  const auto is_seed = [&](WordId word) { return words.extra(word, k) > 0; };
  std::vector<Index> nearby(corpus.vocabulary().size());
  for (Index c = 0; c < corpus.contexts(); ++c) {
    if (std::ranges::none_of(corpus.words(c), is_seed)) continue;
    for (const WordId word : corpus.words(c)) ++nearby[word];
  }
  corpus.reduce(nearby);
  const std::vector<Index> frequencies = corpus.frequencies();
  const auto near = static_cast<double>(std::ranges::fold_left(nearby, Index{0}, std::plus()));
  const double far = static_cast<double>(corpus.all_tokens()) - near;
  const auto belongs = [&](WordId word) {
    const auto elsewhere = static_cast<double>(frequencies[word] - nearby[word]);
    return is_seed(word) ||
           (nearby[word] >= least_count &&
            static_cast<double>(nearby[word]) * far > least_lift * elsewhere * near);
  };
  for (Index c = 0; c < corpus.contexts(); ++c) {
    const bool seeded = std::ranges::any_of(corpus.words(c), is_seed);
    for (Index i = corpus.tokens(c).begin; i < corpus.tokens(c).end; ++i) {
      const WordId word = corpus.words()[i];
      Component& own = assignments[i];
      if (own == k && !spares.empty())
        own = static_cast<Component>(spares[(corpus.own_tokens().begin + i) % std::ssize(spares)]);
      if (seeded && belongs(word) && words.extra(word, own) <= words.extra(word, k))
        own = static_cast<Component>(k);
    }
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
