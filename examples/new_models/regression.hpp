#pragma once

#include <bayestext/bayestext.hpp>
#include <bayestext/priors/linear.hpp>

namespace examples {

using namespace bayestext;

/// A mean for `LogisticNormal` that is linear in columns of numbers. Coefficients are N(0, 1).
struct Regression {
  static constexpr auto capabilities = Has::predict | Has::simulate | Has::state;
  std::vector<std::string> columns;
  Eigen::MatrixXd x = {}, coefficients = {};  // A row for each document, and for each covariate.
  Rows<float> means = {};

  void attach(const Corpus& corpus, Index components) {
    x = design_matrix(corpus, columns);
    coefficients.setZero(x.cols(), components);
    means = predict(corpus);
  }
  [[nodiscard]] Rows<float> predict(const Corpus& corpus) const {
    return products(design_matrix(corpus, columns), coefficients);
  }
  [[nodiscard]] std::span<const float> mean(Index document) const { return means[document]; }
  [[nodiscard]] double log_density() const { return -coefficients.squaredNorm() / 2; }
  void report(Parameters& parameters) const {
    parameters.add_table("coefficient", coefficients, Along::items, Along::components);
  }
  void state(State& state) {
    state("coefficients", coefficients);
    if (state.loading()) means = products(x, coefficients);
  }

  void update(Update& update, const Logits& logits) {
    const Index size = x.cols();
    const Index all = size + coefficients.cols();
    const auto add = [&](const Block& block, Rng&, Eigen::ArrayXd& sum) {
      Eigen::RowVectorXd row(all);
      for (Index d = block.contexts.begin; d < block.contexts.end; ++d) {
        row << x.row(d), as_array(logits.eta[d]).cast<double>().matrix().transpose();
        sum += (x.row(d).transpose() * row).reshaped().array();
      }
    };
    const Eigen::MatrixXd sums = update.sum(size * all, add).reshaped(size, all);  // X'X and X'eta.
    for (Index k = 0; k < coefficients.cols(); ++k) {
      const Eigen::MatrixXd scaled = sums / logits.sigma2[k];
      coefficients.col(k) =
          draw_coefficients(scaled.leftCols(size), scaled.col(size + k), update.rng());
    }
    means = products(x, coefficients);
  }
  void simulate(Rng& rng) {
    for (double& coefficient : coefficients.reshaped()) coefficient = draw_normal(rng);
    means = products(x, coefficients);
  }
};

}  // namespace examples
