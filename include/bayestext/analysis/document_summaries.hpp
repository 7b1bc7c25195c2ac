#pragma once

// What a fit says about its own documents.

#include <bayestext/core/parallel.hpp>
#include <bayestext/math/ranking.hpp>
#include <bayestext/math/softmax.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace bayestext {

namespace detail {

/// Counts all lengths above 4,095 as that.
inline Index lower_quartile_length(const Corpus& corpus) {
  std::vector<Index> documents(4096);
  for (Index d = 0; d < corpus.contexts(); ++d)
    ++documents[std::min<Index>(corpus.tokens(d).size(), 4095)];
  corpus.team().add_up(documents);
  std::partial_sum(documents.begin(), documents.end(), documents.begin());
  return std::ranges::upper_bound(documents, corpus.all_contexts() / 4) - documents.begin();
}

}  // namespace detail

/// The documents with the largest share of component k. The shortest quarter come last, since a
/// few words show little. They are numbered among those of all ranks.
inline std::vector<Index> example_documents(const Posterior& posterior, Index k, Index count) {
  const Corpus& corpus = posterior.corpus();
  require_between("the component", k, 0, posterior.components() - 1);
  Eigen::ArrayXd scores = posterior.shares().col(k).cast<double>();
  const Index enough = std::max<Index>(detail::lower_quartile_length(corpus), 1);
  for (Index d = 0; d < scores.size(); ++d) scores[d] += corpus.tokens(d).size() >= enough ? 1 : 0;
  std::vector<Index> documents = highest(scores, count);
  std::vector<double> best(documents.size());
  std::ranges::transform(documents, best.begin(), [&](Index d) { return scores[d]; });
  for (Index& d : documents) d += corpus.own_contexts().begin;
  documents = gather(corpus.team(), std::move(documents));
  best = gather(corpus.team(), std::move(best));
  std::vector<Index> chosen = highest(as_array(as_span(best)), count);
  for (Index& place : chosen) place = documents[place];
  return chosen;
}

struct GroupShares {
  std::string group;
  Index documents = 0;
  Index tokens = 0;
  /// The mean over its documents.
  Eigen::ArrayXd shares;

  void state(State& state) {
    state("group", group);
    state("documents", documents);
    state("tokens", tokens);
    state("shares", shares);
  }
};

/// `groups` has a value, such as a thread, for each document. They come in order of first use.
inline std::vector<GroupShares> shares_by_group(const Posterior& posterior,
                                                std::span<const std::string> groups) {
  require_size("the list of groups", std::ssize(groups), posterior.corpus().contexts());
  Vocabulary numbers;
  std::vector<GroupShares> all;
  const auto add_documents = [&] {
    for (Index d = 0; d < std::ssize(groups); ++d) {
      const Index number = numbers.add(groups[d]);
      if (number == std::ssize(all)) {
        all.push_back({.group = groups[d], .shares = Eigen::ArrayXd::Zero(posterior.components())});
      }
      ++all[number].documents;
      all[number].tokens += posterior.corpus().tokens(d).size();
      all[number].shares += posterior.shares().row(d).transpose().cast<double>();
    }
  };
  relay(posterior.corpus().team(), add_documents, numbers, all);
  for (GroupShares& group : all) group.shares /= static_cast<double>(group.documents);
  return all;
}

struct TokenLabel {
  Component component = 0;
  float probability = 0;
};

/// The likeliest component of each of a document's tokens, with the shares and phi at their
/// posterior means. `prior` is that of the fitted model, and adds what its gate knows of the token.
template <ContextPrior Prior>
std::vector<TokenLabel> label_document(const Prior& prior, const Posterior& posterior,
                                       Index document) {
  const Corpus& corpus = posterior.corpus();
  const std::vector<Count> none(posterior.components());
  Eigen::ArrayXf own = Eigen::ArrayXf::Ones(posterior.components());
  Eigen::ArrayXf weights(posterior.components());
  require_between("the document", document, 0, corpus.contexts() - 1);
  if constexpr (UsesTokens<Prior>) shares_of(prior, {document, none}, as_span(own));
  const Eigen::ArrayXf shares = posterior.shares().row(document).transpose() / own;
  std::vector<TokenLabel> labels;
  for (Index i = corpus.tokens(document).begin; i < corpus.tokens(document).end; ++i) {
    if constexpr (UsesTokens<Prior>) prior.weights({document, none, {}, i}, as_span(own));
    weights = shares * own * posterior.phi().row(corpus.words()[i]).transpose();
    const auto largest = largest_of<float>(as_span(weights));
    labels.push_back({static_cast<Component>(std::ranges::find(weights, largest) - weights.begin()),
                      largest / sum_of<float>(as_span(weights))});
  }
  return labels;
}

/// The same for all tokens.
template <ContextPrior Prior>
std::vector<TokenLabel> label_tokens(const Prior& prior, const Posterior& posterior,
                                     Index threads = 0) {
  const Corpus& corpus = posterior.corpus();
  std::vector<TokenLabel> labels(corpus.tokens());
  const Index cells = posterior.components() * (1 + corpus.all_tokens() / corpus.all_contexts());
  parallel_ranges(corpus.contexts(), cells, threads_or_all(threads), [&](Range part) {
    for (Index d = part.begin; d < part.end; ++d) {
      std::ranges::copy(label_document(prior, posterior, d),
                        labels.begin() + corpus.tokens(d).begin);
    }
  });
  return labels;
}

}  // namespace bayestext
