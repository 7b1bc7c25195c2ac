#pragma once

#include <bayestext/math/draws.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/Eigenvalues>

#include <cmath>

namespace bayestext::inline BAYESTEXT_WIDTH {

using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Eigen's own product takes threads by itself, and then rounds differently.
BAYESTEXT_BULK RowMatrix multiply(const RowMatrix& a, const RowMatrix& b) {
  RowMatrix product = RowMatrix::Zero(a.rows(), b.cols());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < a.cols(); ++j) product.row(i) += a(i, j) * b.row(j);
  }
  return product;
}

/// In single precision, padded for vector lanes.
inline Rows<float> rows_in(const RowMatrix& matrix) {
  Rows<float> rows(matrix.rows(), matrix.cols());
  for (Index r = 0; r < rows.rows(); ++r) rows.assign(r, matrix.row(r));
  return rows;
}

/// A symmetric matrix as `vectors * diag(values) * vectors'`, with rising values.
struct Spectrum {
  Eigen::ArrayXd values;
  RowMatrix vectors;
};

BAYESTEXT_BULK Spectrum spectrum_of(const RowMatrix& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  return {solver.eigenvalues(), solver.eigenvectors()};
}

/// Of a positive definite matrix.
BAYESTEXT_BULK double log_determinant_of(const Eigen::MatrixXd& matrix) {
  return 2 * Eigen::LLT<Eigen::MatrixXd>(matrix).matrixLLT().diagonal().array().log().sum();
}

/// A draw from N(precision^-1 shift, precision^-1).
BAYESTEXT_BULK Eigen::VectorXd draw_canonical_normal(const Eigen::MatrixXd& precision,
                                                     const Eigen::VectorXd& shift, Rng& rng) {
  const Eigen::LLT<Eigen::MatrixXd> root(precision);
  Eigen::VectorXd noise(shift.size());
  for (double& value : noise) value = draw_normal(rng);
  return root.solve(shift) + root.matrixU().solve(noise);
}

/// A precision from the Wishart distribution with the mean `degrees * scatter^-1`, by Bartlett's
/// decomposition.
BAYESTEXT_BULK RowMatrix draw_wishart(double degrees, const RowMatrix& scatter, Rng& rng) {
  Eigen::MatrixXd factor = Eigen::MatrixXd::Zero(scatter.rows(), scatter.rows());
  for (Index i = 0; i < factor.rows(); ++i) {
    factor(i, i) =
        std::sqrt(2 * std::exp(draw_log_gamma((degrees - static_cast<double>(i)) / 2, rng)));
    for (Index j = 0; j < i; ++j) factor(i, j) = draw_normal(rng);
  }
  Eigen::LLT<Eigen::MatrixXd>(scatter).matrixU().solveInPlace(factor);
  return multiply(factor, factor.transpose());
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
