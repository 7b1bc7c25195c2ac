#pragma once

// The tables of LDA and JTI.

#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/documents/component_terms.hpp>
#include <bayestext/documents/document_summaries.hpp>
#include <bayestext/documents/inferrer.hpp>
#include <bayestext/documents/stance.hpp>
#include <bayestext/documents/topic_comparison.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/models/guidance.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// `component name rank phrase score probability seed`, by `distinctive_terms`. `seed` is the seed
/// that the phrase is or holds, if any.
inline void write_phrases(const TableTarget& path, const Posterior& posterior,
                          std::span<const Guidance> guidance = {}, Index count = 100) {
  std::map<std::string, std::string> seeds;
  for (const Guidance& family : guidance) {
    for (const Seed& seed : family.seeds) seeds.emplace(seed.term, seed.term);
    for (const auto& [seed, term] : family.carriers) seeds.emplace(term, seed.term);
  }
  TableWriter table(path, '\t', 5);
  table.end_row("component", "name", "rank", "phrase", "score", "probability", "seed");
  for (Index k = 0; const std::vector<RankedTerm>& terms : distinctive_terms(posterior, count)) {
    for (Index rank = 1; const auto [word, score] : terms) {
      const std::string& phrase = posterior.corpus().vocabulary()[word];
      table.end_row(k, posterior.name(k), rank++, phrase, score, posterior.phi()(word, k),
                    seeds[phrase]);
    }
    ++k;
  }
  table.finish();
}

/// `component name share coherence exclusivity stability`. The last is a `PooledFit`'s, if any.
inline void write_quality(const TableTarget& path, const Posterior& posterior,
                          std::span<const ComponentQuality> quality,
                          const Eigen::ArrayXd& stability = {}) {
  const Eigen::ArrayXd shares = posterior.overall_shares();
  TableWriter table(path, '\t', 5);
  table.end_row("component", "name", "share", "coherence", "exclusivity", "stability");
  for (Index k = 0; k < posterior.components(); ++k) {
    table.end_row(k, posterior.name(k), shares[k], quality[k].coherence, quality[k].exclusivity,
                  k < stability.size() ? stability[k] : not_available);
  }
  table.finish();
}

/// `topics log_likelihood_per_token difference standard_error tokens coherence exclusivity
/// stability chosen`
inline void write_topic_comparison(const TableTarget& path, const TopicComparison& comparison) {
  TableWriter table(path);
  table.end_row("topics", "log_likelihood_per_token", "difference", "standard_error", "tokens",
                "coherence", "exclusivity", "stability", "chosen");
  for (Index i = 0; const auto& [topics, score, gap, error, quality, stability] : comparison.rows) {
    table.end_row(topics, score, gap, error, comparison.tokens, quality.coherence,
                  quality.exclusivity, stability, i++ == comparison.chosen ? 1 : 0);
  }
  table.finish();
}

/// `component name rank id share text`. The text is blank if `texts` is empty, and is cut after
/// 5,000 bytes.
inline void write_examples(const TableTarget& path, const Posterior& posterior,
                           std::span<const std::string> texts, Index count = 5) {
  TableWriter table(path, '\t', 5);
  table.end_row("component", "name", "rank", "id", "share", "text");
  for (Index k = 0; k < posterior.components(); ++k) {
    for (Index rank = 1; const Index d : example_documents(posterior, k, count)) {
      const Corpus& corpus = posterior.corpus();
      const Index own = d - corpus.own_contexts().begin;
      float share = 0;
      std::string id;
      std::string text;
      const auto fill_if_held = [&] {
        if (!corpus.own_contexts().contains(d)) return;
        share = posterior.shares()(own, k);
        id = corpus.id(own);
        const std::string_view whole = texts.empty() ? "" : trim(texts[own]);
        text = concat(start_of(whole, 5000), whole.size() > 5000 ? " …" : "");
      };
      corpus.reduce(fill_if_held, share, id, text);
      table.end_row(k, posterior.name(k), rank++, id, share, text);
    }
  }
  table.finish();
}

/// `id tokens`, then each component's share, as `write_documents` has them.
inline void write_inferences(const TableTarget& path, const Corpus& documents,
                             const std::vector<Family>& families,
                             std::span<const Inference> inferences) {
  require_size("the list of inferences", std::ssize(inferences), documents.contexts());
  TableWriter table(path);
  table << "id" << "tokens";
  for (Index k = 0; k < families.back().components.end; ++k) table << component_name(families, k);
  table.end_row();
  for (Index d = 0; const Inference& inference : inferences) {
    table << documents.id(d++) << inference.tokens;
    for (const double share : inference.shares) table << share;
    table.end_row();
  }
  table.finish();
}

