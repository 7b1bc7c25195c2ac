#pragma once

// From raw text to a corpus. Link the CMake target bayestext::text, which adds ICU.

#include <bayestext/math/ranking.hpp>
#include <bayestext/models/guidance.hpp>
#include <bayestext/text/phrases.hpp>
#include <bayestext/text/term_extractor.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::text {

/// Seeds, and phrases that hold one, are never pruned.
struct PruneOptions {
  /// Default: 1, or 2 from 10,000 words on, or 3 from 100,000.
  std::optional<Index> min_count = {};
  /// Drops terms that occur in a larger share of the texts.
  double max_document_share = 1;
  /// Keeps this many of the most frequent terms.
  Index max_terms = limits::words;
};

struct TextOptions {
  StripOptions strip = {};
  /// Phrases that are to be terms, as a person would type them.
  std::vector<std::string> seeds = {};
  PhraseOptions phrases = {};
  /// Default: `english_stop_words`, or none below 1,000 words.
  std::optional<std::vector<std::string>> stop_words = {};
  PruneOptions prune = {};
  Index threads = 0;
  /// Its ranks each bring some of the texts.
  Team team = {};
};

struct TextCorpus {
  Corpus corpus;
  /// Each token's place in its text.
  std::vector<TextSpan> spans;
  /// Treats new texts in the same way.
  TermExtractor extractor = TermExtractor();
  /// Tokens that were dropped.
  Index stop_words = 0;
  Index pruned = 0;

  /// For seeds whose phrases were among the options' `seeds`.
  [[nodiscard]] Guidance guidance(std::vector<Seed> seeds) const {
    std::vector<std::string> terms;
    terms.reserve(seeds.size());
    for (const Seed& seed : seeds) terms.push_back(seed.term);
    terms = as_terms(terms);
    std::multimap<std::string, std::string> names;
    for (Index i = 0; Seed & seed : seeds) {
      // One that has no word keeps its spelling, to be reported as absent.
      if (std::string& term = terms[i++]; !term.empty()) seed.term = std::move(term);
      names.emplace(seed.term, seed.name);
    }
    Guidance result{.seeds = std::move(seeds)};
    const std::vector<std::string>& phrases = extractor.rules().phrases;
    const Corpus parts = TermExtractor({.seeds = extractor.rules().seeds}).corpus(phrases, {}, 1);
    for (Index p = 0; p < parts.contexts(); ++p) {
      if (parts.words(p).size() == 1) continue;
      for (const WordId part : parts.words(p)) {
        for (auto [entry, end] = names.equal_range(parts.vocabulary()[part]); entry != end;
             ++entry) {
          result.carriers.push_back({{entry->second, entry->first}, phrases[p]});
        }
      }
    }
    return result;
  }

  void state(State& state) {
    state("corpus", corpus);
    state("extractor", extractor);
    state("stop_words", stop_words);
    state("pruned", pruned);
    std::vector<std::int32_t> offsets;
    for (const auto [begin, end] : spans) offsets.insert(offsets.end(), {begin, end});
    const auto own_tokens = [&](Index size) {
      const Range own = corpus.own_tokens();
      return size == 0 ? Range() : Range{2 * own.begin, 2 * own.end};
    };
    state.over(corpus.team(), [&] { state.stretch("spans", offsets, own_tokens); });
    spans.resize(offsets.size() / 2);
    for (std::size_t i = 0; i < spans.size(); ++i)
      spans[i] = {offsets[2 * i], offsets[(2 * i) + 1]};
  }
};

namespace detail {

inline std::vector<WordId> terms_to_keep(const Terms& terms, Index words,
                                         const PruneOptions& options) {
  const Corpus::Data& data = terms.data;
  const Index usual_count = 1 + (words >= 10'000 ? 1 : 0) + (words >= 100'000 ? 1 : 0);
  const auto least = static_cast<double>(
      require_at_least("a term's least count", options.min_count.value_or(usual_count), 1));
  const double most_documents =
      require_between("a term's largest share of the texts", options.max_document_share, 0, 1) *
      static_cast<double>(data.team.sum(std::ssize(data.starts) - 1));
  Eigen::ArrayXi counts = Eigen::ArrayXi::Zero(data.vocabulary.size());
  Eigen::ArrayXi documents = counts;
  std::vector<Index> last_seen(counts.size(), -1);
  for (Index d = 0; d + 1 < std::ssize(data.starts); ++d) {
    for (Index i = data.starts[d]; i < data.starts[d + 1]; ++i) {
      ++counts[data.words[i]];
      if (std::exchange(last_seen[data.words[i]], d) != d) ++documents[data.words[i]];
    }
  }
  data.team.add_up(counts);
  data.team.add_up(documents);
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
  for (Index i = 0; Index & end : data.starts) {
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

/// Splits texts into words, learns their phrases, cuts them into terms and prunes the vocabulary.
/// `ids` and `labels` are empty, or have an entry for each text.
inline TextCorpus make_text_corpus(std::span<const std::string> texts,
                                   const TextOptions& options = {},
                                   std::vector<std::string> ids = {},
                                   std::vector<std::string> labels = {}) {
  WordStream stream = split_words(texts, options.strip, options.threads);
  stream.join_ranks(options.team);
  const Index words = options.team.sum(std::ssize(stream.words));
  const std::vector<std::string> usual_stop_words =
      words >= 1000 ? english_stop_words() : std::vector<std::string>();
  TermExtractor extractor({options.strip, as_terms(options.seeds),
                           learn_phrases(stream, options.phrases),
                           as_terms(options.stop_words.value_or(usual_stop_words))});
  Terms terms = extractor(stream);
  const Index before = std::ssize(terms.spans);
  detail::prune(terms, detail::terms_to_keep(terms, words, options.prune));
  terms.data.ids = std::move(ids);
  terms.data.labels = std::move(labels);
  const Index pruned = options.team.sum(before - std::ssize(terms.spans));
  return {Corpus(std::move(terms.data)), std::move(terms.spans), std::move(extractor),
          terms.stop_words_dropped, pruned};
}

}  // namespace bayestext::text
