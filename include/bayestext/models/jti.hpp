#pragma once

#include <bayestext/models/admixture.hpp>
#include <bayestext/models/guidance.hpp>
#include <bayestext/priors/dirichlet.hpp>
#include <bayestext/priors/logistic_gate.hpp>
#include <bayestext/priors/switch.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The Joint Topic-Intention model. Components 0 to T - 1 are topics, and the rest intentions.
using JtiPrior = Switch<BetaGate, Dirichlet, Dirichlet>;
template <class Sampler>
using BasicJti = Admixture<JtiPrior, DirichletWords, Sampler>;
using Jti = BasicJti<AutomaticSweep>;

/// The same with a switch that looks at each token's features.
template <class Sampler>
using BasicLogisticJti =
    Admixture<Switch<LogisticGate, Dirichlet, Dirichlet>, DirichletWords, Sampler>;
using LogisticJti = BasicLogisticJti<AutomaticSweep>;

/// A prior that is given stays fixed. One that is left out is learned.
struct JtiOptions {
  Index topics = 0;
  Index intentions = 0;
  std::optional<double> alpha_per_topic = {};
  /// If intentions have names, the default is 1. A learned value would favour the commoner one.
  std::optional<double> alpha_per_intention = {};
  std::optional<double> topic_beta_per_word = {};
  std::optional<double> intention_beta_per_word = {};
  /// Under the Beta switch, a document's share of topic words is Beta(gamma_a, gamma_b).
  std::optional<double> gamma_a = {};
  std::optional<double> gamma_b = {};
  Guidance topic_guidance = {};
  Guidance intention_guidance = {};
  /// An intention's seed with n terms before it counts 1 / (1 + n)^seed_decay in its document.
  double seed_decay = 0.75;
  RelabelOptions relabel = {};
};

/// A switch for replies, which tend to state their intention first.
inline LogisticGateOptions opening_switch() {
  return {.features = {position_feature(-0.9), term_feature("phrase", is_phrase, 0, 0.3)},
          .intercept = 1};
}

namespace detail {

inline std::pair<FamilyGuide, FamilyGuide> family_guides(const JtiOptions& options) {
  return {{options.topic_guidance, 0},
          {options.intention_guidance, require_between("seed_decay", options.seed_decay, 0, 10)}};
}

}  // namespace detail

inline Dirichlet topic_prior(const JtiOptions& options) {
  return detail::family_guides(options).first.dirichlet(
      {.components = options.topics, .alpha_per_component = options.alpha_per_topic});
}

/// The prior that `make_jti` or `make_logistic_jti` builds around its gate.
template <Gate GatePolicy>
Switch<GatePolicy, Dirichlet, Dirichlet> jti_prior(const JtiOptions& options, GatePolicy gate) {
  const detail::FamilyGuide intentions = detail::family_guides(options).second;
  std::optional<double> intention_alpha = options.alpha_per_intention;
  if (!options.intention_guidance.all_names().empty())
    intention_alpha = intention_alpha.value_or(1);
  return {std::move(gate), topic_prior(options),
          intentions.dirichlet({.components = options.intentions,
                                .alpha_per_component = intention_alpha,
                                .kind = "intention"}),
          options.relabel};
}

namespace detail {

inline DirichletWords jti_words(const Corpus& corpus, const JtiOptions& options) {
  const auto [topics, intentions] = family_guides(options);
  DirichletWordsOptions words{{options.topic_beta_per_word, options.intention_beta_per_word}};
  words.extra = topics.anchored_word_priors(corpus, options.topics);
  intentions.add_word_priors(corpus.vocabulary(), options.topics, words.extra);
  return DirichletWords(std::move(words));
}

}  // namespace detail

template <class Sampler = AutomaticSweep>
BasicJti<Sampler> make_jti(const Corpus& corpus, const JtiOptions& options,
                           const ChainOptions& chain = {}, Sampler sampler = Sampler()) {
  const BetaGate gate({.gamma_a = options.gamma_a, .gamma_b = options.gamma_b});
  return {corpus, jti_prior(options, gate), detail::jti_words(corpus, options), chain,
          std::move(sampler)};
}

template <class Sampler = AutomaticSweep>
BasicLogisticJti<Sampler> make_logistic_jti(const Corpus& corpus, const JtiOptions& options,
                                            const LogisticGateOptions& gate = opening_switch(),
                                            const ChainOptions& chain = {},
                                            Sampler sampler = Sampler()) {
  if (options.gamma_a || options.gamma_b) {
    fail("a gamma came with the logistic switch; expected the Beta switch");
  }
  return {corpus, jti_prior(options, LogisticGate(gate)), detail::jti_words(corpus, options), chain,
          std::move(sampler)};
}

/// Each token's component in the signed coding: topics are 0 to T - 1, and intentions -1 to -I.
template <class Model>
std::vector<int> signed_assignments(const Model& model) {
  const auto topics = static_cast<int>(model.prior().split());
  std::vector<int> codes;
  for (const int k : model.assignments()) codes.push_back(k < topics ? k : topics - 1 - k);
  return codes;
}

/// Each token's switch: true for a topic.
template <class Model>
std::vector<bool> switch_indicators(const Model& model) {
  std::vector<bool> topical;
  for (const int code : signed_assignments(model)) topical.push_back(code >= 0);
  return topical;
}

#ifdef BAYESTEXT_COMPILED
extern template class Admixture<JtiPrior>;
extern template class Admixture<Switch<LogisticGate, Dirichlet, Dirichlet>>;
#endif

}  // namespace bayestext::inline BAYESTEXT_WIDTH