/// `id component name mean lower upper`
BAYESTEXT_BULK void write_intervals(const TableTarget& path, const Posterior& posterior,
                                    const ShareIntervals& intervals, double probability = 0.9) {
  const Range own{intervals.components().begin,
                  std::min(intervals.components().end, posterior.components())};
  std::vector<std::string> names(own.end);
  for (Index k = own.begin; k < own.end; ++k) names[k] = posterior.name(k);
  TableWriter table(path, '\t', 5);
  table.end_row("id", "component", "name", "mean", "lower", "upper");
  table.begin_own_rows(posterior.corpus());
  for (Index d = 0; d < posterior.corpus().contexts(); ++d) {
    for (Index k = own.begin; k < own.end; ++k) {
      const auto [lower, upper] = intervals.interval(d, k, probability);
      table.end_row(posterior.corpus().id(d), k, names[k], posterior.shares()(d, k), lower, upper);
    }
  }
  table.finish();
}

/// `group documents tokens`, then each component's mean share. If there are `stances`, a last
/// column has their mean.
inline void write_groups(const TableTarget& path, const Posterior& posterior,
                         std::span<const std::string> groups,
                         std::span<const Stance> stances = {}) {
  const Corpus& corpus = posterior.corpus();
  const bool has_stances = corpus.reduce(std::ssize(stances)) > 0;
  std::map<std::string, double> sums;
  const auto add_own = [&] {
    for (Index d = 0; d < std::ssize(stances); ++d)
      sums[groups[d]] += corpus.words(d).empty() ? 0 : stances[d].score;
  };
  corpus.reduce(add_own, sums);
  TableWriter table(path);
  table << "group" << "documents" << "tokens";
  for (Index k = 0; k < posterior.components(); ++k) table << posterior.name(k);
  (has_stances ? table << "stance" : table).end_row();
  for (const GroupShares& group : shares_by_group(posterior, groups)) {
    table << group.group << group.documents << group.tokens;
    for (const double share : group.shares) table << share;
    (has_stances ? table << sums[group.group] / static_cast<double>(group.documents) : table)
        .end_row();
  }
  table.finish();
}

/// `id stance lower upper probability`
inline void write_stances(const TableTarget& path, const Corpus& corpus,
                          std::span<const Stance> stances) {
  require_size("the list of stances", std::ssize(stances), corpus.contexts());
  TableWriter table(path, '\t', 5);
  table.end_row("id", "stance", "lower", "upper", "probability");
  table.begin_own_rows(corpus);
  for (Index d = 0; const auto [score, lower, upper, probability] : stances)
    table.end_row(corpus.id(d++), score, lower, upper, probability);
  table.finish();
}

/// `id start end term component probability`. Offsets count Unicode code points from 0, and `end`
/// is the first past the term.
BAYESTEXT_BULK void write_token_labels(const TableTarget& path, const Corpus& corpus,
                                       std::span<const std::string> texts,
                                       std::span<const TextSpan> spans,
                                       std::span<const TokenLabel> labels) {
  require_size("the list of texts", std::ssize(texts), corpus.contexts());
  require_size("the list of spans", std::ssize(spans), corpus.tokens());
  require_size("the list of token labels", std::ssize(labels), corpus.tokens());
  TableWriter table(path, '\t', 3);
  table.end_row("id", "start", "end", "term", "component", "probability");
  table.begin_own_rows(corpus);
  for (Index d = 0; d < corpus.contexts(); ++d) {
    const std::string id = corpus.id(d);
    auto offset = [&, reached = Index{0}, points = Index{0}](Index byte) mutable {
      for (; reached < std::min(byte, std::ssize(texts[d])); ++reached)
        points += is_continuation(texts[d][reached]) ? 0 : 1;
      return points;
    };
    for (Index i = corpus.tokens(d).begin; i < corpus.tokens(d).end; ++i) {
      table << id << offset(spans[i].begin);
      table.end_row(offset(spans[i].end), corpus.vocabulary()[corpus.words()[i]],
                    labels[i].component, labels[i].probability);
    }
  }
  table.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
