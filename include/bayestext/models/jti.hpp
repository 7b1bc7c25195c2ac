#pragma once

#include <bayestext/models/admixture.hpp>
#include <bayestext/priors/dirichlet.hpp>
#include <bayestext/priors/switch.hpp>

#include <optional>
#include <utility>

namespace bayestext {

/// The Joint Topic-Intention model. Components 0 to T - 1 are topics, and the rest intentions.
using JtiPrior = Switch<BetaGate, Dirichlet, Dirichlet>;
template <class Sampler>
using BasicJti = Admixture<JtiPrior, DirichletWords, Sampler>;
using Jti = BasicJti<DenseSweep>;

/// A prior that is given stays fixed. One that is left out is learned.
struct JtiOptions {
  Index topics = 0;
  Index intentions = 0;
  std::optional<double> alpha_per_topic = {};
  std::optional<double> alpha_per_intention = {};
  std::optional<double> topic_beta_per_word = {};
  std::optional<double> intention_beta_per_word = {};
  /// A document's share of topic words is Beta(gamma_a, gamma_b).
  std::optional<double> gamma_a = {};
  std::optional<double> gamma_b = {};
};

template <class Sampler = DenseSweep>
BasicJti<Sampler> make_jti(const Corpus& corpus, const JtiOptions& options,
                           const ChainOptions& chain = {}, Sampler sampler = Sampler()) {
  const JtiPrior prior{
      BetaGate({.gamma_a = options.gamma_a, .gamma_b = options.gamma_b}),
      Dirichlet({.components = options.topics, .alpha_per_component = options.alpha_per_topic}),
      Dirichlet({.components = options.intentions,
                 .alpha_per_component = options.alpha_per_intention,
                 .kind = "intention"})};
  const DirichletWords words(
      {.beta_per_word = {options.topic_beta_per_word, options.intention_beta_per_word}});
  return {corpus, prior, words, chain, std::move(sampler)};
}

}  // namespace bayestext
