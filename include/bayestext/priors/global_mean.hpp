#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/math/special.hpp>
#include <bayestext/priors/mean_process.hpp>

#include <Eigen/Core>

#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct GlobalMeanOptions {
  /// Fixes each component's alpha. Left out, alpha is learned.
  std::vector<double> alpha = {};
  double alpha_variance = 100;
};

/// Every context's eta has the mean alpha, with alpha_k ~ N(0, alpha_variance).
class GlobalMean {
 public:
  explicit GlobalMean(GlobalMeanOptions options = {}) : options_(std::move(options)) {
    require_prior("alpha_variance", options_.alpha_variance);
    for (const double alpha : options_.alpha) require_between("alpha", alpha, -1e4, 1e4);
  }

  void attach(const Corpus& corpus, Index components) {
    contexts_ = corpus.all_contexts();
    alpha_ = Rows<float>(1, components);
    if (learned()) return;
    require_size("the list of alphas", std::ssize(options_.alpha), components);
    alpha_.assign(0, options_.alpha);
  }

  [[nodiscard]] bool learned() const { return options_.alpha.empty(); }
  [[nodiscard]] double variance() const { return options_.alpha_variance; }
  [[nodiscard]] const Rows<float>& alpha() const { return alpha_; }
  [[nodiscard]] std::span<const float> mean(Index /*context*/) const { return alpha_[0]; }
  /// As a walk, it stays put. A static member would not lapse with `mean`.
  [[nodiscard]] double tau2() const { return 0; }  // NOLINT(*-to-static)

  void update(Update& update, const Logits& logits) {
    const Eigen::ArrayXd sums =
        update.sum(alpha_.columns(), [&](const Block& block, Rng&, Eigen::ArrayXd& statistics) {
          for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
            add_lanes(statistics, 0, logits.eta, c);
          }
        });
    redraw(contexts_, sums, logits.sigma2, update.rng());
  }

  /// Redraws alpha given `count` rows from N(alpha, noise_variance), which add up to `sums`.
  void redraw(Index count, const Eigen::ArrayXd& sums, const Eigen::ArrayXd& noise_variance,
              Rng& rng) {
    const Normal<> prior{0, options_.alpha_variance};
    for (Index k = 0; k < alpha_.columns() && learned(); ++k) {
      alpha_[0][k] = static_cast<float>(
          prior.posterior(static_cast<double>(count), sums[k], noise_variance[k]).draw(rng));
    }
  }

  template <class Visit>
  void draw_means(Index /*series*/, std::span<const Index> steps, Rng& /*rng*/,
                  const Visit& visit) const {
    for (Index i = 0; i < std::ssize(steps); ++i) visit(alpha_[0]);
  }

  [[nodiscard]] bool can_shift() const { return learned(); }
  [[nodiscard]] Eigen::ArrayXd log_shift_ratios(const Eigen::ArrayXd& shifts) const {
    return -shifts * (values() + shifts / 2) / options_.alpha_variance;
  }
  void shift(Update& /*update*/, const Eigen::ArrayXd& shifts) {
    as_array(alpha_[0]) += shifts.cast<float>();
  }

  void continue_from(const GlobalMean& earlier, const Logits& /*logits*/, Rng& /*rng*/) {
    alpha_ = earlier.alpha_;
  }

  void simulate(Rng& rng) {
    redraw(0, Eigen::ArrayXd::Zero(alpha_.columns()), Eigen::ArrayXd::Ones(alpha_.columns()), rng);
  }

  [[nodiscard]] double log_density() const {
    if (!learned()) return 0;
    return log_normal_density(static_cast<double>(alpha_.columns()), values().square().sum(),
                              options_.alpha_variance);
  }

  /// Less its mean over the components, which a softmax ignores and so the data do not determine.
  void report(Parameters& parameters) const {
    parameters.add_per_component("alpha", values() - values().mean());
  }

  [[nodiscard]] Eigen::ArrayXd values() const { return as_array(alpha_[0]).cast<double>(); }

  void state(State& state) {
    state.same_rule("alpha", learned(), [&] { state.same("prior/variance", variance()); });
    Rows<float> saved = alpha_;
    state("alpha", saved);
    if (!state.loading()) return;
    for (Index k = 0; k < alpha_.columns() && !learned(); ++k) {
      if (saved[0][k] != alpha_[0][k])
        fail("was saved with alpha[", k, "] = ", saved[0][k], "; expected ", alpha_[0][k]);
    }
    alpha_ = saved;
  }

 private:
  GlobalMeanOptions options_;
  Rows<float> alpha_;
  Index contexts_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
