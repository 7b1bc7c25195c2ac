#pragma once

#include <bayestext/analysis/pooling.hpp>
#include <bayestext/corpus/placement.hpp>
#include <bayestext/documents/component_terms.hpp>
#include <bayestext/documents/inferrer.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The rest of a corpus, and every tenth document, or 2,000 evenly spread ones. Every process gets
/// all of those.
inline std::pair<Corpus, Corpus> hold_out_documents(const Corpus& corpus) {
  const Index stride = std::max<Index>(10, corpus.all_contexts() / 2000);
  std::vector<Index> places;
  for (Index d = stride - 1; d < corpus.all_contexts(); d += stride) places.push_back(d);
  Corpus::Data heldout{.vocabulary = corpus.vocabulary(), .columns = corpus.columns().rows_at({})};
  const auto add_own = [&] {
    std::vector<Index> own;
    for (const Index d : places) {
      if (!corpus.own_contexts().contains(d)) continue;
      heldout.words.append_range(corpus.words(own.emplace_back(d - corpus.own_contexts().begin)));
      heldout.starts.push_back(std::ssize(heldout.words));
    }
    heldout.columns.append(corpus.columns().rows_at(own));
  };
  corpus.reduce(add_own, heldout.words, heldout.starts, heldout.columns);
  return {without_documents(corpus, places), Corpus(std::move(heldout))};
}

/// What one number of topics gives. The qualities are means over the components.
struct TopicTrial {
  Index topics = 0;
  ComponentQuality quality = {};
  double stability = 0;
  /// For each held-out document.
  std::vector<double> log_likelihoods = {};
  std::vector<Index> tokens = {};

  void measure(const PooledFit& fit, const DocumentScores& scores) {
    quality = mean_quality(component_quality(fit.posterior()));
    stability = fit.stability.mean();
    for (const Eigen::ArrayXd& logs : scores.logs) log_likelihoods.push_back(logs.sum());
    tokens = scores.tokens;
  }

  void state(State& state) {
    state("coherence", quality.coherence);
    state("exclusivity", quality.exclusivity);
    state("stability", stability);
    state("log_likelihoods", log_likelihoods);
    state("tokens", tokens);
    require_size("the list of held-out documents", std::ssize(tokens), std::ssize(log_likelihoods));
  }
};

struct TopicComparison {
  struct Row {
    Index topics = 0;
    double log_likelihood_per_token = 0;
    /// How far it lies below the best, and the standard error of that over the documents.
    double difference = 0;
    double standard_error = 0;
    ComponentQuality quality;
    double stability = 0;
  };

  /// In the order of the trials.
  std::vector<Row> rows;
  /// The row with the highest held-out score, and the one to fit.
  Index best = 0;
  Index chosen = 0;
  Index tokens = 0;
};

/// Chooses the fewest topics that predict within two standard errors of the best. The trials must
/// have scored the same documents.
inline TopicComparison compare_topics(const std::vector<TopicTrial>& trials) {
  require_at_least("the number of fits to compare", std::ssize(trials), 1);
  const Eigen::ArrayXd tokens = as_array(as_span(trials.front().tokens)).cast<double>();
  const auto documents = static_cast<double>(require_at_least(
      "the number of held-out documents with tokens to score", (tokens > 0).count(), 2));
  // A copy, since the rounding of a sum over a view depends on its address.
  const auto logs = [&](Index i) -> Eigen::ArrayXd {
    require_size("a list of held-out documents", std::ssize(trials[i].tokens), tokens.size());
    return as_array(as_span(trials[i].log_likelihoods));
  };
  TopicComparison all{.rows = {}, .tokens = std::llround(tokens.sum())};
  for (Index i = 0; i < std::ssize(trials); ++i) {
    if (logs(i).sum() > logs(all.best).sum()) all.best = all.chosen = i;
  }
  for (Index i = 0; const TopicTrial& trial : trials) {
    const Eigen::ArrayXd gaps = logs(i) - logs(all.best);
    const double gap = gaps.sum() / tokens.sum();
    const double error =
        std::sqrt((gaps - (gap * tokens)).square().sum() * documents / (documents - 1)) /
        tokens.sum();
    all.rows.push_back(
        {trial.topics, logs(i).sum() / tokens.sum(), gap, error, trial.quality, trial.stability});
    if (-gap <= 2 * error && trial.topics < trials[all.chosen].topics) all.chosen = i;
    ++i;
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
