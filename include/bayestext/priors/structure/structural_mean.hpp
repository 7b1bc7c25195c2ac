#pragma once

#include <bayestext/math/special.hpp>
#include <bayestext/priors/capabilities.hpp>
#include <bayestext/priors/structure/random_effect.hpp>

#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A coefficient's variance is its term's times its component's.
struct StructuralPriors {
  double intercept_variance = 25;
  InverseChiSquared covariate = {3, 1};
  InverseChiSquared cluster = {1, 0.01};
  /// Of a walk's move over all its steps together.
  InverseChiSquared walk = {1, 0.01};
  InverseChiSquared component = {6, 1};
};

/// The mean of each document's eta: a regression on covariates, plus an effect of its cluster, plus
/// a random walk at its time.
class StructuralMean {
 public:
  explicit StructuralMean(Design design = {}, const StructuralPriors& priors = {})
      : design_(std::move(design)), priors_(priors) {
    require_prior("intercept_variance", priors.intercept_variance);
    for (const auto& prior : {priors.covariate, priors.cluster, priors.walk, priors.component})
      prior.check("a structural prior");
  }

  [[nodiscard]] const Design& design() const { return design_; }
  /// A row for each of the design's, and a column for each component.
  [[nodiscard]] const RowMatrix& coefficients() const { return coefficients_; }
  /// Of the training documents.
  [[nodiscard]] const Design::Values& values() const { return data_->values; }

  void attach(const Corpus& corpus, Index components) {
    const auto data = std::make_shared<Data>(corpus, design_.values(corpus));
    data->gram = detail::Gram(design_, corpus, data->values);
    detail::require_no_collinearity(design_, data->gram);
    data->effects.emplace_back(Design::Term{.rows = {}}, data->gram, design_.regression_rows());
    for (const Design::Term& term : design_.terms()) {
      if (term.kind > Design::Term::covariate)
        data->effects.emplace_back(term, data->gram, design_.regression_rows());
    }
    data_ = data;
    mean_weights_ =
        data->gram.block({0, 1}, design_.rows()) / static_cast<double>(corpus.all_contexts());
    coefficients_.setZero(design_.rows(), components);
    component_variances_.setOnes(components);
    variances_.resize(std::ssize(design_.terms()));
    for (Index t = 0; t < variances_.size(); ++t) variances_[t] = 30 * prior_of(t).value;
    variances_[0] = priors_.intercept_variance;
  }

  /// Writes each training document's mean.
  void write_means(Rows<float>& means, Index threads) const {
    write_means(data_->values, means, threads);
  }

  /// The same for new documents. A term whose value is not known adds its mean in training.
  void predict(const Corpus& corpus, Rows<float>& means) const {
    write_means(design_.values(corpus), means, 1);
  }

  /// Each row of `eta` has this mean, and contrasts with that `precision`.
  [[gnu::noinline]] void update(const Rows<float>& eta, const RowMatrix& precision, Rng& rng) {
    // In this basis both the prior and the noise are independent between columns.
    const Eigen::ArrayXd scales = component_variances_.sqrt();
    const Spectrum basis =
        spectrum_of((precision.array().colwise() * scales).rowwise() * scales.transpose());
    const RowMatrix into = basis.vectors.array().colwise() / scales;
    detail::Regressions all{&data_->gram, multiply(moments(eta), into),
                            multiply(coefficients_, into), basis.values};
    all.precisions[0] = 0;  // The level, of which a softmax knows nothing.
    redraw(all, rng);
    coefficients_ =
        multiply(all.coefficients, (basis.vectors.array().colwise() * scales).transpose());
    redraw_variances(rng);
  }

  void simulate(Rng& rng) {
    for (double& variance : component_variances_) variance = priors_.component.draw(rng);
    for (Index t = 0; const Design::Term& term : design_.terms()) {
      if (t > 0) variances_[t] = prior_of(t).draw(rng);
      for (Index r = term.rows.begin; r < term.rows.end; ++r) {
        const bool walks = term.kind == Design::Term::walk && r > term.rows.begin;
        for (Index k = 0; k < coefficients_.cols(); ++k) {
          coefficients_(r, k) =
              Normal<>{walks ? coefficients_(r - 1, k) : 0, variances_[t] * component_variances_[k]}
                  .draw(rng);
        }
      }
      ++t;
    }
  }

  [[nodiscard]] double log_density() const {
    double total = 0;
    for (Index t = 0; t < variances_.size(); ++t) {
      for (Index k = 0; const double sum : squares(t))
        total += log_normal_density(rows_of(t), sum, variances_[t] * component_variances_[k++]);
    }
    return total;
  }

  void report(Parameters& parameters) const {
    // Only its product with the components' variances shows in the data.
    for (Index t = 1; t < variances_.size(); ++t)
      parameters.add(concat("variance[", design_.name(design_.terms()[t]), ']'),
                     variances_[t] * component_variances_.mean());
    parameters.add_per_component("intercept", intercepts());
  }

