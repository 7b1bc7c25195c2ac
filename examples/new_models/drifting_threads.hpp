#pragma once

#include <bayestext/bayestext.hpp>

namespace examples {

using namespace bayestext;

/// JTI whose topics drift along each forum thread, as the event model's frames do along a dyad.
using DriftingThreads = Admixture<Switch<BetaGate, LogisticNormal<RandomWalk>, Dirichlet>>;

/// The panel of `posts` has a series for each thread, and each post's step in time.
inline DriftingThreads make_drifting_threads(const Corpus& posts, Index topics, Index intentions,
                                             const RandomWalkOptions& walk = {},
                                             const ChainOptions& chain = {}) {
  const LogisticNormal drifting({.components = topics, .sigma2_prior = {10, 0.5}, .kind = "topic"},
                                RandomWalk(walk));
  const Dirichlet steady({.components = intentions, .kind = "intention"});
  return {posts, {BetaGate(), drifting, steady}, DirichletWords(), chain};
}

}  // namespace examples
