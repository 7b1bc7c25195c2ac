#pragma once

#include <bayestext/corpus/corpus.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// A row of features for each document, most of them zero.
class SparseRows {
 public:
  struct Entry {
    std::int32_t column;
    float value;
  };

  void add(std::span<const Entry> row) {
    for (const Entry& entry : row) entries_.push_back(entry);
    starts_.push_back(std::ssize(entries_));
  }

  [[nodiscard]] auto operator[](this auto& self, Index row) {
    return std::span(self.entries_)
        .subspan(self.starts_[row], self.starts_[row + 1] - self.starts_[row]);
  }

  [[nodiscard]] double dot(Index row, const Eigen::ArrayXd& coefficients) const {
    double sum = 0;
    for (const auto [column, value] : (*this)[row]) sum += value * coefficients[column];
    return sum;
  }

 private:
  std::vector<Entry> entries_;
  std::vector<Index> starts_ = {0};
};

/// The posterior mode of a linear or logistic regression with independent normal priors.
class SparseRegression {
 public:
  enum class Response : std::uint8_t { normal, binary };

  /// A row, and its response. That has the variance 1, or else is 0 or 1.
  struct Case {
    Index row;
    double response;
  };

  /// Each of `corpus`'s processes brings its own cases, and all get the same result.
  [[gnu::noinline]] SparseRegression(const Corpus& corpus, const SparseRows& rows,
                                     std::span<const Case> cases, Response response,
                                     const Eigen::ArrayXd& prior_means,
                                     const Eigen::ArrayXd& prior_precisions)
      : coefficients(prior_means) {
    std::vector<double> weights(cases.size(), 1);
    // `start` plus each case's row times `factor(case)`, with its values squared if asked.
    const auto sum_rows = [&](Eigen::ArrayXd start, FunctionRef<double(Index)> factor,
                              bool squared = false) {
      const auto add_own = [&] {
        for (Index i = 0; i < std::ssize(cases); ++i) {
          const double own = factor(i);
          for (const auto [column, value] : rows[cases[i].row])
            start[column] += own * (squared ? value * value : value);
        }
      };
      corpus.reduce(add_own, start);
      return start;
    };
    const auto residual = [&](Index i) {
      double mean = rows.dot(cases[i].row, coefficients);
      if (response == Response::binary) {
        mean = 1 / (1 + std::exp(-mean));
        weights[i] = mean * (1 - mean);
      }
      return cases[i].response - mean;
    };
    const auto log_posterior = [&](const Eigen::ArrayXd& at) {
      double sum = -(prior_precisions * (at - prior_means).square()).sum() / 2;
      const auto add_own = [&] {
        for (const auto [row, seen] : cases)
          sum += log_likelihood(response, seen, rows.dot(row, at));
      };
      corpus.reduce(add_own, sum);
      return sum;
    };
    for (Index newton = 0; newton < 50; ++newton) {
      const Eigen::ArrayXd gradient =
          sum_rows(prior_precisions * (prior_means - coefficients), residual);
      precisions = sum_rows(prior_precisions, [&](Index i) { return weights[i]; }, true);
      if ((gradient.square() / precisions).sum() < 1e-4) break;
      Eigen::ArrayXd step = solve(gradient, [&](const Eigen::ArrayXd& x) {
        return sum_rows(prior_precisions * x,
                        [&](Index i) { return weights[i] * rows.dot(cases[i].row, x); });
      });
      const double before = log_posterior(coefficients);
      for (Index halving = 0; halving < 30 && log_posterior(coefficients + step) < before;
           ++halving)
        step /= 2;
      coefficients += step;
    }
  }

  Eigen::ArrayXd coefficients;
  /// The diagonal of the posterior's precision.
  Eigen::ArrayXd precisions;

 private:
  static double log_likelihood(Response response, double seen, double linear) {
    if (response == Response::normal) return -std::pow(seen - linear, 2) / 2;
    return (seen * linear) - std::max(linear, 0.0) - std::log1p(std::exp(-std::abs(linear)));
  }

  /// Conjugate gradients, to a thirtieth of the first residual.
  [[nodiscard]] Eigen::ArrayXd solve(
      Eigen::ArrayXd residual, FunctionRef<Eigen::ArrayXd(const Eigen::ArrayXd&)> times) const {
    Eigen::ArrayXd x = Eigen::ArrayXd::Zero(residual.size());
    Eigen::ArrayXd direction = residual / precisions;
    double size = (residual * direction).sum();
    const double enough = size / 1000;
    for (Index i = 0; i < 200 && size > enough; ++i) {
      const Eigen::ArrayXd image = times(direction);
      const double step = size / (direction * image).sum();
      x += step * direction;
      residual -= step * image;
      const double before = std::exchange(size, (residual.square() / precisions).sum());
      direction = (residual / precisions) + (size / before * direction);
    }
    return x;
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
