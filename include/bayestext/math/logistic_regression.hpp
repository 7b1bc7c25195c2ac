#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/math/special.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <numeric>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The probability that a random positive outscores a random negative, with ties as halves.
/// Labels are 0 or 1. NaN unless both occur.
inline double area_under_roc(const Eigen::ArrayXd& scores, const Eigen::ArrayXd& labels) {
  require_size("the list of labels", labels.size(), scores.size());
  std::vector<Index> order(scores.size());
  std::ranges::iota(order, 0);
  sort_by(order, [&](Index i) { return scores[i]; });
  double wins = 0;
  double negatives_below = 0;
  for (Index first = 0, end = 0; first < scores.size(); first = end) {
    double positives = labels[order[end++]];
    while (end < scores.size() && scores[order[end]] == scores[order[first]]) {
      positives += labels[order[end++]];
    }
    const double negatives = static_cast<double>(end - first) - positives;
    wins += positives * (negatives_below + (negatives / 2));
    negatives_below += negatives;
  }
  return wins / (labels.sum() * negatives_below);
}

/// Logistic regression with an L1 penalty, in which the two classes weigh a half each.
/// `Features` is a dense or sparse Eigen matrix whose first column is ones, and is not penalised.
template <class Features>
class L1LogisticRegression {
 public:
  /// Both must outlive the object. Labels are 0 or 1, and both must occur.
  L1LogisticRegression(const Features& features, const Eigen::ArrayXd& labels)
      : features_(&features),
        labels_(&labels),
        coefficients_(Eigen::VectorXd::Zero(features.cols())) {
    require_size("the list of labels", labels.size(), features.rows());
    const double positives = require_positive("the number of positive labels", labels.sum());
    const double negatives = require_positive("the number of negative labels", (1 - labels).sum());
    weights_ = (labels / positives + (1 - labels) / negatives) / 2;
  }

  /// Proximal Newton steps with a line search, from the last solution.
  const Eigen::VectorXd& fit(double penalty) {
    double loss = objective(coefficients_, penalty);
    for (Index iteration = 0; iteration < 100; ++iteration) {
      Eigen::VectorXd step = newton_target(penalty) - coefficients_;
      double reached = objective(coefficients_ + step, penalty);
      for (Index halving = 0; halving < 30 && reached > loss; ++halving) {
        step /= 2;
        reached = objective(coefficients_ + step, penalty);
      }
      if (reached <= loss) coefficients_ += step;
      if (loss - reached < 1e-7) break;
      loss = reached;
    }
    return coefficients_;
  }

  static Eigen::ArrayXd probabilities(const Features& features,
                                      const Eigen::VectorXd& coefficients) {
    return 1 / (1 + (-(features * coefficients).array()).min(700).exp());
  }

 private:
  [[nodiscard]] double objective(const Eigen::VectorXd& coefficients, double penalty) const {
    const Eigen::ArrayXd against = (*features_ * coefficients).array() * (1 - 2 * *labels_);
    return (weights_ * softplus(against)).sum() +
           (penalty * coefficients.tail(coefficients.size() - 1).template lpNorm<1>());
  }

  /// Minimises the penalised quadratic approximation by coordinate descent.
  [[nodiscard]] Eigen::VectorXd newton_target(double penalty) const {
    const Eigen::ArrayXd p = probabilities(*features_, coefficients_);
    Eigen::VectorXd gradient = features_->transpose() * (weights_ * (p - *labels_)).matrix();
    const Eigen::VectorXd curvature = weights_ * (p * (1 - p)).max(1e-6);
    const Features weighted = curvature.asDiagonal() * *features_;
    const Features hessian = features_->transpose() * weighted;
    const Eigen::VectorXd diagonal = hessian.diagonal();
    Eigen::VectorXd target = coefficients_;
    double gain = 1;
    for (Index pass = 0; pass < 2000 && gain > 1e-11; ++pass) {
      gain = 0;
      for (Index j = 0; j < target.size(); ++j) {
        if (diagonal[j] <= 0) continue;
        const double free = target[j] - (gradient[j] / diagonal[j]);
        const double reach = j == 0 ? 0 : penalty / diagonal[j];
        const double change = free - std::clamp(free, -reach, reach) - target[j];
        if (change == 0) continue;
        target[j] += change;
        gradient += change * hessian.col(j);
        gain = std::max(gain, diagonal[j] * change * change);
      }
    }
    return target;
  }

  const Features* features_;
  const Eigen::ArrayXd* labels_;
  Eigen::ArrayXd weights_;
  Eigen::VectorXd coefficients_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
