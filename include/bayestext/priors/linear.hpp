#pragma once

// For policies that are linear in a corpus's columns.

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/matrices.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A row for each document: a 1, and then its values in those columns of numbers.
inline Eigen::MatrixXd design_matrix(const Corpus& corpus,
                                     const std::vector<std::string>& columns) {
  Eigen::MatrixXd x = Eigen::MatrixXd::Ones(corpus.contexts(), 1 + std::ssize(columns));
  for (Index j = 1; const std::string& name : columns) {
    for (Index d = 0; const double value : corpus.columns().numbers(name)) {
      if (!std::isfinite(value))
        fail("document ", corpus.id(d), " has ", value, " as its ", name,
             "; expected a finite number");
      x(d++, j) = value;
    }
    ++j;
  }
  return x;
}

/// `x * coefficients`. Unlike in Eigen's product, a row's rounding does not depend on the others.
inline Rows<float> products(const Eigen::MatrixXd& x, const Eigen::MatrixXd& coefficients) {
  Rows<float> rows(x.rows(), coefficients.cols());
  for (Index d = 0; d < x.rows(); ++d) rows.assign(d, x.row(d).lazyProduct(coefficients));
  return rows;
}

/// Draws coefficients with the prior N(0, 1), given X'X and X'y, each over the variance of y.
inline Eigen::VectorXd draw_coefficients(Eigen::MatrixXd gram, const Eigen::VectorXd& moments,
                                         Rng& rng) {
  gram.diagonal().array() += 1;
  return draw_canonical_normal(gram, moments, rng);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
