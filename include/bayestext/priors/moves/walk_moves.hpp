#pragma once

#include <bayestext/priors/moves/move_clock.hpp>
#include <bayestext/priors/moves/walk_level.hpp>
#include <bayestext/priors/moves/walk_path.hpp>
#include <bayestext/priors/moves/walk_scale.hpp>
#include <bayestext/priors/moves/walk_variance.hpp>
#include <bayestext/priors/parameters.hpp>

#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The moves that help a random walk to mix. Each leaves the posterior exactly invariant.
struct WalkMoveOptions {
  /// Sweeps between two runs of a move; 0 for none. Default: see `MoveClock`.
  std::optional<Index> every = {};
  bool path = true;
  bool level = true;
  bool scale = true;
  bool collapsed_tau2 = true;
};

class WalkMoves {
 public:
  explicit WalkMoves(const WalkMoveOptions& options) : options_(options), clock_(options.every) {}

  void attach(const Corpus& corpus, Index components) { clock_.attach(corpus, components); }

  /// The last move integrates the states out, so FFBS must redraw them before anything reads them.
  void operator()(Update& update, Walk walk, double& tau2, const LearnedVariance& rule,
                  Logits& logits) {
    if (clock_.is_due(update, 1)) move_series(update, walk, logits);
    if (!rule.learned() || !update.learns() || !clock_.is_due(update, 2)) return;
    if (options_.scale) scale_ = move_scale_(tau2, update, walk, logits, rule);
    walk.tau2 = static_cast<float>(tau2);
    if (options_.collapsed_tau2) {
      collapsed_ = move_collapsed_tau2(tau2, update, walk, EtaObservations(*walk.states, logits),
                                       rule, collapsed_step_);
    }
  }

  /// Each move's acceptance when it last ran.
  void report(Parameters& parameters) const {
    parameters.add("accepted_path", path_.rate(), Role::sampler);
    parameters.add("accepted_scale", scale_.rate(), Role::sampler);
    parameters.add("accepted_tau2", collapsed_.rate(), Role::sampler);
  }

  void state(State& state) {
    state("move_scale", move_scale_);
    state("collapsed_step", collapsed_step_);
    state("path", path_);
    state("scale", scale_);
    state("collapsed", collapsed_);
  }

 private:
  void move_series(Update& update, const Walk& walk, Logits& logits) {
    const Eigen::ArrayXd counts =
        update.sum(2, [&](const Block& block, Rng& rng, Eigen::ArrayXd& sums) {
          PathMove move_path(update, walk, logits);
          Acceptance acceptance;
          for (Index s = block.series.begin; s < block.series.end; ++s) {
            if (options_.path) acceptance += move_path(s, rng);
            if (options_.level) redraw_level(walk, s, logits, rng);
          }
          sums << acceptance.accepted, acceptance.proposed;
        });
    path_ = {counts[0], counts[1]};
  }

  WalkMoveOptions options_;
  MoveClock clock_;
  WalkScaleMove move_scale_;
  TunedStep collapsed_step_;
  Acceptance path_, scale_, collapsed_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
