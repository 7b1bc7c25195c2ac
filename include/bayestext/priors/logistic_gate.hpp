#pragma once

#include <bayestext/components/slice.hpp>
#include <bayestext/core/pair_index.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/priors/token_features.hpp>
#include <bayestext/priors/update.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct LogisticGateOptions {
  std::vector<TokenFeature> features = {};
  /// Learned if left out.
  std::optional<double> intercept = {};
  /// Each learned coefficient is N(0, prior_variance).
  double prior_variance = 4;
};

/// A token's log odds of the second family are linear in its features.
class LogisticGate {
 public:
  static constexpr bool uses_tokens = true;

  explicit LogisticGate(LogisticGateOptions options = {})
      : features_(std::move(options.features)),
        prior_variance_(require_prior("the gate's prior_variance", options.prior_variance)) {
    const auto ones = [](const Corpus& corpus) { return std::vector<float>(corpus.tokens(), 1); };
    features_.insert(features_.begin(), {"intercept", ones, options.intercept});
    coefficients_.resize(std::ssize(features_));
    for (Index f = 0; f < coefficients_.size(); ++f) {
      const TokenFeature& feature = features_[f];
      if (std::ranges::count(features_, feature.name, &TokenFeature::name) > 1) {
        fail("two features are named \"", feature.name, "\"; expected distinct names");
      }
      coefficients_[f] =
          require_between("the coefficient of " + feature.name,
                          feature.coefficient.value_or(f == 0 ? -1.5 : 0), -1e6, 1e6);
    }
  }

  [[nodiscard]] const Eigen::ArrayXd& coefficients() const { return coefficients_; }

  void attach(const Corpus& corpus) {
    design_ = std::make_shared<const Design>(corpus, features_);
    tabulate();
  }

  /// Without a token, the mean over the context's tokens; the intercept's if it has none.
  [[nodiscard]] double first_probability(const Context& context, Index /*split*/) const {
    if (context.token) return outcome(*context.token).first;
    const Range own = design_->corpus.tokens(context.index);
    if (own.size() == 0) return Outcome(coefficients_[0]).first;
    double sum = 0;
    for (Index i = own.begin; i < own.end; ++i) sum += outcome(i).first;
    return sum / static_cast<double>(own.size());
  }

  [[nodiscard]] float second_odds(Index token) const { return outcome(token).odds; }

  [[nodiscard]] double log_prob(const Context& context, Index split) const {
    double sum = 0;
    for (Index i = design_->corpus.tokens(context.index).begin;
         const Component k : context.assignments) {
      const Outcome& own = outcome(i++);
      sum += own.log_first + (own.logit * static_cast<double>(k >= split));
    }
    return sum;
  }

