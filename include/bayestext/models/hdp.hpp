#pragma once

#include <bayestext/models/admixture.hpp>
#include <bayestext/models/guidance.hpp>
#include <bayestext/priors/hierarchical_dirichlet.hpp>

#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// LDA that learns how many topics it needs.
using Hdp = Admixture<HierarchicalDirichlet>;

struct HdpOptions {
  /// The truncation.
  Index most_topics = 100;
  /// Left out, it is learned.
  std::optional<double> beta_per_word = {};
  Guidance guidance = {};
};

inline Hdp make_hdp(const Corpus& corpus, const HdpOptions& options = {},
                    const ChainOptions& chain = {}) {
  const Dirichlet start =
      detail::FamilyGuide(options.guidance, 0).dirichlet({.components = options.most_topics});
  return {corpus, HierarchicalDirichlet(start),
          topic_words(corpus, options.most_topics, options.beta_per_word, options.guidance), chain};
}

#ifdef BAYESTEXT_COMPILED
extern template class Admixture<HierarchicalDirichlet>;
#endif

}  // namespace bayestext::inline BAYESTEXT_WIDTH
