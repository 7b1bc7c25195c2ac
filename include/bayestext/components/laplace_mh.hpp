#pragma once

// Independence proposals for a whole eta, from the Laplace approximation at its mode.

#include <bayestext/components/logistic_normal_target.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/softmax.hpp>

#include <Eigen/Core>

#include <array>
#include <cmath>
#include <concepts>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The negative Hessian of the log target, diag(diagonal) - n theta theta'.
struct LogisticNormalCurvature {
  double n = 0;
  Eigen::ArrayXd theta;
  Eigen::ArrayXd diagonal;
  /// 1 - n theta' diag^-1 theta, summed in a form that does not cancel when n is large.
  double slack = 1;

  /// By Sherman and Morrison, the inverse is diag^-1 + rank_one() v v' with v = theta / diagonal.
  [[nodiscard]] double rank_one() const { return n / slack; }
};

/// Finds the mode by Newton's method with a halving line search, in time linear in eta's size.
class NewtonMode {
 public:
  /// Starts at the prior mean. A start at the current eta would make the proposal depend on it.
  template <std::floating_point Real>
  void find(const LogisticNormalTarget<Real>& target) {
    const auto precision = as_array(target.precision).template cast<double>();
    const auto mean = as_array(target.mean).template cast<double>();
    auto& [n, theta, diagonal, slack] = curvature_;
    n = target.total();
    theta.resize(target.size());
    mode_ = mean;
    double density = target.log_density(mode_);
    for (Index iteration = 0;; ++iteration) {
      softmax(as_span(mode_), as_span(theta));
      diagonal = (n * theta) + precision;
      slack = (theta * precision / diagonal).sum();
      gradient_ = as_array(target.counts).template cast<double>() - (n * theta) -
                  (precision * (mode_ - mean));
      step_ = gradient_ / diagonal;
      step_ += theta / diagonal * (curvature_.rank_one() * (theta * step_).sum());
      const bool converged = (gradient_ * step_).sum() < tolerance;
      if (converged || iteration == max_iterations || !climb(target, density)) return;
    }
  }

  [[nodiscard]] const Eigen::ArrayXd& mode() const { return mode_; }
  [[nodiscard]] const LogisticNormalCurvature& curvature() const { return curvature_; }

 private:
  /// The squared distance from the mode, in standard deviations.
  static constexpr double tolerance = 1e-10;
  static constexpr Index max_iterations = 200;
  static constexpr Index max_halvings = 60;

  template <class Target>
  bool climb(const Target& target, double& density) {
    for (Index halving = 0; halving < max_halvings; ++halving, step_ /= 2) {
      trial_ = mode_ + step_;
      const double reached = target.log_density(trial_);
      if (reached > density) {
        density = reached;
        mode_.swap(trial_);
        return true;
      }
    }
    return false;
  }

  Eigen::ArrayXd mode_, gradient_, step_, trial_;
  LogisticNormalCurvature curvature_;
};

/// Keeps only the Hessian's diagonal, as in O'Connor, Stewart and Smith's appendix.
struct DiagonalCovariance {
  static auto precision(const LogisticNormalCurvature& h) {
    return h.diagonal - (h.n * h.theta.square());
  }
  /// Turns standard normal `noise` into a draw.
  template <class Engine>
  static void colour(const LogisticNormalCurvature& h, Eigen::ArrayXd& noise, Engine& /*engine*/) {
    noise /= precision(h).sqrt();
  }
  static double log_determinant(const LogisticNormalCurvature& h) {
    return precision(h).log().sum();
  }
  static double squared_distance(const LogisticNormalCurvature& h, const Eigen::ArrayXd& x) {
    return (precision(h) * x.square()).sum();
  }
};

/// The whole Hessian, still in linear time: one extra normal draw carries the rank-one part.
struct FullCovariance {
  template <class Engine>
  static void colour(const LogisticNormalCurvature& h, Eigen::ArrayXd& noise, Engine& engine) {
    const double shared = std::sqrt(h.rank_one()) * draw_normal(engine);
    noise = (noise / h.diagonal.sqrt()) + (shared * h.theta / h.diagonal);
  }
  static double log_determinant(const LogisticNormalCurvature& h) {
    return h.diagonal.log().sum() + std::log(h.slack);
  }
  static double squared_distance(const LogisticNormalCurvature& h, const Eigen::ArrayXd& x) {
    const double along = (h.theta * x).sum();
    return (h.diagonal * x.square()).sum() - (h.n * along * along);
  }
};

/// Proposes from the Laplace approximation, and now and then from the prior. The approximation's
/// tails are lighter than the target's, so that a chain could stick in them; the prior's are not.
template <class Covariance>
class IndependenceLaplace {
 public:
  template <std::floating_point Real, class Engine>
  Acceptance operator()(std::span<const EtaContext<Real>> batch, Engine& engine) {
    Acceptance acceptance{0, static_cast<double>(batch.size())};
    for (const auto& [eta, target] : batch) {
      acceptance.accepted += move(eta, target, engine) ? 1 : 0;
    }
    return acceptance;
  }

 private:
  static constexpr double prior_share = 0.05;

  template <class Real, class Engine>
  bool move(std::span<Real> eta, const LogisticNormalTarget<Real>& target, Engine& engine) {
    const auto precision = as_array(target.precision).template cast<double>();
    newton_.find(target);
    const LogisticNormalCurvature& h = newton_.curvature();

    proposal_.resize(target.size());
    for (double& value : proposal_) value = draw_normal(engine);
    if (draw_uniform(engine) < prior_share) {
      proposal_ = as_array(target.mean).template cast<double>() + (proposal_ / precision.sqrt());
    } else {
      Covariance::colour(h, proposal_, engine);
      proposal_ += newton_.mode();
    }

    const double laplace_height = std::log(1 - prior_share) + (Covariance::log_determinant(h) / 2);
    const double prior_height = std::log(prior_share) + (precision.log().sum() / 2);
    const auto log_weight = [&](const Eigen::ArrayXd& x) {
      offset_ = x - newton_.mode();
      const std::array parts{laplace_height - (Covariance::squared_distance(h, offset_) / 2),
                             prior_height + target.log_prior(x)};
      return target.log_density(x) - log_sum_exp<double>(parts);
    };
    current_ = as_array(eta).template cast<double>();
    if (!accept(log_weight(proposal_) - log_weight(current_), engine)) return false;
    as_array(eta) = proposal_.cast<Real>();
    return true;
  }

  NewtonMode newton_;
  Eigen::ArrayXd current_, proposal_, offset_;
};

using DiagonalLaplace = IndependenceLaplace<DiagonalCovariance>;
using FullLaplace = IndependenceLaplace<FullCovariance>;

}  // namespace bayestext::inline BAYESTEXT_WIDTH
