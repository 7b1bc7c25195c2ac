#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/special.hpp>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <cmath>
#include <concepts>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

template <std::floating_point Real = double>
struct MultivariateNormal {
  Eigen::VectorX<Real> mean = {};
  Eigen::MatrixX<Real> covariance = {};

  /// The covariance may be singular.
  template <class Engine>
  Eigen::VectorX<Real> draw(Engine& engine) const {
    const Eigen::LDLT<Eigen::MatrixX<Real>> factors(covariance);
    Eigen::VectorX<Real> noise = factors.vectorD().cwiseMax(0).cwiseSqrt();
    for (Real& value : noise) value *= draw_normal<Real>(engine);
    noise = factors.matrixL() * noise;
    return mean + (factors.transpositionsP().transpose() * noise);
  }
};

/// out = matrix * in + offset + N(0, covariance). An empty offset is zero.
template <std::floating_point Real = double>
struct LinearGaussian {
  Eigen::MatrixX<Real> matrix = {};
  Eigen::MatrixX<Real> covariance = {};
  Eigen::VectorX<Real> offset = {};

  [[nodiscard]] MultivariateNormal<Real> predict(const MultivariateNormal<Real>& in) const {
    MultivariateNormal<Real> out{matrix * in.mean,
                                 (matrix * in.covariance * matrix.transpose()) + covariance};
    if (offset.size() > 0) out.mean += offset;
    return out;
  }

  /// The input, given its prior and the distribution of the output; a known output has covariance
  /// 0. Joseph's form keeps the result positive semi-definite.
  [[nodiscard]] MultivariateNormal<Real> invert(const MultivariateNormal<Real>& in,
                                                const MultivariateNormal<Real>& out) const {
    using Matrix = Eigen::MatrixX<Real>;
    const MultivariateNormal<Real> expected = predict(in);
    const Matrix gain = expected.covariance.ldlt().solve(matrix * in.covariance).transpose();
    const Matrix kept = Matrix::Identity(in.mean.size(), in.mean.size()) - (gain * matrix);
    return {in.mean + (gain * (out.mean - expected.mean)),
            (kept * in.covariance * kept.transpose()) +
                (gain * (covariance + out.covariance) * gain.transpose())};
  }
};

/// A linear Gaussian state-space model. Each list holds one entry for all steps, or one for each.
/// `transitions[t]` leads into step t; offsets carry the effect of known inputs.
template <std::floating_point Real = double>
struct StateSpace {
  MultivariateNormal<Real> first;
  std::vector<LinearGaussian<Real>> transitions;
  std::vector<LinearGaussian<Real>> emissions;
};

/// Forward filtering and backward sampling for a `StateSpace`.
template <std::floating_point Real = double>
class MultivariateFfbs {
 public:
  using State = MultivariateNormal<Real>;
  using Matrix = Eigen::MatrixX<Real>;

  /// Filters `y`, which has a row for each step. Any of its entries may be NaN, for missing.
  MultivariateFfbs(const Matrix& y, StateSpace<Real> model) : model_(std::move(model)) {
    check(y);
    for (Index t = 0; t < y.rows(); ++t) {
      const State predicted = t == 0 ? model_.first : transition(t).predict(filtered_.back());
      filtered_.push_back(observe(predicted, at(model_.emissions, t), y.row(t).transpose()));
    }
  }

  [[nodiscard]] const std::vector<State>& filtered() const { return filtered_; }
  [[nodiscard]] double log_likelihood() const { return log_likelihood_; }

  [[nodiscard]] std::vector<State> smoothed() const {
    std::vector<State> states = filtered_;
    for (Index t = last() - 1; t >= 0; --t) {
      states[t] = transition(t + 1).invert(filtered_[t], states[t + 1]);
    }
    return states;
  }

  /// A joint posterior draw, with a row for each step.
  template <class Engine>
  Matrix sample(Engine& engine) const {
    Matrix path(last() + 1, model_.first.mean.size());
    State next;
    for (Index t = last(); t >= 0; --t) {
      const State state = t == last() ? filtered_[t] : transition(t + 1).invert(filtered_[t], next);
      next = known(state.draw(engine));
      path.row(t) = next.mean;
    }
    return path;
  }

