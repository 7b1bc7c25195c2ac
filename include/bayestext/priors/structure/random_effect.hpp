#pragma once

#include <bayestext/components/ffbs.hpp>
#include <bayestext/priors/structure/gram.hpp>

#include <cmath>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// A regression whose columns are independent: column j of the documents' y has the mean
/// X coefficients, and the precision `precisions[j]`, which may be 0.
struct Regressions {
  const Gram* gram;
  /// X'y.
  RowMatrix moments;
  RowMatrix coefficients;
  Eigen::ArrayXd precisions;

  [[nodiscard]] RowMatrix residuals(Range rows) const {
    return gram->residuals(rows, moments, coefficients);
  }
  [[nodiscard]] auto rows(Range own) { return coefficients.middleRows(own.begin, own.size()); }
};

/// The steps of a walk that starts from zero. Any other term is its own innovations.
inline RowMatrix innovations_of(const Design::Term& term, RowMatrix values) {
  for (Index t = values.rows() - 1; t > 0 && term.kind == Design::Term::walk; --t)
    values.row(t) -= values.row(t - 1);
  return values;
}

/// The exact moves of one term of clusters or of a walk. Without rows, it stands for no such term.
class RandomEffect {
 public:
  RandomEffect(Design::Term term, const Gram& gram, Index covariates)
      : term_(std::move(term)), documents_(gram.diagonal(term_.rows)) {
    const RowMatrix sums = gram.block(term_.rows, covariates);
    means_ = sums.array().colwise() / documents_.max(1);
    for (Index t = 1; t < means_.rows(); ++t) {
      if (documents_[t] == 0) means_.row(t) = means_.row(t - 1);
    }
    mean_steps_ = innovations_of(term_, means_).transpose();
    within_ = gram.block({0, covariates}, covariates) - multiply(means_.transpose(), sums);
    between_ = multiply(mean_steps_, mean_steps_.transpose());
  }

  /// Moves the variance with the term integrated out, and then draws the term by FFBS. Clusters are
  /// a series that forgets each value at once.
  void redraw(Regressions& all, double& variance, const InverseChiSquared& prior, Rng& rng) const {
    const Eigen::ArrayXXd precisions =
        documents_.matrix().lazyProduct(all.precisions.matrix().transpose());
    const Eigen::ArrayXXd means = all.rows(term_.rows).array() +
                                  (all.residuals(term_.rows).array().colwise() / documents_.max(1));
    const StepValues seen = (precisions > 0).select(means, NAN);
    FfbsOptions model{.coefficient = term_.kind == Design::Term::walk ? 1.0 : 0.0,
                      .noise_variance = (precisions > 0).select(precisions.inverse(), 1)};
    const auto filter = [&](double own) {
      model.first_variance = model.step_variance = own;
      return FfbsLanes<>(seen, model);
    };
    const auto log_posterior = [&](const FfbsLanes<>& filtered, double own) {
      return filtered.log_likelihood().sum() + prior.log_density(own) + std::log(own);
    };
    // Steps of many sizes suit any amount of data.
    const double size = std::exp(-4 * draw_uniform(rng));
    const double proposed = variance * std::exp(size * draw_normal(rng));
    FfbsLanes<> kept = filter(variance);
    if (within_limits(proposed)) {
      FfbsLanes<> other = filter(proposed);
      if (accept(log_posterior(other, proposed) - log_posterior(kept, variance), rng)) {
        kept = std::move(other);
        variance = proposed;
      }
    }
    all.rows(term_.rows) = kept.sample(rng);
  }

  /// Redraws the regression, while this term takes up the change in each of its groups' means. A
  /// covariate that varies only between clusters would otherwise hardly move.
  void shift(Regressions& all, double variance, const Eigen::ArrayXd& prior_precisions,
             Rng& rng) const {
    const Range own{0, within_.rows()};
    const RowMatrix of_data =
        all.residuals(own) - multiply(means_.transpose(), all.residuals(term_.rows));
    const RowMatrix of_prior =
        (multiply(mean_steps_, innovations_of(term_, all.rows(term_.rows))) / variance) -
        (all.rows(own).array().colwise() * prior_precisions).matrix();
    RowMatrix prior = between_ / variance;
    prior.diagonal().array() += prior_precisions;
    RowMatrix steps(own.size(), all.precisions.size());
    for (Index j = 0; const double precision : all.precisions) {
      steps.col(j) = draw_canonical_normal((precision * within_) + prior,
                                           (precision * of_data.col(j)) + of_prior.col(j), rng);
      ++j;
    }
    all.rows(own) += steps;
    all.rows(term_.rows) -= multiply(means_, steps);
  }

 private:
  Design::Term term_;
  Eigen::ArrayXd documents_;
  RowMatrix means_;       // Of the covariates, in each group.
  RowMatrix mean_steps_;  // Their innovations, transposed.
  RowMatrix within_;
  RowMatrix between_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
