#pragma once

#include <bayestext/math/special.hpp>
#include <bayestext/priors/learned_variance.hpp>
#include <bayestext/priors/moves/move_clock.hpp>
#include <bayestext/priors/moves/noise_scale.hpp>
#include <bayestext/priors/new_logits.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct LogisticNormalOptions {
  Index components = 0;
  /// Fixes the variance of eta about its mean. Left out, each component learns its own.
  std::optional<double> sigma2 = {};
  double sigma2_start = 0.5;
  InverseChiSquared sigma2_prior = {};
  /// Sweeps between two `NoiseScaleMove`s; 0 for none. Default: see `MoveClock`.
  std::optional<Index> moves_every = {};
  std::string kind = "frame";
};

/// theta = softmax(eta) in each context, with eta_k ~ N(mean_k, sigma2_k). All K coordinates are
/// free.
template <MeanProcess Mean, EtaStep Step = PerCellLaplace>
class LogisticNormal {
 public:
  static_assert(detail::has_what_it_declares<Mean>());
  using MeanPolicy = Mean;
  static constexpr DeclaredIn<LogisticNormal> fixed_weights{};

  explicit LogisticNormal(const LogisticNormalOptions& options, Mean mean = Mean(),
                          Step step = Step())
      : kind_(options.kind),
        clock_(options.moves_every),
        sigma2_rule_("sigma2", options.sigma2, options.sigma2_start, options.sigma2_prior),
        mean_(std::move(mean)),
        step_(std::move(step)) {
    logits_.sigma2.setConstant(
        require_components("the number of " + kind_ + "s", options.components),
        sigma2_rule_.start());
  }

  [[nodiscard]] Index components() const { return logits_.sigma2.size(); }
  [[nodiscard]] std::vector<Family> families() const { return {{kind_, {0, components()}}}; }
  [[nodiscard]] const Mean& mean_process() const { return mean_; }
  [[nodiscard]] std::span<const float> eta(Index context) const { return logits_.eta[context]; }
  [[nodiscard]] const Eigen::ArrayXd& sigma2() const { return logits_.sigma2; }
  /// Of the eta step, in the last sweep.
  [[nodiscard]] const Acceptance& acceptance() const { return acceptance_; }

  void attach(const Corpus& corpus) {
    corpus_ = corpus;
    mean_.attach(corpus, components());
    clock_.attach(corpus, components());
    logits_.eta = Rows<float>(corpus.contexts(), components());
    for (Index c = 0; c < corpus.contexts(); ++c) logits_.eta.assign(c, mean_.mean(c));
    squares_.setZero(components());
  }

  void weights(const Context& context, std::span<float> out) const {
    exponentials(eta(context.index), out);
  }

  [[nodiscard]] double log_prob(const Context& context) const {
    return log_softmax_prob(eta(context.index), context.counts);
  }

  [[nodiscard]] NewLogits<Mean> for_new_documents() const {
    return {kind_, mean_, logits_.sigma2, corpus_};
  }

  [[nodiscard]] double log_density() const {
    double total = mean_.log_density();
    for (Index k = 0; k < components(); ++k) {
      total += log_normal_density(contexts(), squares_[k], logits_.sigma2[k]);
    }
    return total;
  }

  void update(Update& update) {
    if (sigma2_rule_.learned() && update.learns() && clock_.is_due(update, 0)) {
      rescale_acceptance_ = rescale_(update, logits_, mean_, sigma2_rule_);
    }
    mean_.update(update, logits_);
    step_contexts(update);
    if (update.learns()) redraw_sigma2(contexts(), squares_, update.rng());
  }

  /// Takes what an `earlier` prior has learned of other contexts. `nearest` has one of those for
  /// each of its own, or none.
  void continue_from(const LogisticNormal& earlier, std::span<const std::optional<Index>> nearest,
                     Rng& rng)
    requires requires(Mean mean, Logits logits) { mean.continue_from(mean, logits, rng); }
  {
    logits_.sigma2 = earlier.logits_.sigma2;
    rescale_ = earlier.rescale_;
    for (Index c = 0; const std::optional<Index> context : nearest) {
      logits_.eta.assign(c++, context ? earlier.eta(*context) : earlier.mean_.alpha()[0]);
    }
    mean_.continue_from(earlier.mean_, logits_, rng);
  }

  void simulate(Rng& rng)
    requires Simulates<Mean>
  {
    mean_.simulate(rng);
    squares_.setZero();
    redraw_sigma2(0, squares_, rng);
    for (Index c = 0; c < logits_.eta.rows(); ++c) {
      for (Index k = 0; k < components(); ++k) {
        const double residual = Normal<>{0, logits_.sigma2[k]}.draw(rng);
        logits_.eta[c][k] = mean_.mean(c)[k] + static_cast<float>(residual);
        squares_[k] += residual * residual;
      }
    }
  }

