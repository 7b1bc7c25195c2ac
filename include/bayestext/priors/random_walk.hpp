#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/priors/global_mean.hpp>
#include <bayestext/priors/learned_variance.hpp>
#include <bayestext/priors/mean_process.hpp>
#include <bayestext/priors/moves/walk_moves.hpp>
#include <bayestext/priors/walk_states.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct RandomWalkOptions {
  /// Fixes the variance of one time step's move. Left out, it is learned.
  std::optional<double> tau2 = {};
  double tau2_start = 0.01;
  /// The paper's value is 1, which all but rules out a tau2 near 0.01 unless the corpus is huge.
  InverseChiSquared tau2_prior = {.strength = 1, .value = 0.01};
  /// Of beta at the first time step.
  double first_variance = 100;
  GlobalMeanOptions global = {};
  WalkMoveOptions moves = {};
};

/// eta's mean is alpha + beta, where each series' beta takes a Gaussian random walk in time.
/// The state is that sum, so that alpha moves freely along the ridge (alpha + d, beta - d).
template <WalkSteps Kept>
class BasicRandomWalk {
 public:
  explicit BasicRandomWalk(const RandomWalkOptions& options = {})
      : global_(options.global),
        tau2_rule_("tau2", options.tau2, options.tau2_start, options.tau2_prior),
        tau2_(tau2_rule_.start()),
        first_variance_(require_prior("first_variance", options.first_variance)),
        mixer_(options.moves) {}

  void attach(const Corpus& corpus, Index components) {
    global_.attach(corpus, components);
    mixer_.attach(corpus, components);
    states_ = WalkStates(corpus.panel_for("a random walk"), components, Kept);
    corpus_ = corpus;
    for (Index n = 0; n < states_.values.rows(); ++n) states_.values.assign(n, global_.alpha()[0]);
    moves_ = log_gaps_ = 0;
    const auto count_moves = [&] {
      for (Index n = 0; n < states_.values.rows(); ++n) {
        if (states_.node(n).gap == 0) continue;
        moves_ += static_cast<double>(components);
        log_gaps_ += static_cast<double>(components) * std::log(states_.node(n).gap);
      }
    };
    corpus_.reduce(count_moves, moves_, log_gaps_);
    squares_ = 0;
  }

  [[nodiscard]] double tau2() const { return tau2_; }
  [[nodiscard]] double first_variance() const { return first_variance_; }
  [[nodiscard]] const Rows<float>& alpha() const { return global_.alpha(); }
  [[nodiscard]] const GlobalMean& global() const { return global_; }
  [[nodiscard]] const WalkStates& states() const { return states_; }
  [[nodiscard]] std::span<const float> mean(Index context) const {
    return states_.values[states_.node_of(context)];
  }

  void update(Update& update, Logits& logits) {
    mixer_(update, walk(), tau2_, tau2_rule_, logits);
    const EtaObservations observe(states_, logits);
    // Each component's first states, then the squared moves.
    const Eigen::ArrayXd sums =
        update.sum(components() + 1, [&](const Block& block, Rng& rng, Eigen::ArrayXd& own) {
          KalmanPasses<simd::Floats> passes;
          for (Index s = block.series.begin; s < block.series.end; ++s) {
            own[components()] += redraw_series(s, observe, passes, rng);
            add_lanes(own, 0, states_.values, states_.nodes(s).begin);
          }
        });
    squares_ = sums[components()];
    global_.redraw(corpus_.all_series(), sums,
                   Eigen::ArrayXd::Constant(components(), first_variance_), update.rng());
    if (update.learns()) tau2_ = tau2_rule_.redraw(tau2_, moves_, squares_, update.rng());
  }

  /// Calls `visit(mean)` for each of `steps`, which rise, with one joint draw of the series' mean.
  /// Between two states it is a Brownian bridge, and after the last one a free walk.
  template <class Visit>
  void draw_means(Index series, std::span<const Index> steps, Rng& rng, const Visit& visit) const {
    const Range nodes = states_.nodes(series);
    const Rows<float>& values = states_.values;
    Rows<float> mean(1, components());
    Index next = nodes.begin;
    Index reached = 0;
    for (const Index step : steps) {
      for (; next < nodes.end && states_.node(next).step <= step; ++next) {
        std::ranges::copy(values[next], mean[0].begin());
        reached = states_.node(next).step;
      }
      const auto ahead = static_cast<float>(step - reached);
      const float pull =
          next < nodes.end ? ahead / static_cast<float>(states_.node(next).step - reached) : 0;
      const auto spread = static_cast<float>(std::sqrt(tau2_ * ahead * (1 - pull)));
      for (Index v = 0; v < mean.vectors() && ahead > 0; ++v) {
        const simd::Floats way = values.load(std::min(next, nodes.end - 1), v) - mean.load(0, v);
        mean.store(0, v, mean.load(0, v) + (pull * way) + (spread * rng.normals()));
      }
      reached = step;
      visit(std::span<const float>(mean[0]));
    }
  }

