#pragma once

#include <bayestext/components/per_cell_laplace.hpp>
#include <bayestext/events/series_draw.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/run/posterior.hpp>
#include <bayestext/run/run.hpp>

#include <Eigen/Core>

#include <array>
#include <concepts>
#include <span>
#include <type_traits>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Refinement of a mean process: it is a random walk whose steps have the variance `tau2()`.
template <class Process>
concept Walks = !detail::lapsed::Tau2<Process> && requires(const Process process) {
  { process.tau2() } -> std::convertible_to<double>;
};

/// An observer of what a forecast starts from: the posterior means of an event model's variances,
/// and the mean and variance of each series' log trend shares at the last step.
class FinalStates {
 public:
  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    static_assert(Walks<std::remove_cvref_t<decltype(model.prior().mean_process())>>,
                  "a backtest forecasts by a random walk, so the mean process needs its own member "
                  "tau2(): the variance of one step's move, or 0 for a mean that stays put");
    if (!progress.is_draw) return;
    const Panel& panel = *model.corpus().panel();
    if (draws_++ == 0) {
      sums_ = squares_ = Eigen::ArrayXXd::Zero(model.components(), model.corpus().all_series());
      sigma2_ = masses_ = Eigen::ArrayXd::Zero(model.components());
    }
    sigma2_ += model.prior().sigma2();
    const auto& words = model.words().counts();
    for (Index k = 0; k < masses_.size(); ++k) masses_[k] += words.total(k) + words.prior_mass(k);
    tau2_ += model.prior().mean_process().tau2();
    Eigen::ArrayXXd logs = Eigen::ArrayXXd::Zero(sums_.rows(), sums_.cols());
    for_each_series(model, [&](Index s) {
      Rng rng(model.observer_key(purpose::final_states).child(s));
      draw_series(model, s, std::array{panel.steps() - 1}, rng,
                  [&](Index, const StepShares& shares) {
                    logs.col(s) = as_array(shares.trend).cast<double>().max(1e-35).log().eval();
                  });
    });
    model.corpus().reduce(logs);
    sums_ += logs;
    squares_ += logs.square();
  }

  [[nodiscard]] double draws() const { return draws_; }
  [[nodiscard]] double tau2() const { return tau2_ / draws_; }
  [[nodiscard]] Eigen::ArrayXd sigma2() const { return sigma2_ / draws_; }
  /// How many tokens, real and prior, stand behind each column of phi.
  [[nodiscard]] Eigen::ArrayXd masses() const { return masses_ / draws_; }
  [[nodiscard]] Eigen::ArrayXd mean(Index series) const { return sums_.col(series) / draws_; }
  [[nodiscard]] Eigen::ArrayXd variance(Index series) const {
    return (squares_.col(series) / draws_ - mean(series).square()).max(0);
  }

  void state(State& state) {
    state("sums", sums_);
    state("squares", squares_);
    state("sigma2", sigma2_);
    state("masses", masses_);
    state("tau2", tau2_);
    state("draws", draws_);
  }

 private:
  Eigen::ArrayXXd sums_;
  Eigen::ArrayXXd squares_;
  Eigen::ArrayXd sigma2_;
  Eigen::ArrayXd masses_;
  double tau2_ = 0;
  double draws_ = 0;
};

/// Follows one series past the end of a fit, step by step, with the variances held fixed.
/// It is an approximation: after each step it keeps only each component's mean and variance.
class ForecastFilter {
 public:
  ForecastFilter(const FinalStates& states, Index series, const ComponentTable& phi)
      : phi_(&phi),
        tau2_(states.tau2()),
        sigma2_(states.sigma2()),
        mean_(states.mean(series)),
        variance_(states.variance(series)) {}

  void advance(Index steps) { variance_ += tau2_ * static_cast<double>(steps); }

  /// The expected shares of the current step, before its events are seen.
  [[nodiscard]] Eigen::ArrayXd shares(Rng& rng) const {
    const Eigen::ArrayXf mean = mean_.cast<float>();
    const Eigen::ArrayXf sd = (variance_ + sigma2_).sqrt().cast<float>();
    Eigen::ArrayXf theta(mean.size());
    Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(mean.size());
    for (Index i = 0; i < 4 * samples; ++i) {
      for (Index v = 0; v < simd::vectors_for(mean.size()); ++v) {
        simd::store(as_span(theta), v,
                    simd::load(as_span(mean), v) + (simd::load(as_span(sd), v) * rng.normals()));
      }
      softmax(as_span(theta), as_span(theta));
      sum += theta.cast<double>();
    }
    return sum / sum.sum();
  }

  /// Samples the step's eta given its words, and passes what it learns on to the walk.
  /// Returns a row for each word, with the probability of each component.
  ComponentTable observe(std::span<const WordId> words, Rng& rng) {
    ComponentTable assigned = ComponentTable::Zero(std::ssize(words), mean_.size());
    const Eigen::ArrayXd spread = variance_ + sigma2_;
    const Eigen::ArrayXf mean = mean_.cast<float>();
    const Eigen::ArrayXf precision = spread.inverse().cast<float>();
    Eigen::ArrayXf eta = mean;
    Eigen::ArrayXf theta(eta.size());
    Eigen::ArrayXd weights(eta.size());
    Eigen::ArrayXi counts(eta.size());
    const std::array<EtaContext<float>, 1> context{
        {{as_span(eta), {as_span(counts), as_span(mean), as_span(precision)}}}};
    Eigen::ArrayXd shift = Eigen::ArrayXd::Zero(eta.size());
    Eigen::ArrayXd squares = shift;
    for (Index i = -samples / 4; i < samples; ++i) {
      exponentials(as_span(eta), as_span(theta));
      counts.setZero();
      for (Index j = 0; j < std::ssize(words); ++j) {
        weights = theta.cast<double>() * phi_->row(words[j]).transpose();
        const Index k = draw_categorical(weights, rng);
        ++counts[k];
        if (i >= 0) assigned(j, k) += 1.0 / samples;
      }
      step_(std::span<const EtaContext<float>>(context), rng);
      if (i < 0) continue;
      shift += (eta - mean).cast<double>() / samples;
      squares += (eta - mean).cast<double>().square() / samples;
    }
    const auto gain = (variance_ / spread).eval();
    mean_ += gain * shift;
    variance_ = (gain * sigma2_) + (gain.square() * (squares - shift.square()).max(0));
    return assigned;
  }

 private:
  static constexpr Index samples = 128;

  const ComponentTable* phi_;
  double tau2_;
  Eigen::ArrayXd sigma2_;
  Eigen::ArrayXd mean_;
  Eigen::ArrayXd variance_;
  PerCellLaplace step_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
