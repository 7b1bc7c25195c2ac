#pragma once

// Scores for new documents, under a prior and fixed word distributions such as `Posterior::phi`.

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/core/corpus.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace bayestext {

namespace detail {

inline void check_words(const ComponentTable& phi, Index components,
                        std::span<const WordId> words) {
  require_size("a row of phi", phi.cols(), components);
  for (const WordId word : words) require_between<Index>("a word id", word, 0, phi.rows() - 1);
}

}  // namespace detail

/// A new document's posterior mean shares, by Gibbs sampling: the mean over the last half of
/// `sweeps`.
template <CountsOnly Prior>
Eigen::ArrayXd infer_shares(const Prior& prior, const ComponentTable& phi,
                            std::span<const WordId> words, Index sweeps, Rng& rng) {
  require_at_least("the number of sweeps", sweeps, 1);
  detail::check_words(phi, prior.components(), words);
  std::vector<Count> counts(prior.components());
  const Context context{0, counts};
  std::vector<Index> components(words.size());
  Eigen::ArrayXf weights(prior.components());
  Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(prior.components());
  for (Index sweep = 0; sweep < sweeps; ++sweep) {
    for (Index i = 0; i < std::ssize(words); ++i) {
      if (sweep > 0) --counts[components[i]];
      prior.weights(context, as_span(weights));
      weights *= phi.row(words[i]).transpose().cast<float>();
      components[i] = draw_categorical(weights, rng);
      ++counts[components[i]];
    }
    shares_of(prior, context, as_span(weights));
    if (sweep >= sweeps / 2) sum += weights.cast<double>();
  }
  return sum / sum.sum();
}

/// log p(words), from left to right by sequential importance sampling with resampling. The
/// estimate of the probability is unbiased.
template <CountsOnly Prior>
double left_to_right(const Prior& prior, const ComponentTable& phi, std::span<const WordId> words,
                     Index particles, Rng& rng) {
  require_at_least("the number of particles", particles, 1);
  detail::check_words(phi, prior.components(), words);
  using Counts = Eigen::Array<Count, Eigen::Dynamic, Eigen::Dynamic>;
  Counts counts = Counts::Zero(prior.components(), particles);
  Counts next = counts;
  Eigen::ArrayXXd joint(particles, prior.components());
  Eigen::ArrayXf shares(prior.components());
  double total = 0;
  for (const WordId word : words) {
    for (Index p = 0; p < particles; ++p) {
      const auto own = counts.col(p);
      shares_of(prior, Context{0, as_span(own)}, as_span(shares));
      joint.row(p) = shares.cast<double>().transpose() * phi.row(word);
    }
    const double spacing = joint.sum() / static_cast<double>(particles);
    total += std::log(spacing);
    // Systematic resampling over all pairs of a particle and the word's component.
    double left = spacing * draw_uniform(rng);
    for (Index p = 0, pair = 0; p < particles; ++p, left += spacing) {
      for (; left >= joint(pair) && pair + 1 < joint.size(); ++pair) left -= joint(pair);
      next.col(p) = counts.col(pair % particles);
      ++next(pair / particles, p);
    }
    counts.swap(next);
  }
  return total;
}

struct CompletionOptions {
  Index sweeps = 100;
  std::uint64_t seed = 1;
  Index threads = available_threads();
};

/// Document completion: infers each document's shares from its 1st, 3rd, ... token and scores its
/// 2nd, 4th, ... Words are matched by their text, and those that training never saw are skipped.
template <CountsOnly Prior>
HeldOutScore complete_documents(const Prior& prior, const Posterior& posterior,
                                const Corpus& documents, const CompletionOptions& options = {}) {
  const Vocabulary& known = posterior.corpus().vocabulary();
  const auto score = [&](Index d) -> Eigen::Array3d {
    std::array<std::vector<WordId>, 2> halves;
    Index unseen = 0;
    for (Index i = 0; const WordId word : documents.words(d)) {
      const Index half = i++ % 2;
      const auto id = known.find(documents.vocabulary()[word]);
      if (id) halves[half].push_back(*id);
      if (!id) unseen += half;
    }
    Rng rng(StreamKey(options.seed).child(d));
    const Eigen::ArrayXd shares =
        infer_shares(prior, posterior.phi(), halves[0], options.sweeps, rng);
    double sum = 0;
    for (const WordId word : halves[1]) {
      sum += std::log((posterior.phi().row(word).transpose() * shares).sum());
    }
    return {sum, static_cast<double>(halves[1].size()), static_cast<double>(unseen)};
  };
  const auto sums =
      parallel_sum(documents.contexts(), options.threads, Eigen::Array3d(0, 0, 0), score);
  return {.log_likelihood = sums[0],
          .tokens = static_cast<Index>(sums[1]),
          .unseen_words = static_cast<Index>(sums[2])};
}

}  // namespace bayestext
