#pragma once

#include <bayestext/bayestext.hpp>

#include <cmath>

namespace examples {

using namespace bayestext;

/// A mean for `LogisticNormal` that reverts to zero:
/// x[0] ~ N(0, 1) and x[t] = rho x[t - 1] + N(0, tau2).
class MeanReverting {
 public:
  static constexpr auto capabilities = Has::simulate | Has::state;

  MeanReverting(double rho, double tau2) : rho_(rho), tau2_(tau2) {}

  void attach(const Corpus& corpus, Index components) {
    panel_ = corpus.panel_for("mean reversion");
    means_ = Rows<float>(corpus.contexts(), components);
  }

  [[nodiscard]] std::span<const float> mean(Index context) const { return means_[context]; }
  [[nodiscard]] double log_density() const { return log_density_; }
  void report(Parameters& parameters) const { parameters.add("path_log_density", log_density_); }
  void state(State& state) {
    if (state.checks_sampling()) {
      state.same("rho", rho_);
      state.same("tau2", tau2_);
    }
    state.spread("means", means_);
    state("log_density", log_density_);
  }

  void update(Update& update, const Logits& logits) {
    log_density_ = update.sum(1, [&](const Block& block, Rng& rng, Eigen::ArrayXd& sum) {
      for (Index s = block.series.begin; s < block.series.end; ++s)
        sum[0] += redraw(s, &logits, rng);
    })[0];
  }

  void simulate(Rng& rng) {
    log_density_ = 0;
    for (Index s = 0; s < panel_.series(); ++s) log_density_ += redraw(s, nullptr, rng);
  }

 private:
  /// FFBS over step 0 and the series' contexts. Returns the new path's log density.
  double redraw(Index series, const Logits* logits, Rng& rng) {
    const Range own = panel_.contexts(series);
    FfbsOptions model{
        .first_variance = 1.0, .coefficient = rho_, .step_variance = tau2_, .times = {0}};
    Eigen::ArrayXXd seen = Eigen::ArrayXXd::Constant(1 + own.size(), means_.columns(), NAN);
    for (Index c = own.begin; c < own.end; ++c) {
      model.times.push_back(panel_.step(c));
      if (logits != nullptr) seen.row(1 + c - own.begin) = as_array(logits->eta[c]).cast<double>();
    }
    if (logits != nullptr) model.noise_variance = logits->sigma2.transpose();
    const FfbsLanes<float> ffbs(seen, model);
    const auto path = ffbs.sample(rng);
    for (Index c = own.begin; c < own.end; ++c) means_.assign(c, path.row(1 + c - own.begin));
    return ffbs.log_prior(path).sum();
  }

  double rho_;
  double tau2_;
  double log_density_ = 0;
  Panel panel_;
  Rows<float> means_;
};

}  // namespace examples