  /// The states 1 to `horizon` steps after the last, under its transition.
  [[nodiscard]] std::vector<State> forecast(Index horizon) const {
    std::vector<State> states(require_between("the forecast horizon", horizon, 0, limits::steps));
    for (Index t = 0; t < horizon; ++t) {
      states[t] = transition(last()).predict(t == 0 ? filtered_.back() : states[t - 1]);
    }
    return states;
  }

 private:
  using Map = LinearGaussian<Real>;

  static const Map& at(const std::vector<Map>& maps, Index t) {
    return maps[maps.size() == 1 ? 0 : t];
  }
  static State known(const Eigen::VectorX<Real>& value) {
    return {value, Matrix::Zero(value.size(), value.size())};
  }
  [[nodiscard]] const Map& transition(Index t) const { return at(model_.transitions, t); }
  [[nodiscard]] Index last() const { return std::ssize(filtered_) - 1; }

  State observe(const State& predicted, const Map& emission, const Eigen::VectorX<Real>& y) {
    std::vector<Index> seen;
    for (Index i = 0; i < y.size(); ++i) {
      if (!std::isnan(y[i])) seen.push_back(i);
    }
    if (seen.empty()) return predicted;
    Map part{emission.matrix(seen, Eigen::seqN(0, predicted.mean.size())),
             emission.covariance(seen, seen)};
    if (emission.offset.size() > 0) part.offset = emission.offset(seen);

    const State expected = part.predict(predicted);
    const Eigen::LDLT<Matrix> factors(expected.covariance);
    const Eigen::VectorX<Real> error = y(seen) - expected.mean;
    log_likelihood_ -= (error.dot(factors.solve(error)) + factors.vectorD().array().log().sum() +
                        (static_cast<double>(seen.size()) * log_two_pi)) /
                       2;
    return part.invert(predicted, known(y(seen)));
  }

  static void check_shape(std::string_view name, const Matrix& matrix, Index rows, Index columns) {
    if (matrix.rows() != rows || matrix.cols() != columns) {
      fail(name, " is ", matrix.rows(), " by ", matrix.cols(), "; expected ", rows, " by ",
           columns);
    }
    if (!matrix.allFinite()) fail(name, " holds NaN or an infinity; expected finite values");
  }

  static void check_covariance(std::string_view name, const Matrix& matrix, Index size) {
    check_shape(name, matrix, size, size);
    const Real rounding = std::sqrt(std::numeric_limits<Real>::epsilon()) * matrix.norm();
    const Matrix padded = matrix + (Matrix::Identity(size, size) * rounding);
    if (!matrix.isApprox(matrix.transpose()) || !padded.ldlt().isPositive()) {
      fail(name, " is no covariance; expected a symmetric positive semi-definite matrix");
    }
  }

  void check(const Matrix& y) const {
    const Index size =
        require_at_least("StateSpace: the state's size", model_.first.mean.size(), 1);
    require_at_least("MultivariateFfbs: the number of steps", y.rows(), 1);
    if (y.array().isInf().any()) {
      fail("MultivariateFfbs: y holds an infinity; expected NaN at most");
    }
    check_shape("StateSpace: first.mean", model_.first.mean, size, 1);
    check_covariance("StateSpace: first.covariance", model_.first.covariance, size);
    const auto check_maps = [&](std::string_view name, const std::vector<Map>& maps, Index rows) {
      if (maps.size() != 1) require_size(name, std::ssize(maps), y.rows());
      for (Index t = 0; t < std::ssize(maps); ++t) {
        const Map& map = maps[t];
        check_shape(concat(name, '[', t, "].matrix"), map.matrix, rows, size);
        check_covariance(concat(name, '[', t, "].covariance"), map.covariance, rows);
        if (map.offset.size() > 0) {
          check_shape(concat(name, '[', t, "].offset"), map.offset, rows, 1);
        }
      }
    };
    check_maps("StateSpace: transitions", model_.transitions, size);
    check_maps("StateSpace: emissions", model_.emissions, y.cols());
  }

  StateSpace<Real> model_;
  std::vector<State> filtered_;
  double log_likelihood_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
