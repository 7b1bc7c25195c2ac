#pragma once

#include <bayestext/analysis/diagnostics.hpp>
#include <bayestext/core/ascii.hpp>
#include <bayestext/core/splitmix.hpp>
#include <bayestext/documents/term_features.hpp>
#include <bayestext/math/logistic_regression.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/parameters.hpp>

#include <boost/math/special_functions/erf.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The two intentions between which a stance lies.
struct StancePair {
  Index agree = 0;
  Index disagree = 0;
};

/// Those whose names begin with "agree" and "disagree", or else the only two that have names.
inline std::optional<StancePair> stance_pair(const std::vector<Family>& families) {
  const Family& intentions = families.back();
  const auto place = [&](const char* start) {
    const auto begins = [&](const std::string& name) {
      return ascii_lower(name).starts_with(start);
    };
    return std::ranges::find_if(intentions.names, begins) - intentions.names.begin();
  };
  const Index named = std::ssize(intentions.names);
  const Index first = intentions.components.begin;
  if (families.size() < 2 || named < 2) return {};
  if (place("agree") < named && place("disagree") < named)
    return StancePair{first + place("agree"), first + place("disagree")};
  return named == 2 ? std::optional(StancePair{first, first + 1}) : std::nullopt;
}

/// Where a post stands between -1 and 1, with an interval. All are NaN for an empty post.
struct Stance {
  double score = NAN;
  double lower = NAN;
  double upper = NAN;
  /// That it agrees, if it agrees or disagrees. NaN for a fit without labels.
  double probability = NAN;
};

/// The difference of two intentions' shares over their sum, which does not depend on a post's
/// length. `draws` has such a pair of shares in each row, or no rows.
inline Stance balance_of(double agree, double disagree, const Eigen::ArrayX2f& draws,
                         double interval) {
  const auto balance = [](double a, double b) { return a + b > 0 ? (a - b) / (a + b) : 0; };
  std::vector<double> sorted(draws.rows());
  for (Index d = 0; d < draws.rows(); ++d) sorted[d] = balance(draws(d, 0), draws(d, 1));
  std::ranges::sort(sorted);
  const double mean = balance(agree, disagree);
  if (sorted.empty()) return {mean};
  return {mean, std::min(quantile(sorted, (1 - interval) / 2), mean),
          std::max(quantile(sorted, (1 + interval) / 2), mean)};
}

/// Turns posts' balances of intentions into their stances. A ridge regression of the unlabelled
/// posts' balances on their terms lets posts with like terms inform each other. With labels, a
/// logistic regression on the terms starts from that reading.
class StanceModel {
 public:
  /// One that returns the balances as they are.
  StanceModel() = default;

  /// Labels that are one of the two `names` count, if both occur.
  [[gnu::noinline]] StanceModel(const Corpus& corpus, std::span<const Stance> balances,
                                const std::pair<std::string, std::string>& names)
      : features_(corpus) {
    require_size("the list of balances", std::ssize(balances), corpus.contexts());
    Cases unlabelled;
    Cases labelled;
    Index agreeing = 0;
    for (Index d = 0; d < corpus.contexts(); ++d) {
      const std::string label = corpus.labels().empty() ? "" : corpus.labels()[d];
      if (corpus.words(d).empty()) continue;
      agreeing += label == names.first ? 1 : 0;
      label == names.first || label == names.second
          ? labelled.push_back({d, label == names.first ? 1.0 : 0.0})
          : unlabelled.push_back({d, balances[d].score});
    }
    const Index all = corpus.reduce(std::ssize(labelled));
    agreeing = corpus.reduce(agreeing);
    reader_ = Regression(corpus, features_.rows(corpus), unlabelled, Regression::Response::normal,
                         values(0, 0, 0), values(0.1, 1, 3))
                  .coefficients;
    if (agreeing > 0 && agreeing < all) learn_labels(corpus, labelled);
  }

  [[nodiscard]] bool has_labels() const { return weights_.size() > 0; }
  /// Of the labelled posts, each scored by a regression that did not see its label. NaN without
  /// labels.
  [[nodiscard]] double cross_validated_auc() const { return auc_; }

  /// The corpus must have no term that the model's vocabulary lacks.
  [[nodiscard, gnu::noinline]] std::vector<Stance> stances(const Corpus& corpus,
                                                           std::vector<Stance> balances,
                                                           double interval) const {
    require_size("the list of balances", std::ssize(balances), corpus.contexts());
    const detail::SparseRows rows =
        reader_.size() > 0 ? rows_with_readings(corpus) : detail::SparseRows();
    const double reach = std::numbers::sqrt2 * boost::math::erf_inv(interval);
    for (Index d = 0; d < corpus.contexts(); ++d) {
      Stance& own = balances[d];
      if (corpus.words(d).empty()) {
        own = {};
      } else if (has_labels()) {
        own = from_log_odds(rows, d, reach);
      } else if (reader_.size() > 0) {
        const double shift = (rows[d][detail::TermFeatures::given].value - own.score) / 2;
        own = {own.score + shift, std::max(own.lower + shift, -1.0),
               std::min(own.upper + shift, 1.0)};
      }
    }
    return balances;
  }

