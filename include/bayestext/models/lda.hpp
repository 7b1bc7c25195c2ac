#pragma once

#include <bayestext/models/admixture.hpp>
#include <bayestext/priors/dirichlet.hpp>

#include <optional>
#include <utility>

namespace bayestext {

/// Latent Dirichlet allocation (Blei, Ng and Jordan 2003).
template <class Sampler>
using BasicLda = Admixture<Dirichlet, DirichletWords, Sampler>;
using Lda = BasicLda<DenseSweep>;

/// A prior that is given stays fixed. One that is left out is learned, alpha for each topic apart.
struct LdaOptions {
  Index topics = 0;
  std::optional<double> alpha_per_topic = {};
  std::optional<double> beta_per_word = {};
};

template <class Sampler = DenseSweep>
BasicLda<Sampler> make_lda(const Corpus& corpus, const LdaOptions& options,
                           const ChainOptions& chain = {}, Sampler sampler = Sampler()) {
  return {corpus,
          Dirichlet({.components = options.topics, .alpha_per_component = options.alpha_per_topic}),
          DirichletWords({.beta_per_word = {options.beta_per_word}}), chain, std::move(sampler)};
}

}  // namespace bayestext