  void update(Update& update, Index split) {
    const auto is_fixed = [](const TokenFeature& f) { return f.coefficient.has_value(); };
    if (!update.learns() || std::ranges::all_of(features_, is_fixed)) return;
    const Eigen::ArrayXd second_sums =
        update.sum(coefficients_.size(), [&](const Block& block, Rng&, Eigen::ArrayXd& sums) {
          for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
            add_second_features(update.context(c), split, sums);
          }
        });
    Eigen::ArrayXd logits = all_logits();
    for (Index f = 0; f < coefficients_.size(); ++f) {
      if (!is_fixed(features_[f])) redraw(f, second_sums[f], logits, update.rng());
    }
    tabulate();
  }

  void simulate(Rng& rng) {
    for (Index f = 0; f < coefficients_.size(); ++f) {
      coefficients_[f] =
          features_[f].coefficient.value_or(std::sqrt(prior_variance_) * draw_normal(rng));
    }
    tabulate();
  }

  void report(Parameters& parameters) const {
    for (Index f = 0; f < coefficients_.size(); ++f) {
      parameters.add("switch_" + features_[f].name, coefficients_[f]);
    }
  }

  void state(State& state) {
    if (state.checks_sampling()) same_features(state);
    for (Index f = 0; f < coefficients_.size(); ++f) {
      const TokenFeature& feature = features_[f];
      feature.coefficient ? state.same(feature.name, coefficients_[f])
                          : state(feature.name, coefficients_[f]);
      require_between("a coefficient", coefficients_[f], -1e6, 1e6);
    }
    if (state.loading() && design_) tabulate();
  }

 private:
  /// Tokens with the same features share a pattern, and there are usually few of those.
  struct Design {
    Design(Corpus documents, const std::vector<TokenFeature>& features)
        : corpus(std::move(documents)), patterns(corpus.tokens()), values(1, std::ssize(features)) {
      for (Index f = 0; f < std::ssize(features); ++f) refine(f, features[f]);
      std::vector<Index> counts(values.rows());
      for (const PairIndex::Id pattern : patterns) ++counts[pattern];
      corpus.reduce(counts);
      tokens = as_array(as_span(counts)).cast<double>();
    }

    void refine(Index f, const TokenFeature& feature) {
      const std::string name = "the feature " + feature.name;
      const std::vector<float> column = feature.values(corpus);
      require_size(name, std::ssize(column), corpus.tokens());
      struct Origin {
        PairIndex::Id pattern;
        float value;
      };
      std::vector<Origin> origins;
      const auto add_tokens = [&] {
        PairIndex finer;
        const auto number = [&](Origin o) {
          return finer.add(o.pattern, std::bit_cast<PairIndex::Id>(o.value));
        };
        std::ranges::for_each(origins, number);
        for (Index i = 0; i < corpus.tokens(); ++i) {
          const Origin origin{patterns[i], require_between(name, column[i], -1e6F, 1e6F)};
          patterns[i] = number(origin);
          if (patterns[i] == std::ssize(origins)) origins.push_back(origin);
        }
      };
      corpus.reduce(add_tokens, origins);
      const Eigen::ArrayXXd coarser =
          std::exchange(values, Eigen::ArrayXXd(std::ssize(origins), values.cols()));
      for (Index p = 0; p < values.rows(); ++p) {
        for (Index g = 0; g < f; ++g) values(p, g) = coarser(origins[p].pattern, g);
        values(p, f) = origins[p].value;
      }
    }

    Corpus corpus;
    std::vector<PairIndex::Id> patterns;  // For each token.
    Eigen::ArrayXXd values;               // A row for each pattern.
    Eigen::ArrayXd tokens;                // For each pattern.
  };

  struct Outcome {
    explicit Outcome(double log_odds)
        : logit(log_odds),
          log_first(-softplus(logit)),
          // The bound keeps weights within a float's range, and moves no probability by 1e-10.
          odds(static_cast<float>(std::exp(std::clamp(logit, -24.0, 24.0)))),
          first(1 / (1.0 + odds)) {}

    double logit;
    double log_first;
    float odds;
    double first;
  };

  void same_features(State& state) const {
    state.same("features/names", joined(features_, ", ", std::mem_fn(&TokenFeature::name)));
    for (Index f = 0; f < coefficients_.size(); ++f) {
      const TokenFeature& feature = features_[f];
      state.same_rule(feature.name, !feature.coefficient,
                      [&] { state.same("prior/variance", prior_variance_); });
      state.same_spread(
          feature.name + "/values", design_ ? std::ssize(design_->patterns) : 0,
          [&](Index i) { return static_cast<float>(design_->values(design_->patterns[i], f)); },
          "feature");
    }
  }

  [[nodiscard]] const Outcome& outcome(Index token) const {
    return (*outcomes_)[design_->patterns[token]];
  }

  [[nodiscard]] Eigen::ArrayXd all_logits() const {
    Eigen::ArrayXd logits(design_->values.rows());
    // A plain loop rounds a pattern the same way in any batch of new documents.
    for (Index p = 0; p < logits.size(); ++p) {
      logits[p] = 0;
      for (Index f = 0; f < coefficients_.size(); ++f) {
        logits[p] += coefficients_[f] * design_->values(p, f);
      }
    }
    return logits;
  }

  void tabulate() {
    const Eigen::ArrayXd logits = all_logits();
    outcomes_ = std::make_shared<const std::vector<Outcome>>(logits.begin(), logits.end());
  }

  void add_second_features(const Context& context, Index split, Eigen::ArrayXd& sums) const {
    for (Index i = design_->corpus.tokens(context.index).begin;
         const Component k : context.assignments) {
      const Index pattern = design_->patterns[i++];
      for (Index f = 0; k >= split && f < sums.size(); ++f) sums[f] += design_->values(pattern, f);
    }
  }

  /// `second_sum` is the feature's sum over the second family's tokens.
  void redraw(Index f, double second_sum, Eigen::ArrayXd& logits, Rng& rng) {
    const Eigen::ArrayXd x = design_->values.col(f);
    const Eigen::ArrayXd others = logits - (coefficients_[f] * x);
    const auto log_posterior = [&](double coefficient) {
      logits = others + (coefficient * x);
      return (coefficient * second_sum) - (coefficient * coefficient / (2 * prior_variance_)) -
             (design_->tokens * softplus(logits)).sum();
    };
    const double most_precision = (1 / prior_variance_) + ((design_->tokens * x * x).sum() / 4);
    coefficients_[f] = slice_sample(coefficients_[f], log_posterior, rng,
                                    {.width = 5 / std::sqrt(most_precision)});
    logits = others + (coefficients_[f] * x);
  }

  std::vector<TokenFeature> features_;
  double prior_variance_;
  Eigen::ArrayXd coefficients_;
  // Shared, so that a copy of the gate for one new document costs nothing.
  std::shared_ptr<const Design> design_;
  std::shared_ptr<const std::vector<Outcome>> outcomes_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