  void state(State& state) {
    if (state.format() < 6) return;
    state("features", features_);
    state("reader", reader_);
    state("weights", weights_);
    state("variances", variances_);
    state("auc", auc_);
    for (const Eigen::ArrayXd* list : {&reader_, &weights_, &variances_}) {
      if (list->size() > 0)
        require_size("a list of the stance's coefficients", list->size(), features_.size());
    }
  }

 private:
  using Regression = detail::SparseRegression;
  using Cases = std::vector<Regression::Case>;

  /// One for each feature.
  [[nodiscard]] Eigen::ArrayXd values(double intercept, double reading, double term) const {
    Eigen::ArrayXd all = Eigen::ArrayXd::Constant(features_.size(), term);
    all.head(2) << intercept, reading;
    return all;
  }

  [[nodiscard]] detail::SparseRows rows_with_readings(const Corpus& corpus) const {
    detail::SparseRows rows = features_.rows(corpus);
    for (Index d = 0; d < corpus.contexts(); ++d)
      rows[d][detail::TermFeatures::given].value =
          static_cast<float>(std::clamp(rows.dot(d, reader_), -1.0, 1.0));
    return rows;
  }

  void learn_labels(const Corpus& corpus, const Cases& labelled) {
    const detail::SparseRows rows = rows_with_readings(corpus);
    const auto fit = [&](const Cases& cases) {
      return Regression(corpus, rows, cases, Regression::Response::binary, values(0, 3, 0),
                        values(0.25, 2, 1.0 / 3));
    };
    // Each fifth of the posts is scored by a fit to the rest, which shows how far to trust a score.
    std::vector<double> own_odds(labelled.size());
    for (std::uint64_t fold = 0; fold < 5; ++fold) {
      const auto is_tested = [&](const Regression::Case& own) {
        auto key = static_cast<std::uint64_t>(corpus.own_contexts().begin + own.row);
        return splitmix(key) % 5 == fold;
      };
      Cases training = labelled;
      std::erase_if(training, is_tested);
      const Eigen::ArrayXd coefficients = fit(training).coefficients;
      for (std::size_t i = 0; i < labelled.size(); ++i) {
        if (is_tested(labelled[i])) own_odds[i] = rows.dot(labelled[i].row, coefficients);
      }
    }
    std::vector<double> odds;
    std::vector<double> labels;
    const auto add_own = [&] {
      for (std::size_t i = 0; i < labelled.size(); ++i) {
        odds.push_back(own_odds[i]);
        labels.push_back(labelled[i].response);
      }
    };
    corpus.reduce(add_own, odds, labels);
    auc_ = area_under_roc(as_array(as_span(odds)), as_array(as_span(labels)));
    const auto [shift, scale] = calibration(odds, labels);
    const Regression whole = fit(labelled);
    weights_ = scale * whole.coefficients;
    weights_[detail::TermFeatures::intercept] += shift;
    variances_ = scale * scale / whole.precisions;
  }

  /// Platt's shift and scale of log odds, under a prior that leaves them as they are.
  static std::pair<double, double> calibration(const std::vector<double>& odds,
                                               const std::vector<double>& labels) {
    detail::SparseRows rows;
    Cases cases;
    for (Index i = 0; i < std::ssize(odds); ++i) {
      rows.add(
          std::array<detail::SparseRows::Entry, 2>{{{0, 1}, {1, static_cast<float>(odds[i])}}});
      cases.push_back({i, labels[i]});
    }
    const Regression fit({}, rows, cases, Regression::Response::binary, Eigen::Array2d(0, 1),
                         Eigen::Array2d(4, 16));
    return {fit.coefficients[0], std::max(fit.coefficients[1], 0.1)};
  }

  [[nodiscard]] Stance from_log_odds(const detail::SparseRows& rows, Index d, double reach) const {
    double variance = 0;
    for (const auto [column, value] : rows[d]) variance += value * value * variances_[column];
    const double odds = rows.dot(d, weights_);
    const auto score = [&](double deviations) {
      return std::tanh((odds + (deviations * std::sqrt(variance))) / 2);
    };
    return {score(0), score(-reach), score(reach), (1 + score(0)) / 2};
  }

  detail::TermFeatures features_;
  Eigen::ArrayXd reader_;
  // Of the log odds.
  Eigen::ArrayXd weights_;
  Eigen::ArrayXd variances_;
  double auc_ = NAN;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
