#pragma once

#include <bayestext/math/ranking.hpp>
#include <bayestext/text/term_extractor.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// Seeds, and phrases that hold one, are never pruned.
struct PruneOptions {
  /// Default: 1, or 2 from 10,000 words on, or 3 from 100,000.
  std::optional<Index> min_count = {};
  /// Drops terms that occur in a larger share of the texts.
  double max_document_share = 1;
  /// Keeps this many of the most frequent terms.
  Index max_terms = limits::words;
};

namespace detail {

inline std::vector<WordId> terms_to_keep(const Terms& terms, const WordStream& stream,
                                         const PruneOptions& options) {
  const Corpus::Data& data = terms.data;
  const Index words = stream.reduce(std::ssize(stream.words));
  const Index usual_count = 1 + (words >= 10'000 ? 1 : 0) + (words >= 100'000 ? 1 : 0);
  const auto least = static_cast<double>(
      require_at_least("a term's least count", options.min_count.value_or(usual_count), 1));
  const double most_documents =
      require_between("a term's largest share of the texts", options.max_document_share, 0, 1) *
      static_cast<double>(stream.reduce(std::ssize(data.starts) - 1));
  Eigen::ArrayXi counts = Eigen::ArrayXi::Zero(data.vocabulary.size());
  Eigen::ArrayXi documents = counts;
  std::vector<Index> last_seen(counts.size(), -1);
  for (Index d = 0; d + 1 < std::ssize(data.starts); ++d) {
    for (Index i = data.starts[d]; i < data.starts[d + 1]; ++i) {
      ++counts[data.words[i]];
      if (std::exchange(last_seen[data.words[i]], d) != d) ++documents[data.words[i]];
    }
  }
  stream.reduce(counts);
  stream.reduce(documents);
  counts = (counts.cast<double>() >= least && documents.cast<double>() <= most_documents)
               .select(counts, 0);
  std::vector<WordId> kept = highest<WordId>(
      counts.cast<double>(),
      std::min(require_at_least("the most terms", options.max_terms, 1), (counts > 0).count()));
  kept.insert(kept.end(), terms.with_seeds.begin(), terms.with_seeds.end());
  return kept;
}

/// Keeps only the terms in `kept`, and numbers them in its order.
inline void prune(Terms& terms, const std::vector<WordId>& kept) {
  Corpus::Data& data = terms.data;
  std::vector<std::optional<WordId>> ids(data.vocabulary.size());
  Vocabulary vocabulary;
  for (const WordId word : kept) ids[word] = vocabulary.add(data.vocabulary[word]);
  data.vocabulary = std::move(vocabulary);
  Index size = 0;
  for (Index i = 0; Index& end : data.starts) {
    for (; i < end; ++i) {
      if (const auto id = ids[data.words[i]]) {
        terms.spans[size] = terms.spans[i];
        data.words[size++] = *id;
      }
    }
    end = size;
  }
  data.words.resize(size);
  terms.spans.resize(size);
}

}  // namespace detail
}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
