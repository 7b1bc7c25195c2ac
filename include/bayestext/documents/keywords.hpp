#pragma once

#include <bayestext/models/guidance.hpp>
#include <bayestext/run/posterior.hpp>

#include <algorithm>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How a named topic and its seeds overlap, in expected tokens.
struct KeywordFit {
  Index component = 0;
  /// The part of the topic's tokens that are its seeds.
  double explained = 0;
  /// The part of the seeds' tokens that are in the topic.
  double captured = 0;
};

/// One for each named topic whose seeds occur.
inline std::vector<KeywordFit> keyword_fits(const Posterior& posterior, const Guidance& topics) {
  const Corpus& corpus = posterior.corpus();
  std::vector<KeywordFit> fits;
  for (Index k = 0; const std::string& name : topics.all_names()) {
    std::vector<char> is_seed(corpus.vocabulary().size());
    const auto mark = [&](const Seed& seed, const std::string& term) {
      if (const auto word = corpus.vocabulary().find(term); word && seed.name == name)
        is_seed[*word] = 1;
    };
    for (const Seed& seed : topics.seeds) mark(seed, seed.term);
    for (const auto& [seed, term] : topics.carriers) mark(seed, term);
    double all = 0;
    double inside = 0;
    const auto add_own = [&] {
      for (Index d = 0; d < corpus.contexts(); ++d) {
        for (const WordId word : corpus.words(d)) {
          if (is_seed[word] == 0) continue;
          const Eigen::ArrayXf weights = posterior.shares().row(d) * posterior.phi().row(word);
          inside += weights[k] / weights.sum();
          ++all;
        }
      }
    };
    corpus.reduce(add_own, all, inside);
    const double tokens = posterior.overall_shares()[k] * static_cast<double>(corpus.all_tokens());
    if (all > 0) fits.push_back({k, std::min(inside / tokens, 1.0), inside / all});
    ++k;
  }
  return fits;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
