#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/priors/capabilities.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A word factor whose word distributions are integrated out. It keeps their counts, which the
/// sweep changes, and learns their prior.
template <class Words>
concept Emission = requires(Words words, const Words fixed, const Vocabulary& vocabulary,
                            const std::vector<Family>& families, Phase phase, Rng& rng,
                            Index threads, Parameters& parameters) {
  words.attach(vocabulary, families);
  { words.counts() } -> std::same_as<DirichletMultinomial&>;
  { fixed.counts() } -> std::same_as<const DirichletMultinomial&>;
  words.update(phase, rng, threads);
  fixed.report(parameters);
};

/// One whose word distributions stand still during a sweep, and may differ from context to context.
template <class Words>
concept ExplicitWords = requires(Words words, const Words fixed, const Corpus& corpus,
                                 const std::vector<Family>& families, WordId word,
                                 std::optional<Index> context, std::span<float> out) {
  words.attach(corpus, families);
  // The word's probability in each component: in that context, or else in a typical one.
  fixed.weights(word, context, out);
};

/// How components emit words.
template <class Words>
concept WordFactor = std::copyable<Words> && (Emission<Words> || ExplicitWords<Words>);

/// `weights` of either kind.
template <WordFactor Words>
void word_weights(const Words& words, WordId word, std::optional<Index> context,
                  std::span<float> out) {
  if constexpr (Emission<Words>) {
    words.counts().predictive(word, out);
  } else {
    words.weights(word, context, out);
  }
}

/// log p(a context's words | their components), given an explicit word factor's state.
template <ExplicitWords Words>
double log_prob_of_tokens(const Words& words, std::span<const WordId> tokens,
                          const Context& context) {
  std::vector<float> weights(context.counts.size());
  double sum = 0;
  for (Index i = 0; const WordId word : tokens) {
    const Index k = context.assignments[i++];
    if constexpr (requires { words.weight(word, context.index, k); }) {
      weights[k] = words.weight(word, context.index, k);
    } else {
      words.weights(word, context.index, weights);
    }
    sum += std::log(weights[k]);
  }
  return sum;
}

/// The same as `function(word, out)`, for all words of a typical context.
template <WordFactor Words>
auto phi_function(const Words& words) {
  if constexpr (Emission<Words>) {
    return words.counts().predictive_function();
  } else {
    return [&words](Index word, std::span<float> out) {
      words.weights(static_cast<WordId>(word), std::nullopt, out);
    };
  }
}

/// Draws a word for each token of `corpus` from its component. `phi` has a column for each, and
/// gets the word distributions of a typical context. Those that were integrated out are drawn
/// first.
template <WordFactor Words>
std::vector<WordId> draw_words(Words& words, const Corpus& corpus,
                               std::span<const Component> assignments, Eigen::ArrayXXd& phi,
                               Rng& rng) {
  std::vector<double> running(phi.size());
  std::vector<float> row(phi.cols());
  const auto tabulate = [&]([[maybe_unused]] std::optional<Index> context) {
    if constexpr (Emission<Words>) {
      words.counts().clear();
      for (Index k = 0; k < phi.cols(); ++k) phi.col(k) = words.counts().draw(k, rng);
    } else {
      for (WordId w = 0; w < phi.rows(); ++w) {
        words.weights(w, context, row);
        phi.row(w) = as_array(as_span(row)).template cast<double>();
      }
    }
    std::partial_sum(phi.data(), phi.data() + phi.size(), running.data());
  };
  std::vector<WordId> drawn;
  for (Index c = 0; c < corpus.contexts(); ++c) {
    if (c == 0 || !Emission<Words>) tabulate(c);
    for (const Index k : assignments.subspan(corpus.tokens(c).begin, corpus.tokens(c).size())) {
      const double* first = &running[k * phi.rows()];
      const double* last = first + phi.rows() - 1;
      const double point = std::lerp(k == 0 ? 0 : first[-1], *last, draw_uniform(rng));
      drawn.push_back(static_cast<WordId>(std::upper_bound(first, last, point) - first));
    }
  }
  if (!Emission<Words>) tabulate(std::nullopt);
  return drawn;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