  [[nodiscard]] bool can_shift() const { return global_.can_shift(); }
  [[nodiscard]] Eigen::ArrayXd log_shift_ratios(const Eigen::ArrayXd& shifts) const {
    return global_.log_shift_ratios(shifts);
  }
  void shift(Update& update, const Eigen::ArrayXd& shifts) {
    global_.shift(update, shifts);
    const Eigen::ArrayXf row = shifts.cast<float>();
    update.sum(0, [&](const Block& block, Rng&, Eigen::ArrayXd&) {
      const Range nodes = states_.nodes(block.series);
      for (Index n = nodes.begin; n < nodes.end; ++n) {
        for (Index v = 0; v < states_.values.vectors(); ++v) {
          states_.values.store(n, v, states_.values.load(n, v) + simd::load(as_span(row), v));
        }
      }
    });
  }

  /// Takes what an `earlier` walk has learned, and draws its own states given `logits`.
  void continue_from(const BasicRandomWalk& earlier, const Logits& logits, Rng& rng) {
    global_.continue_from(earlier.global_, logits, rng);
    tau2_ = earlier.tau2_;
    mixer_ = earlier.mixer_;
    mixer_.attach(corpus_, components());
    const EtaObservations observe(states_, logits);
    KalmanPasses<simd::Floats> passes;
    for (Index s = 0; s < states_.series(); ++s) redraw_series(s, observe, passes, rng);
  }

  void simulate(Rng& rng) {
    global_.simulate(rng);
    tau2_ = tau2_rule_.redraw(tau2_, 0, 0, rng);
    const auto nothing = [](Index, Index) { return Observation<simd::Floats>{}; };
    KalmanPasses<simd::Floats> passes;
    squares_ = 0;
    for (Index s = 0; s < states_.series(); ++s) squares_ += redraw_series(s, nothing, passes, rng);
  }

  [[nodiscard]] double log_density() const {
    double first_squares = 0;
    const auto add_firsts = [&, alpha = global_.values()] {
      for (Index s = 0; s < states_.series(); ++s)
        first_squares += (first_state(s) - alpha).square().sum();
    };
    corpus_.reduce(add_firsts, first_squares);
    const auto firsts = static_cast<double>(corpus_.all_series() * components());
    return global_.log_density() + log_normal_density(firsts, first_squares, first_variance_) +
           log_normal_density(moves_, squares_, tau2_) - (log_gaps_ / 2);
  }

  void report(Parameters& parameters) const {
    parameters.add("tau2", tau2_);
    global_.report(parameters);
    mixer_.report(parameters);
  }

  void state(State& state) {
    state("global", global_);
    if (state.checks_sampling()) state.same("first_variance", first_variance_);
    tau2_rule_.same_rule(state, "tau2");
    state.prior("tau2", tau2_, tau2_rule_.learned());
    state.spread("values", states_.values);
    state("squares", squares_);
    state("mixer", mixer_);
  }

 private:
  [[nodiscard]] Index components() const { return states_.values.columns(); }
  [[nodiscard]] Eigen::ArrayXd first_state(Index series) const {
    return as_array(states_.values[states_.nodes(series).begin]).template cast<double>();
  }

  [[nodiscard]] Walk walk() {
    return {&states_, &global_.alpha(), static_cast<float>(first_variance_),
            static_cast<float>(tau2_)};
  }

  /// FFBS. Returns the sum of the new path's squared moves, each divided by its gap.
  template <class Observe>
  double redraw_series(Index series, const Observe& observe, KalmanPasses<simd::Floats>& passes,
                       Rng& rng) {
    const Range nodes = states_.nodes(series);
    const auto model = series_model(walk(), series, observe);
    Rows<float>& values = states_.values;
    passes.filter(model);
    passes.sample(model, rng, [&](Index t, Index v, simd::Floats draw) {
      values.store(nodes.begin + t, v, draw);
    });

    simd::Floats squares{};
    for (Index n = nodes.begin + 1; n < nodes.end; ++n) {
      const float gap = states_.node(n).gap;
      simd::Floats row{};
      for (Index v = 0; v < values.vectors(); ++v) {
        const simd::Floats move = values.load(n, v) - values.load(n - 1, v);
        row += simd::keep_within(components(), v, move * move);
      }
      if (gap > 0) squares += row * (1 / gap);
    }
    return simd::sum(squares);
  }

  GlobalMean global_;
  LearnedVariance tau2_rule_;
  double tau2_;
  double first_variance_;
  WalkMoves mixer_;
  WalkStates states_;
  Corpus corpus_;
  double moves_ = 0;
  double log_gaps_ = 0;
  double squares_ = 0;
};

using RandomWalk = BasicRandomWalk<WalkSteps::observed>;
using EveryStepRandomWalk = BasicRandomWalk<WalkSteps::every>;

}  // namespace bayestext::inline BAYESTEXT_WIDTH
