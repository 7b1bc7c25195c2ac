#pragma once

// What a component's terms say about it.

#include <bayestext/math/ranking.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct RankedTerm {
  WordId term = 0;
  double score = 0;
};

/// For each component, the terms that set it apart, best first. A term's score is its expected
/// count in the component, over the sum of: the count that chance would put there, its mean count
/// in the family's other components, and 20, which holds rare terms back.
BAYESTEXT_BULK std::vector<std::vector<RankedTerm>> distinctive_terms(const Posterior& posterior,
                                                                      Index count) {
  const Eigen::ArrayXd shares = posterior.overall_shares();
  const Eigen::ArrayXd sizes = shares * static_cast<double>(posterior.corpus().all_tokens());
  const std::vector<Index> whole = posterior.corpus().frequencies();
  const Eigen::ArrayXd frequencies = as_array(as_span(whole)).cast<double>();
  std::vector<std::vector<RankedTerm>> ranked;
  for (const Family& family : posterior.families()) {
    const Range own = family.components;
    const Eigen::ArrayXd in_family =
        (posterior.phi().middleCols(own.begin, own.size()).cast<double>().rowwise() *
         sizes.segment(own.begin, own.size()).transpose())
            .rowwise()
            .sum();
    const auto others = static_cast<double>(std::max<Index>(own.size() - 1, 1));
    for (Index k = own.begin; k < own.end; ++k) {
      const Eigen::ArrayXd counts = posterior.phi().col(k).cast<double>() * sizes[k];
      const Eigen::ArrayXd scores =
          counts / (frequencies * shares[k] + (in_family - counts) / others + 20);
      std::vector<RankedTerm>& list = ranked.emplace_back();
      for (const WordId w : highest<WordId>(scores, count)) list.push_back({w, scores[w]});
    }
  }
  return ranked;
}

/// Both are means over a component's most probable terms.
struct ComponentQuality {
  /// Normalised pointwise mutual information of pairs, by the training documents that hold them:
  /// -1 if they never meet, 0 by chance, 1 if they never part. NaN without a pair.
  double coherence = 0;
  /// The component's part of the term's probability summed over all components.
  double exclusivity = 0;
};

namespace detail {

/// How many documents hold each pair of `words`, as a lower triangle. `documents` lists each
/// word's.
inline auto documents_in_common(const Corpus& corpus,
                                const std::vector<std::vector<std::int32_t>>& documents,
                                const std::vector<WordId>& words) {
  using Table = Eigen::Array<Index, Eigen::Dynamic, Eigen::Dynamic>;
  Table counts = Table::Zero(std::ssize(words), std::ssize(words));
  for (Index a = 0; a < counts.rows(); ++a) {
    for (Index b = 0; b <= a; ++b) {
      std::vector<std::int32_t> both;
      std::ranges::set_intersection(documents[words[a]], documents[words[b]],
                                    std::back_inserter(both));
      counts(a, b) = std::ssize(both);
    }
  }
  corpus.reduce(counts);
  return counts;
}

}  // namespace detail

BAYESTEXT_BULK std::vector<ComponentQuality> component_quality(const Posterior& posterior,
                                                               Index top = 10) {
  const Corpus& corpus = posterior.corpus();
  std::vector<std::vector<WordId>> tops(posterior.components());
  std::vector<bool> wanted(corpus.vocabulary().size());
  for (Index k = 0; k < posterior.components(); ++k) {
    tops[k] = posterior.top_word_ids(k, require_at_least("the number of top terms", top, 1));
    for (const WordId w : tops[k]) wanted[w] = true;
  }
  std::vector<std::vector<std::int32_t>> documents(wanted.size());
  for (std::int32_t d = 0; d < corpus.contexts(); ++d) {
    for (const WordId w : corpus.words(d)) {
      if (wanted[w] && (documents[w].empty() || documents[w].back() != d))
        documents[w].push_back(d);
    }
  }
  const auto log_share = [&](Index count) {
    return std::log(static_cast<double>(count) / static_cast<double>(corpus.all_contexts()));
  };
  std::vector<ComponentQuality> all(posterior.components());
  for (Index k = 0; k < posterior.components(); ++k) {
    const auto both = detail::documents_in_common(corpus, documents, tops[k]);
    const auto npmi = [&](Index a, Index b) -> double {
      if (both(a, b) == 0) return -1;
      if (both(a, b) == corpus.all_contexts()) return 1;
      return ((log_share(both(a, a)) + log_share(both(b, b))) / log_share(both(a, b))) - 1;
    };
    const auto size = static_cast<double>(tops[k].size());
    for (Index a = 0; const WordId word : tops[k]) {
      all[k].exclusivity += posterior.phi()(word, k) / posterior.phi().row(word).sum() / size;
      for (Index b = 0; b < a; ++b) all[k].coherence += npmi(a, b);
      ++a;
    }
    all[k].coherence /= size * (size - 1) / 2;
  }
  return all;
}

inline ComponentQuality mean_quality(std::span<const ComponentQuality> all) {
  ComponentQuality mean;
  for (const auto& [coherence, exclusivity] : all) {
    mean.coherence += coherence / static_cast<double>(all.size());
    mean.exclusivity += exclusivity / static_cast<double>(all.size());
  }
  return mean;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
