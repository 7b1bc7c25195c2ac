#pragma once

// The international-events models of O'Connor, Stewart and Smith (ACL 2013).

#include <bayestext/components/laplace_mh.hpp>
#include <bayestext/models/admixture.hpp>
#include <bayestext/priors/global_mean.hpp>
#include <bayestext/priors/logistic_normal.hpp>
#include <bayestext/priors/random_walk.hpp>
#include <bayestext/sweeps/reference.hpp>

#include <algorithm>
#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

using VanillaEvents = Admixture<LogisticNormal<GlobalMean>>;
using SmoothedEvents = Admixture<LogisticNormal<RandomWalk>>;
/// The smoothed model under the samplers of the paper's appendix: a baseline, and far slower.
using AppendixEvents =
    Admixture<LogisticNormal<EveryStepRandomWalk, DiagonalLaplace>, DirichletWords, ReferenceSweep>;

/// A hyperparameter that is given stays fixed. One that is left out is learned.
struct EventOptions {
  Index frames = 0;
  /// The word prior summed over the vocabulary: the paper's b.
  std::optional<double> b_total = {};
  std::optional<double> sigma2 = {};
  /// Sweeps between two runs of each mixing move; 0 for none. Default: see `MoveClock`.
  std::optional<Index> moves_every = {};
  /// The vanilla model has no walk, and ignores the rest.
  std::optional<double> tau2 = {};
  double tau2_start = RandomWalkOptions().tau2_start;
  InverseChiSquared tau2_prior = RandomWalkOptions().tau2_prior;
};

namespace detail {

template <class Model, class Mean>
Model make_events(const Corpus& corpus, const EventOptions& options, const ChainOptions& chain,
                  const Mean& mean) {
  std::optional<double> beta_per_word;
  if (options.b_total) {
    const auto words = static_cast<double>(std::max<Index>(corpus.vocabulary().size(), 1));
    beta_per_word = require_between("b", *options.b_total, words * limits::smallest_prior,
                                    words * limits::largest_prior) /
                    words;
  }
  const typename Model::PriorPolicy prior(
      {.components = options.frames, .sigma2 = options.sigma2, .moves_every = options.moves_every},
      mean);
  return {corpus, prior, DirichletWords({.beta_per_word = {beta_per_word}}), chain};
}

}  // namespace detail

template <class Model = VanillaEvents>
Model make_vanilla_events(const Corpus& corpus, const EventOptions& options,
                          const ChainOptions& chain = {}) {
  return detail::make_events<Model>(corpus, options, chain, GlobalMean());
}

/// `corpus` needs a panel, as `make_event_corpus` gives it.
template <class Model = SmoothedEvents>
Model make_smoothed_events(const Corpus& corpus, const EventOptions& options,
                           const ChainOptions& chain = {}) {
  using Mean = Model::PriorPolicy::MeanPolicy;
  return detail::make_events<Model>(corpus, options, chain,
                                    Mean({.tau2 = options.tau2,
                                          .tau2_start = options.tau2_start,
                                          .tau2_prior = options.tau2_prior,
                                          .moves = {.every = options.moves_every}}));
}

inline AppendixEvents make_appendix_events(const Corpus& corpus, EventOptions options,
                                           const ChainOptions& chain = {}) {
  options.moves_every = 0;
  return make_smoothed_events<AppendixEvents>(corpus, options, chain);
}

#ifdef BAYESTEXT_COMPILED
extern template class Admixture<LogisticNormal<GlobalMean>>;
extern template class Admixture<LogisticNormal<RandomWalk>>;
#endif

}  // namespace bayestext::inline BAYESTEXT_WIDTH
