#pragma once

#include <bayestext/models/admixture.hpp>
#include <bayestext/models/guidance.hpp>
#include <bayestext/priors/dirichlet.hpp>

#include <optional>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Latent Dirichlet allocation (Blei, Ng and Jordan 2003).
template <class Sampler>
using BasicLda = Admixture<Dirichlet, DirichletWords, Sampler>;
using Lda = BasicLda<AutomaticSweep>;

/// A prior that is given stays fixed. One that is left out is learned, alpha for each topic apart.
struct LdaOptions {
  Index topics = 0;
  std::optional<double> alpha_per_topic = {};
  std::optional<double> beta_per_word = {};
  Guidance guidance = {};
};

template <class Sampler = AutomaticSweep>
BasicLda<Sampler> make_lda(const Corpus& corpus, const LdaOptions& options,
                           const ChainOptions& chain = {}, Sampler sampler = Sampler()) {
  const Dirichlet prior = detail::FamilyGuide(options.guidance, 0)
                              .dirichlet({.components = options.topics,
                                          .alpha_per_component = options.alpha_per_topic});
  return {corpus, prior,
          topic_words(corpus, options.topics, options.beta_per_word, options.guidance), chain,
          std::move(sampler)};
}

#ifdef BAYESTEXT_COMPILED
extern template class Admixture<Dirichlet>;
extern template Lda make_lda(const Corpus&, const LdaOptions&, const ChainOptions&, AutomaticSweep);
#endif

}  // namespace bayestext::inline BAYESTEXT_WIDTH
