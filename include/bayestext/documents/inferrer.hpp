#pragma once

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/documents/new_documents.hpp>
#include <bayestext/documents/token_labels.hpp>
#include <bayestext/documents/variant_means.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct InferenceOptions {
  /// Of Gibbs sampling for each document. The second half is averaged.
  Index sweeps = 100;
  /// Of the left-to-right estimator.
  Index particles = 20;
  std::uint64_t seed = 1;
  /// For a batch; 0 for all cores. The results do not depend on it.
  Index threads = 0;
  /// For the last two members of an `Inference`.
  bool token_labels = false;
  std::vector<Index> drawn_components = {};
};

/// What is inferred of one new document.
struct Inference {
  /// Posterior means, which sum to 1.
  Eigen::ArrayXd shares;
  Index tokens = 0;
  /// Tokens left out because training never saw their word.
  Index unknown = 0;
  /// Of the other tokens.
  std::vector<TokenLabel> labels = {};
  /// A row for each averaged sweep, with a draw of those components' shares.
  Eigen::ArrayXXf draws = {};
};

/// Held-out scores of documents, in a form in which the predictions of several fits can be
/// averaged.
struct DocumentScores {
  /// For each document, the log probability of each token that is predicted apart, or of them all.
  std::vector<Eigen::ArrayXd> logs;
  std::vector<Index> tokens;
  Index unseen_words = 0;
  /// The chains that stand behind them.
  double weight = 1;

  void merge(const DocumentScores& other) {
    require_size("the documents of scores to merge", std::ssize(other.logs), std::ssize(logs));
    const double share = other.weight / (weight += other.weight);
    for (std::size_t d = 0; d < logs.size(); ++d) {
      require_size("the tokens of scores to merge", other.logs[d].size(), logs[d].size());
      for (Index i = 0; i < logs[d].size(); ++i) {
        const double top = std::max(logs[d][i], other.logs[d][i]);
        logs[d][i] = top + std::log(std::lerp(std::exp(logs[d][i] - top),
                                              std::exp(other.logs[d][i] - top), share));
      }
    }
  }

  [[nodiscard]] HeldOutScore total() const {
    HeldOutScore all{.unseen_words = unseen_words};
    for (std::size_t d = 0; d < logs.size(); ++d) all += {logs[d].sum(), tokens[d]};
    return all;
  }
};

/// Applies a fitted prior and fixed word distributions to new documents, whose words it matches by
/// their text. It never changes, so threads may share it. A document's result depends on its words
/// and the options alone.
template <ContextPrior Prior>
class Inferrer {
  using Applied = decltype(for_new_documents_of(std::declval<Prior>()));

 public:
  /// `phi` has a row for each word of `vocabulary` and a column for each component.
  template <class Table>
  Inferrer(const Prior& prior, Vocabulary vocabulary, const Eigen::DenseBase<Table>& phi)
      : prior_(for_new_documents_of(prior)),
        vocabulary_(std::move(vocabulary)),
        phi_(phi.rows(), phi.cols()) {
    require_size("a row of phi", phi.cols(), prior_.components());
    require_size("a column of phi", phi.rows(), vocabulary_.size());
    for (Index w = 0; w < phi.rows(); ++w) phi_.assign(w, phi.row(w));
  }

  /// One that knows no word, to load a saved one into. `prior` must have the saved one's options.
  explicit Inferrer(const Prior& prior)
      : prior_(for_new_documents_of(prior)), phi_(0, prior_.components()) {}

  /// The two must number their components alike.
  Inferrer(const Prior& prior, const Posterior& posterior)
      : Inferrer(prior, posterior.corpus().vocabulary(), posterior.phi()) {
    if constexpr (!CountsOnly<Prior> && !Converts<Prior> && !Redraws<Prior>)
      require_nothing_lost(posterior.corpus());
  }

  /// From here on, a document's words are those of its group and time. They must number their
  /// components as the prior does.
  Inferrer&& with(VariantMeans variants) && {
    variants_ = std::move(variants);
    return std::move(*this);
  }