  void state(State& state) {
    const Index rows = coefficients_.rows();
    state("design", design_);
    state("coefficients", coefficients_);
    state("mean_weights", mean_weights_);
    state("variances", variances_);
    state("component_variances", component_variances_);
    require_size("a column of the coefficients", coefficients_.rows(),
                 data_ ? rows : design_.rows());
    require_size("the design", design_.rows(), coefficients_.rows());
    require_size("the design's mean weights", mean_weights_.size(), design_.rows());
  }

 private:
  /// What training fixes, and copies share.
  struct Data {
    Corpus corpus;
    Design::Values values;
    detail::Gram gram = {};
    /// None, and then one for each term after the regression.
    std::vector<detail::RandomEffect> effects = {};
  };

  [[nodiscard]] double rows_of(Index term) const {
    return static_cast<double>(design_.terms()[term].rows.size());
  }

  [[nodiscard]] InverseChiSquared prior_of(Index term) const {
    const Design::Term::Kind kind = design_.terms()[term].kind;
    if (kind == Design::Term::walk)
      return {priors_.walk.strength, priors_.walk.value / rows_of(term)};
    return kind == Design::Term::cluster ? priors_.cluster : priors_.covariate;
  }

  /// Of a term's innovations, for each component.
  [[nodiscard]] Eigen::ArrayXd squares(Index t) const {
    const Design::Term& term = design_.terms()[t];
    const RowMatrix steps =
        detail::innovations_of(term, coefficients_.middleRows(term.rows.begin, term.rows.size()));
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(steps.cols());
    for (Index r = 0; r < steps.rows(); ++r) sums += steps.row(r).array().square().transpose();
    return sums;
  }

  /// The mean over all documents, less its level. Unlike the first row, the data determine it.
  [[nodiscard]] Eigen::ArrayXd intercepts() const {
    const Eigen::ArrayXd means = multiply(mean_weights_, coefficients_).row(0);
    return means - means.mean();
  }

  [[nodiscard]] RowMatrix moments(const Rows<float>& eta) const {
    RowMatrix sums = RowMatrix::Zero(design_.rows(), eta.columns());
    const auto add_own = [&] {
      for (Index d = 0; d < eta.rows(); ++d) {
        for (const Design::Term& term : design_.terms()) {
          const auto [row, weight] = design_.entry(term, data_->values[d]);
          double* sum = &sums(row, 0);
          for (const float value : eta[d]) *sum++ += weight * value;
        }
      }
    };
    std::span<double> all = as_span(sums);
    data_->corpus.reduce(add_own, all);
    return sums;
  }

  void write_means(const Design::Values& values, Rows<float>& means, Index threads) const {
    require_size("a row of the coefficients", coefficients_.cols(), means.columns());
    const Rows<float> table = rows_in(coefficients_);
    parallel_ranges(means.rows(), means.columns(), threads, [&](Range part) {
      for (Index d = part.begin; d < part.end; ++d) {
        std::ranges::fill(means[d], 0);
        const auto add = [&](Design::Entry entry) {
          for (Index v = 0; v < table.vectors(); ++v)
            means.store(
                d, v,
                means.load(d, v) + (static_cast<float>(entry.weight) * table.load(entry.row, v)));
        };
        for (const Design::Term& term : design_.terms()) {
          if (Design::knows(term, values[d])) {
            add(design_.entry(term, values[d]));
            continue;
          }
          for (Index row = term.rows.begin; row < term.rows.end; ++row)
            add({row, mean_weights_(row)});
        }
      }
    });
  }

  void redraw(detail::Regressions& all, Rng& rng) {
    const std::vector<detail::RandomEffect>& effects = data_->effects;
    const Index first = variances_.size() - std::ssize(effects);
    Eigen::ArrayXd precisions(design_.regression_rows());
    for (Index t = 0; t <= first; ++t) {
      const Range rows = design_.terms()[t].rows;
      precisions.segment(rows.begin, rows.size()) = 1 / variances_[t];
    }
    effects.front().shift(all, 1, precisions, rng);
    for (Index i = 1; i < std::ssize(effects); ++i) {
      effects[i].redraw(all, variances_[first + i], prior_of(first + i), rng);
      effects[i].shift(all, variances_[first + i], precisions, rng);
    }
  }

  void redraw_variances(Rng& rng) {
    Eigen::ArrayXd by_component = Eigen::ArrayXd::Zero(component_variances_.size());
    for (Index t = 0; t < variances_.size(); ++t) {
      const Eigen::ArrayXd own = squares(t);
      const auto posterior = prior_of(t).posterior(rows_of(t) * static_cast<double>(own.size()),
                                                   (own / component_variances_).sum());
      if (t > 0) variances_[t] = draw_within_limits(posterior, variances_[t], rng);
      by_component += own / variances_[t];
    }
    for (Index k = 0; double& variance : component_variances_) {
      variance = draw_within_limits(
          priors_.component.posterior(static_cast<double>(design_.rows()), by_component[k++]),
          variance, rng);
    }
  }

  Design design_;
  StructuralPriors priors_;
  std::shared_ptr<const Data> data_;
  RowMatrix coefficients_;
  RowMatrix mean_weights_;    // Of each of their rows, over the training documents.
  Eigen::ArrayXd variances_;  // For each term.
  Eigen::ArrayXd component_variances_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
