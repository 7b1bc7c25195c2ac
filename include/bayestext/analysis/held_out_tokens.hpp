#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/priors/word_factor.hpp>
#include <bayestext/run/run.hpp>
#include <bayestext/sweeps/grid.hpp>

#include <Eigen/Core>

#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct HeldOutScore {
  /// In nats, summed over the tokens that were scored.
  double log_likelihood = 0;
  Index tokens = 0;
  /// Tokens left out because training never saw their word, or else their context.
  Index unseen_words = 0;
  Index unseen_contexts = 0;

  HeldOutScore& operator+=(const HeldOutScore& other) {
    log_likelihood += other.log_likelihood;
    tokens += other.tokens;
    unseen_words += other.unseen_words;
    unseen_contexts += other.unseen_contexts;
    return *this;
  }

  /// NaN if no token was scored.
  [[nodiscard]] double per_token() const {
    return tokens > 0 ? log_likelihood / static_cast<double>(tokens)
                      : std::numeric_limits<double>::quiet_NaN();
  }
  [[nodiscard]] double perplexity() const { return std::exp(-per_token()); }
};

/// An observer that scores further tokens of the training contexts, under any model:
/// the log of the mean over draws of sum_k theta_k phi_kw. Every process takes all the
/// tokens, with contexts numbered as in the whole corpus.
class HeldOutTokens {
 public:
  explicit HeldOutTokens(std::vector<Token> tokens)
      : tokens_(std::move(tokens)), sums_(Eigen::ArrayXd::Zero(std::ssize(tokens_))) {
    sort_by(tokens_, [](const Token& t) { return std::tie(t.context, t.word); });
  }

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (!progress.is_draw) return;
    if (draws_++ == 0) check(model.corpus());
    const Range own = model.corpus().own_contexts();
    Eigen::ArrayXf draw = Eigen::ArrayXf::Zero(sums_.size());
    parallel_ranges(sums_.size(), model.components(), model.threads(), [&](Range part) {
      Eigen::ArrayXf shares(model.components());
      Eigen::ArrayXf likelihood(model.components());
      for (Index i = part.begin; i < part.end; ++i) {
        const auto [context, word] = tokens_[i];
        if (!own.contains(context)) continue;
        if (i == part.begin || context != tokens_[i - 1].context) {
          model.shares(context - own.begin, as_span(shares));
        }
        word_weights(model.words(), word, context - own.begin, as_span(likelihood));
        draw[i] = (shares * likelihood).sum();
      }
    });
    model.corpus().reduce(draw);
    sums_ += draw.cast<double>();
  }

  /// Scores no token until it has seen a draw.
  [[nodiscard]] HeldOutScore score() const {
    if (draws_ == 0) return {};
    return {(sums_ / static_cast<double>(draws_)).log().sum(), sums_.size()};
  }

  void state(State& state) {
    state("sums", sums_);
    state("draws", draws_);
  }

 private:
  void check(const Corpus& corpus) const {
    for (const auto [context, word] : tokens_) {
      require_between<Index>("a held-out token's context", context, 0, corpus.all_contexts() - 1);
      require_between<Index>("a held-out token's word", word, 0, corpus.vocabulary().size() - 1);
    }
  }

  std::vector<Token> tokens_;
  Eigen::ArrayXd sums_;
  Index draws_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
