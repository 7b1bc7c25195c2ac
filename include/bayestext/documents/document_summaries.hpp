#pragma once

// What a fit says about its own documents.

#include <bayestext/core/digest.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/documents/token_labels.hpp>
#include <bayestext/math/ranking.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

/// Counts all lengths above 4,095 as that.
inline Index lower_quartile_length(const Corpus& corpus) {
  std::vector<Index> documents(4096);
  for (Index d = 0; d < corpus.contexts(); ++d)
    ++documents[std::min<Index>(corpus.tokens(d).size(), 4095)];
  corpus.reduce(documents);
  std::partial_sum(documents.begin(), documents.end(), documents.begin());
  return std::ranges::upper_bound(documents, corpus.all_contexts() / 4) - documents.begin();
}

struct Example {
  /// Whether no other component of the family has a larger share.
  bool leads;
  bool long_enough;
  float share;
  Index document;
  Digest words = {};
};

/// Keeps the best `count`, of which no two have the same `digest`.
inline void keep_best(std::vector<Example>& examples, Index count,
                      FunctionRef<Digest(const Example&)> digest) {
  sort_by(examples, [](const Example& example) {
    return std::tuple(!example.leads, !example.long_enough, -example.share, example.document);
  });
  std::vector<Example> best;
  for (Example& example : examples) {
    if (std::ssize(best) >= count) break;
    example.words = digest(example);
    if (!std::ranges::contains(best, example.words, &Example::words)) best.push_back(example);
  }
  examples = std::move(best);
}

}  // namespace detail

/// At most `count` distinct documents in which component k leads its family, with the largest share
/// first. If it leads in none, they are those where it has half the leader's share. The shortest
/// quarter come last, since a few words show little. They are numbered as in the whole corpus.
BAYESTEXT_BULK std::vector<Index> example_documents(const Posterior& posterior, Index k,
                                                    Index count) {
  const Corpus& corpus = posterior.corpus();
  const Range family = posterior.family(k).components;
  const Index enough = detail::lower_quartile_length(corpus);
  const Index first = corpus.own_contexts().begin;
  std::vector<detail::Example> examples;
  for (Index d = 0; d < corpus.contexts(); ++d) {
    const float share = posterior.shares()(d, k);
    const Index tokens = corpus.tokens(d).size();
    if (share * static_cast<float>(tokens) < 0.5F) continue;
    const float leader = posterior.shares().row(d).segment(family.begin, family.size()).maxCoeff();
    if (2 * share >= leader)
      examples.push_back({share == leader, tokens >= enough, share, first + d});
  }
  detail::keep_best(examples, count, [&](const auto& example) {
    return Digest(corpus.words(example.document - first));
  });
  corpus.reduce([&, own = std::exchange(examples, {})] { examples.append_range(own); }, examples);
  detail::keep_best(examples, count, [](const auto& example) { return example.words; });
  std::vector<Index> chosen;
  for (const detail::Example& example : examples) {
    if (example.leads == examples.front().leads) chosen.push_back(example.document);
  }
  return chosen;
}

struct GroupShares {
  std::string group;
  /// Those with tokens. An empty one has nothing but the prior to add.
  Index documents = 0;
  Index tokens = 0;
  /// The mean over those documents, or NaN if there are none.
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
      if (posterior.corpus().words(d).empty()) continue;
      ++all[number].documents;
      all[number].tokens += posterior.corpus().tokens(d).size();
      all[number].shares += posterior.shares().row(d).transpose().cast<double>();
    }
  };
  posterior.corpus().reduce(add_documents, numbers, all);
  for (GroupShares& group : all) group.shares /= static_cast<double>(group.documents);
  return all;
}

/// The likeliest component of each of a document's tokens, with the shares and phi at their
/// posterior means. `prior` is that of the fitted model, and adds what its gate knows of the token.
template <ContextPrior Prior>
std::vector<TokenLabel> label_document(const Prior& prior, const Posterior& posterior,
                                       Index document) {
  const Corpus& corpus = posterior.corpus();
  require_between("the document", document, 0, corpus.contexts() - 1);
  return likeliest_components(
      prior, document, corpus.tokens(document), posterior.shares().row(document).transpose(),
      [&](Index token) { return &posterior.phi()(corpus.words()[token], 0); });
}

/// The same for all tokens.
template <ContextPrior Prior>
std::vector<TokenLabel> label_tokens(const Prior& prior, const Posterior& posterior,
                                     Index threads = 0) {
  const Corpus& corpus = posterior.corpus();
  std::vector<TokenLabel> labels(corpus.tokens());
  const Index cells = posterior.components() * (1 + (corpus.all_tokens() / corpus.all_contexts()));
  parallel_ranges(corpus.contexts(), cells, threads_or_all(threads), [&](Range part) {
    for (Index d = part.begin; d < part.end; ++d) {
      std::ranges::copy(label_document(prior, posterior, d),
                        labels.begin() + corpus.tokens(d).begin);
    }
  });
  return labels;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
