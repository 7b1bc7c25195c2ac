#pragma once

// Corpora over the 25 pixels of a 5 by 5 grid, whose components can be seen as bars.

#include <bayestext/math/categorical.hpp>
#include <bayestext/models/jti.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/run/posterior.hpp>

#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::pixels {

inline constexpr Index side = 5;
inline constexpr Index topics = 7;
inline constexpr Index intentions = 3;
inline constexpr Index lda_topics = 12;
inline constexpr Index jti_documents = 1000;
inline constexpr Index lda_documents = 100;
inline constexpr Index document_length = 300;

/// The first `count` of: five rows, five columns, two diagonals. Words are pixels, row by row.
inline ComponentTable bars(Index count) {
  ComponentTable phi = ComponentTable::Zero(side * side, lda_topics);
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) phi((i * side) + j, i) = phi((i * side) + j, side + j) = 1;
    phi((i * side) + i, 2 * side) = phi((i * side) + side - 1 - i, (2 * side) + 1) = 1;
  }
  return phi.leftCols(require_between("the number of bars", count, 1, lda_topics)) / side;
}

namespace detail {

template <class Prior>
Corpus draw_corpus(const Prior& prior, Index documents, Rng& rng) {
  const ComponentTable phi = bars(prior.components());
  Corpus::Data data{Vocabulary::numbered(side * side)};
  const std::vector<Count> no_counts(prior.components());
  std::vector<float> shares(prior.components());
  for (Index d = 0; d < documents; ++d) {
    prior.draw_shares({0, no_counts}, rng, shares);
    for (Index i = 0; i < document_length; ++i) {
      const Index k = draw_categorical(shares, rng);
      data.words.push_back(static_cast<WordId>(draw_categorical(phi.col(k), rng)));
    }
    data.starts.push_back(std::ssize(data.words));
  }
  return Corpus(std::move(data));
}

}  // namespace detail

/// From JTI with the first ten bars, of which the last three are intentions.
inline Corpus jti_corpus(Rng& rng, Index documents = jti_documents) {
  const JtiPrior prior(BetaGate({.gamma_a = 3.5, .gamma_b = 1}), Dirichlet({topics, 1}),
                       Dirichlet({intentions, 1}));
  return detail::draw_corpus(prior, documents, rng);
}

/// From LDA with all twelve bars.
inline Corpus lda_corpus(Rng& rng, Index documents = lda_documents) {
  return detail::draw_corpus(Dirichlet({lda_topics, 1}), documents, rng);
}

/// The fixed priors and plain Gibbs sampling of the course handout that JTI comes from.
inline JtiOptions handout_jti() {
  return {.topics = topics,
          .intentions = intentions,
          .alpha_per_topic = 50.0 / topics,
          .alpha_per_intention = 50.0 / intentions,
          .topic_beta_per_word = 0.1,
          .intention_beta_per_word = 0.1,
          .gamma_a = 4,
          .gamma_b = 1,
          .relabel = {.every = 0}};
}

inline LdaOptions handout_lda() { return {lda_topics, 50.0 / lda_topics, 0.1}; }

/// The component that lies nearest to one true bar.
struct BarMatch {
  Index component = 0;
  /// In total variation.
  double distance = 0;
  bool right_family = false;

  [[nodiscard]] bool found() const { return distance <= 0.1; }
};

inline std::vector<BarMatch> match_bars(const Posterior& posterior) {
  const ComponentTable truth = bars(posterior.components());
  std::vector<BarMatch> matches(posterior.components());
  for (Index bar = 0; BarMatch& match : matches) {
    match.distance = (posterior.phi().cast<double>().colwise() - truth.col(bar))
                         .abs()
                         .colwise()
                         .sum()
                         .minCoeff(&match.component) /
                     2;
    match.right_family = posterior.kind(match.component) == posterior.kind(bar++);
  }
  return matches;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::pixels
