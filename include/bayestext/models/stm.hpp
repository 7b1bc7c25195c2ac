#pragma once

#include <bayestext/models/admixture.hpp>
#include <bayestext/models/guidance.hpp>
#include <bayestext/priors/correlated_normal.hpp>
#include <bayestext/priors/structure/structural_mean.hpp>
#include <bayestext/priors/varying_words.hpp>

#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

using StructuralPrior = CorrelatedNormal<StructuralMean>;

/// The structural topic model (Roberts, Stewart and Airoldi 2016). Without a structure, it is the
/// correlated topic model (Blei and Lafferty 2007).
using Stm = Admixture<StructuralPrior>;

/// The same with words that vary by group or drift in time.
using VaryingStm = Admixture<StructuralPrior, VaryingWords>;

struct StmOptions {
  Index topics = 0;
  Structure structure = {};
  /// Left out, it is learned.
  std::optional<double> beta_per_word = {};
  Guidance guidance = {};
  StructuralPriors priors = {};
};

inline StructuralPrior structural_prior(const Corpus& corpus, const StmOptions& options) {
  return StructuralPrior({.components = options.topics, .names = options.guidance.all_names()},
                         StructuralMean(Design(corpus, options.structure), options.priors));
}

inline Stm make_stm(const Corpus& corpus, const StmOptions& options,
                    const ChainOptions& chain = {}) {
  return {corpus, structural_prior(corpus, options),
          topic_words(corpus, options.topics, options.beta_per_word, options.guidance), chain};
}

inline VaryingStm make_varying_stm(const Corpus& corpus, const StmOptions& options,
                                   const WordVariation& variation, const ChainOptions& chain = {}) {
  return {corpus, structural_prior(corpus, options),
          VaryingWords(variation, topic_words(corpus, options.topics, options.beta_per_word,
                                              options.guidance)),
          chain};
}

#ifdef BAYESTEXT_COMPILED
extern template class Admixture<StructuralPrior, VaryingWords>;
extern template class Admixture<StructuralPrior>;
#endif

}  // namespace bayestext::inline BAYESTEXT_WIDTH