  [[nodiscard]] const Applied& prior() const { return prior_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

  [[nodiscard, gnu::noinline]] std::vector<Inference> infer(
      const Corpus& documents, const InferenceOptions& options = {}) const {
    Batch batch(*this, documents, detail::Scored::none);
    for (const Index k : options.drawn_components) {
      if (!DrawsShares<Applied>)
        fail("draws of shares are wanted of a prior without draw_shares; expected that member");
      require_between("a component to draw", k, 0, phi_.columns() - 1);
    }
    std::vector<Inference> results(documents.contexts());
    parallel_for(documents.contexts(), checked_threads(options), [&](Index d) {
      Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(phi_.columns());
      Rng rng = batch.stream(options.seed, d);
      const detail::TokenWords words = words_of(batch, d);
      Inference& result = results[d] = {{}, batch.corpus().tokens(d).size(), batch.unknown(d)};
      result.draws.resize(options.sweeps - (options.sweeps / 2),
                          std::ssize(options.drawn_components));
      // With a stream of their own, draws leave the shares as they are.
      Rng for_draws = batch.stream(~options.seed, d);
      Index row = 0;
      batch.sample(d, words, options.sweeps, rng,
                   [&](const Context& context, Rows<float>& scratch) {
                     shares_of(batch.prior, context, scratch[0]);
                     sum += as_array(scratch[0]).template cast<double>();
                     if constexpr (DrawsShares<Applied>) {
                       if (result.draws.size() > 0)
                         draw_shares_of(batch.prior, context, for_draws, scratch[0]);
                     }
                     for (Index i = 0; const Index k : options.drawn_components)
                       result.draws(row, i++) = scratch[0][k];
                     ++row;
                   });
      result.shares = sum / sum.sum();
      if (options.token_labels)
        result.labels = likeliest_components(batch.prior, d, batch.corpus().tokens(d),
                                             result.shares.cast<float>(),
                                             [&](Index token) { return words[token]; });
    });
    return results;
  }

  [[nodiscard]] Inference infer(const std::vector<std::string>& terms,
                                const InferenceOptions& options = {}) const {
    CorpusBuilder builder;
    for (const std::string& term : terms) builder.add_term(term);
    builder.end_document({});
    return infer(std::move(builder).build(), options).front();
  }

  /// Document completion: infers each document's shares from its 1st, 3rd, ... token, and scores
  /// its 2nd, 4th, ...
  [[nodiscard]] HeldOutScore completion(const Corpus& documents,
                                        const InferenceOptions& options = {}) const {
    return completion_by_document(documents, options).total();
  }

  [[nodiscard]] DocumentScores completion_by_document(const Corpus& documents,
                                                      const InferenceOptions& options = {}) const {
    return score_fitted(documents, detail::Scored::even_tokens, options);
  }

  /// Heinrich's query sampler: scores the very tokens that the shares were inferred from, and so
  /// flatters a model with more components.
  [[nodiscard]] HeldOutScore query_sampler(const Corpus& documents,
                                           const InferenceOptions& options = {}) const {
    return score_fitted(documents, detail::Scored::none, options).total();
  }

  /// Scores each token given those before it, by sequential importance sampling with resampling.
  /// The estimate of a document's probability is unbiased. It needs a prior without latent
  /// variables for each document.
  [[nodiscard]] HeldOutScore left_to_right(const Corpus& documents,
                                           const InferenceOptions& options = {}) const
    requires(!Redraws<Applied>)
  {
    return left_to_right_by_document(documents, options).total();
  }

  [[nodiscard, gnu::noinline]] DocumentScores left_to_right_by_document(
      const Corpus& documents, const InferenceOptions& options = {}) const
    requires(!Redraws<Applied>)
  {
    const Batch batch(*this, documents, detail::Scored::all);
    return score_each(batch, options, [&](Index d, Rng& rng, Eigen::ArrayXd& logs) {
      logs.setConstant(1, filter(batch, d, options.particles, rng));
      return batch.corpus().tokens(d).size();
    });
  }

  void state(State& state) {
    state.fitted([&] { state_of(prior_, state, "prior"); });
    state("vocabulary", vocabulary_);
    state("phi", phi_);
    if (state.format() >= 5) state("variants", variants_);
    require_size("a row of phi", phi_.columns(), prior_.components());
    require_size("a column of phi", phi_.rows(), vocabulary_.size());
  }

 private:
  /// New documents with their own copy of the prior.
  struct Batch : detail::NewDocuments {
    using Factor =
        decltype(detail::make_factor(std::declval<const Applied&>(), std::declval<Assignments&>(),
                                     std::declval<detail::FactorTables&>(), 1));

    Batch(const Inferrer& fit, const Corpus& documents, detail::Scored scored)
        : NewDocuments(fit.vocabulary_, documents, scored),
          prior(attached(fit.prior_, corpus())),
          sampler(*this, prior, fit.phi_) {
      if (!fit.variants_.empty()) blends = fit.variants_.variants().blends(corpus());
    }

    /// Calls `visit(context, scratch)` after each sweep of the second half.
    void sample(Index document, const detail::TokenWords& words, Index sweeps, Rng& rng,
                FunctionRef<void(const Context&, Rows<float>&)> visit) {
      sampler.run(document, words, sweeps, rng,
                  [&](Index sweep, const Context& context, Rows<float>& scratch) {
                    if constexpr (Redraws<Applied>) prior.redraw(context, rng);
                    if (sweep >= sweeps / 2) visit(context, scratch);
                  });
    }

    Applied prior;
    detail::QuerySampler<Factor> sampler;
    std::vector<std::optional<WordVariants::Blend>> blends;
  };

  [[nodiscard]] detail::TokenWords words_of(const Batch& batch, Index d) const {
    detail::TokenWords words(batch, d, phi_);
    if (const auto blend = batch.blends.empty() ? std::nullopt : batch.blends[d]) {
      words.vary(
          [&, own = *blend](WordId word, std::span<const float> typical, std::span<float> out) {
            variants_.add_weights(word, own.first, typical, 1 - own.next, out);
            if (own.next > 0) variants_.add_weights(word, own.first + 1, typical, own.next, out);
          });
    }
    return words;
  }

  static Applied attached(Applied prior, const Corpus& corpus) {
    attach_to(prior, corpus);
    return prior;
  }

  /// A prior applies to new documents as it is, if attaching it anew changes none of its weights.
  void require_nothing_lost(const Corpus& training) const {
    const Applied again = attached(prior_, training);
    const std::vector<Count> counts(phi_.columns(), 1);
    Rows<float> weights(2, phi_.columns());
    for (Index c = 0; c < training.contexts(); c += 1 + (training.contexts() / 16)) {
      probabilities_of(prior_, {c, counts}, weights[0]);
      probabilities_of(again, {c, counts}, weights[1]);
      if ((as_array(weights[0]) - as_array(weights[1])).abs().maxCoeff() < 1e-5) continue;
      fail("the prior's attach changes the weights of context ", c,
           "; expected it to keep what was learned, or a member redraw or for_new_documents");
    }
  }

  static Index checked_threads(const InferenceOptions& options) {
    require_between("the number of sweeps", options.sweeps, 1, limits::sweeps);
    require_between("the number of particles", options.particles, 1, 1'000'000);
    return threads_or_all(options.threads);
  }

  /// `score(document, rng, logs)` returns the number of tokens that it scored.
  static DocumentScores score_each(const Batch& batch, const InferenceOptions& options,
                                   FunctionRef<Index(Index, Rng&, Eigen::ArrayXd&)> score) {
    const Index documents = batch.corpus().contexts();
    DocumentScores scores{std::vector<Eigen::ArrayXd>(documents), std::vector<Index>(documents)};
    parallel_for(documents, checked_threads(options), [&](Index d) {
      Rng rng = batch.stream(options.seed, d);
      scores.tokens[d] = score(d, rng, scores.logs[d]);
    });
    for (Index d = 0; d < documents; ++d) scores.unseen_words += batch.unknown(d);
    return scores;
  }

  [[nodiscard, gnu::noinline]] DocumentScores score_fitted(const Corpus& documents,
                                                           detail::Scored scored,
                                                           const InferenceOptions& options) const {
    Batch batch(*this, documents, scored);
    return score_each(batch, options, [&](Index d, Rng& rng, Eigen::ArrayXd& logs) {
      std::vector<Index> tokens;
      for (Index i = batch.corpus().tokens(d).begin; i < batch.corpus().tokens(d).end; ++i) {
        if (scored == detail::Scored::none || batch.is_scored(i)) tokens.push_back(i);
      }
      Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(std::ssize(tokens));
      double draws = 0;
      const detail::TokenWords words = words_of(batch, d);
      batch.sample(d, words, options.sweeps, rng,
                   [&]([[maybe_unused]] const Context& context, Rows<float>& scratch) {
                     if constexpr (Redraws<Applied> && HasShares<Applied>) {
                       shares_of(batch.prior, context, scratch[0]);
                       for (Index i = 0; i < sums.size(); ++i)
                         sums[i] += words.probability(tokens[i], scratch);
                     } else {
                       for (Index i = 0; i < sums.size(); ++i)
                         sums[i] += batch.sampler.predictive(d, words, tokens[i], scratch);
                     }
                     ++draws;
                   });
      logs = (sums / draws).log();
      return logs.size();
    });
  }

  double filter(const Batch& batch, Index d, Index particles, Rng& rng) const {
    Rows<Count> counts(particles, phi_.columns());
    Rows<Count> next = counts;
    Rows<float> joint(particles, phi_.columns());
    Eigen::ArrayXd masses(particles);
    const detail::TokenWords words = words_of(batch, d);
    double total = 0;
    for (Index i = batch.corpus().tokens(d).begin; i < batch.corpus().tokens(d).end; ++i) {
      for (Index p = 0; p < particles; ++p) {
        probabilities_of(batch.prior, Context{d, counts[p], {}, i}, joint[p]);
        as_array(joint[p]) *= as_array(std::span(words[i], joint[p].size()));
        masses[p] = sum_of<float>(joint[p]);
      }
      const double spacing = masses.mean();
      total += std::log(spacing);
      // Systematic resampling of the parents, each of whose children draws the word's component.
      // Steps of the golden ratio spread those draws evenly, and leave each one uniform.
      double left = spacing * draw_uniform(rng);
      double uniform = draw_uniform(rng);
      for (Index p = 0, parent = 0; p < particles; ++p, left += spacing) {
        for (; left >= masses[parent] && parent + 1 < particles; ++parent) left -= masses[parent];
        std::ranges::copy(counts[parent], next.padded(p));
        uniform += std::numbers::phi - std::floor(uniform + std::numbers::phi);
        ++next[p][pick(joint[parent], uniform)];
      }
      std::swap(counts, next);
    }
    return total;
  }

  Applied prior_;
  Vocabulary vocabulary_;
  Rows<float> phi_;
  VariantMeans variants_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