  void report(Parameters& parameters) const {
    mean_.report(parameters);
    parameters.add_per_component("sigma2", logits_.sigma2);
    parameters.add("accepted_eta", acceptance_.rate(), Role::sampler);
    parameters.add("accepted_sigma2", rescale_acceptance_.rate(), Role::sampler);
  }

  void state(State& state) {
    state("mean", mean_);
    state.spread("eta", logits_.eta);
    sigma2_rule_.same_rule(state, "sigma2");
    for (Index k = 0; k < components(); ++k) {
      state.prior(concat("sigma2/", k), logits_.sigma2[k], sigma2_rule_.learned());
    }
    state("squares", squares_);
    state("rescale", rescale_);
    state("acceptance", acceptance_);
    state("rescale_acceptance", rescale_acceptance_);
  }

 private:
  /// A batch's scratch space then stays in the first-level cache.
  static constexpr Index cells_per_batch = 1024;

  [[nodiscard]] double contexts() const { return static_cast<double>(corpus_.all_contexts()); }

  static void add_squared_residuals(const EtaContext<float>& context, Rows<float>& squares) {
    for (Index v = 0; v < squares.vectors(); ++v) {
      const simd::Floats residual =
          simd::load(context.eta.data(), v) - simd::load(context.target.mean, v);
      squares.store(0, v, squares.load(0, v) + (residual * residual));
    }
  }

  void step_contexts(Update& update) {
    const Index size = components();
    const Rows<float> precision = logits_.precision();
    const auto local = [&](const Block& block, Rng& rng, Eigen::ArrayXd& statistics) {
      Step step = step_;
      Acceptance acceptance;
      Rows<float> squares(1, size);
      std::vector<EtaContext<float>> batch;
      for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
        batch.push_back({logits_.eta[c], {update.context(c).counts, mean_.mean(c), precision[0]}});
        if (std::ssize(batch) * size < cells_per_batch && c + 1 < block.contexts.end) continue;
        acceptance += step(std::span<const EtaContext<float>>(batch), rng);
        for (const EtaContext<float>& context : batch) add_squared_residuals(context, squares);
        batch.clear();
      }
      add_lanes(statistics, 0, squares);
      statistics[size] = acceptance.accepted;
      statistics[size + 1] = acceptance.proposed;
    };
    const Eigen::ArrayXd statistics = update.sum(size + 2, local);
    squares_ = statistics.head(size);
    acceptance_ = {statistics[size], statistics[size + 1]};
  }

  void redraw_sigma2(double count, const Eigen::ArrayXd& squares, Rng& rng) {
    for (Index k = 0; k < components(); ++k) {
      logits_.sigma2[k] = sigma2_rule_.redraw(logits_.sigma2[k], count, squares[k], rng);
    }
  }

  std::string kind_;
  MoveClock clock_;
  LearnedVariance sigma2_rule_;
  Mean mean_;
  Step step_;
  NoiseScaleMove rescale_;
  Logits logits_;
  Corpus corpus_;
  Eigen::ArrayXd squares_;  // Of eta less its mean, for each component.
  Acceptance acceptance_;
  Acceptance rescale_acceptance_;
};

/// In short loops over many contexts, whose turns overlap. One context's steps all wait on each
/// other.
template <MeanProcess Mean, EtaStep Step>
double log_prob_of_contexts(const LogisticNormal<Mean, Step>& prior, const Contexts& contexts,
                            Range own) {
  constexpr Index run = 64;
  std::array<float, run> peaks{};
  std::array<float, run> logs{};
  double sum = 0;
  for (Index first = own.begin; first < own.end; first += run) {
    const Index size = std::min(run, own.end - first);
    for (Index i = 0; i < size; ++i) peaks[i] = largest_of(prior.eta(first + i));
    logs.fill(1);
    for (Index i = 0; i < size; ++i)
      logs[i] = sum_exponentials(prior.eta(first + i), peaks[i], [](auto, auto) {});
    for (Index v = 0; v < run / simd::width; ++v)
      simd::store(logs.data(), v, simd::log(simd::load(logs.data(), v)));
    simd::Floats terms{};
    for (Index i = 0; i < size; ++i) {
      const std::span<const Count> counts = contexts[first + i].counts;
      for (Index v = 0; v < simd::vectors_for(prior.components()); ++v)
        terms += simd::load_as<float>(counts, v) *
                 (simd::load(prior.eta(first + i).data(), v) - peaks[i] - logs[i]);
    }
    sum += simd::sum(terms);
  }
  return sum;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
