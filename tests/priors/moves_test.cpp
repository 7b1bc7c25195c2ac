// Each move runs alone here, from a draw of the joint distribution, which it must keep. Inside a
// sweep, the conjugate updates would hide most of a move's error.

#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/testing/geweke.hpp>

namespace bayestext::test {
namespace {

constexpr InverseChiSquared move_prior{6, 1.5};
/// `move_prior` divided by the variance, which is what a forgotten Jacobian amounts to.
constexpr InverseChiSquared prior_without_jacobian{8, 1.5 * 6 / 8};

/// The smoothed model's latent state and counts on `gappy_panel`, drawn by plain code.
struct JointDraw {
  static constexpr Index size = 2;

  Corpus corpus = gappy_panel();
  WalkStates states{*corpus.panel(), size, WalkSteps::observed};
  GlobalMean global{{.alpha_variance = 0.3}};
  Logits logits{Rows<float>(corpus.contexts(), size), Eigen::ArrayXd(size)};
  Rows<Count> counts{corpus.contexts(), size};
  double tau2 = 0;

  [[nodiscard]] Walk walk(double factor = 1) {
    return {&states, &global.alpha(), 0.8F, static_cast<float>(factor * tau2)};
  }

  /// Unless `walks`, every state is alpha.
  void redraw(bool walks, double tau2_factor, Rng& rng) {
    global.attach(corpus, size);
    global.simulate(rng);
    tau2 = tau2_factor * move_prior.draw(rng);
    for (double& sigma2 : logits.sigma2) sigma2 = move_prior.draw(rng);
    for (Index k = 0; k < size; ++k) {
      for (Index s = 0; s < states.series(); ++s) {
        double state = global.values()[k];
        for (Index n = states.nodes(s).begin; n < states.nodes(s).end; ++n) {
          if (walks) {
            state =
                Normal<>{state, n == states.nodes(s).begin ? 0.8 : states.node(n).gap * tau2}.draw(
                    rng);
          }
          states.values[n][k] = static_cast<float>(state);
          const Index c = states.node(n).context;
          if (c >= 0) {
            logits.eta[c][k] = static_cast<float>(Normal<>{state, logits.sigma2[k]}.draw(rng));
          }
        }
      }
    }
    counts.fill(0);
    for (Index c = 0; c < corpus.contexts(); ++c) {
      const Eigen::ArrayXf weights = as_array(logits.eta[c]).exp();
      for (Index i = 0; i < 2 * corpus.tokens(c).size(); ++i) {
        ++counts[c][draw_categorical(weights, rng)];
      }
    }
  }

  [[nodiscard]] Parameters statistics(bool walks, bool states_are_current) const {
    Parameters all;
    all.add("tau2", std::log(tau2));
    all.add("sigma2", std::log(logits.sigma2[0]));
    all.add("alpha", global.values()[0]);
    for (Index c = 0; c < corpus.contexts(); ++c) {
      const Index n = states.node_of(c);
      const double state = walks ? states.values[n][0] : global.values()[0];
      const double eta = logits.eta[c][0];
      all.add(concat("eta ", c), eta);
      all.add(concat("fit ", c), (eta - logits.eta[c][1]) * (counts[c][0] - counts[c][1]));
      all.add(concat("eta over tau ", c), eta / std::sqrt(tau2));
      if (!states_are_current) continue;
      all.add(concat("residual ", c), (eta - state) / std::sqrt(logits.sigma2[0]));
      if (walks && n > 0) {
        all.add(concat("move ", c), (state - states.values[n - 1][0]) / std::sqrt(tau2));
      }
    }
    return all;
  }
};

struct InvarianceOptions {
  bool walks = true;
  bool keeps_states = true;
  double tau2_factor = 1;
};

template <class Move>
testing::Verdict invariance_test(const InvarianceOptions& options, const Move& move) {
  constexpr Index replicates = 20'000;
  JointDraw draw;
  const std::vector<Block> blocks = make_blocks(draw.corpus, JointDraw::size);
  const auto measure = [&] {
    return testing::moments_of(draw.statistics(options.walks, options.keeps_states));
  };
  Rng rng(test_seed());
  Eigen::ArrayXXd drifts;
  for (Index i = 0; i < replicates; ++i) {
    draw.redraw(options.walks, options.tau2_factor, rng);
    const Eigen::ArrayXd before = measure();
    Update update({&draw.counts}, blocks, StreamKey(rng()), Phase::sampling, 1, 1);
    for (Index repeat = 0; repeat < 12; ++repeat) move(draw, update);
    drifts.resize(replicates, before.size());
    drifts.row(i) = measure() - before;
  }
  return testing::drift_verdict(draw.statistics(options.walks, options.keeps_states).names(),
                                drifts);
}

LearnedVariance rule_for(const InverseChiSquared& prior) { return {"variance", {}, 1, prior}; }

}  // namespace

TEST_CASE("the path move keeps the joint distribution, unless its tau2 is off", "[statistical]") {
  // A wide walk makes the move cut its series into segments.
  const auto test = [](double factor) {
    return invariance_test({.tau2_factor = 3}, [=](JointDraw& draw, Update& update) {
      PathMove move(update, draw.walk(factor), draw.logits);
      for (const Index series : {0, 1}) move(series, update.rng());
    });
  };
  check_passes(test(1));
  check_fails(test(1.3));
}

TEST_CASE("the level move keeps the joint distribution, unless its tau2 is off", "[statistical]") {
  const auto test = [](double factor) {
    return invariance_test({}, [=](JointDraw& draw, Update& update) {
      for (const Index series : {0, 1}) {
        redraw_level(draw.walk(factor), series, draw.logits, update.rng());
      }
    });
  };
  check_passes(test(1));
  check_fails(test(1.3));
}

TEST_CASE("the scale move keeps the joint distribution, unless it lacks its Jacobian",
          "[statistical]") {
  const auto test = [](const InverseChiSquared& prior) {
    WalkScaleMove move(TunedStep(0.8));
    return invariance_test({}, [&](JointDraw& draw, Update& update) {
      move(draw.tau2, update, draw.walk(), draw.logits, rule_for(prior));
    });
  };
  check_passes(test(move_prior));
  check_fails(test(prior_without_jacobian));
}

TEST_CASE("the collapsed tau2 move keeps the joint distribution, unless it lacks its Jacobian",
          "[statistical]") {
  const auto test = [](const InverseChiSquared& prior) {
    TunedStep step(0.8);
    return invariance_test({.keeps_states = false}, [&](JointDraw& draw, Update& update) {
      move_collapsed_tau2(draw.tau2, update, draw.walk(), EtaObservations(draw.states, draw.logits),
                          rule_for(prior), step);
    });
  };
  check_passes(test(move_prior));
  check_fails(test(prior_without_jacobian));
}

TEST_CASE("the noise move keeps the joint distribution, unless it lacks its Jacobian",
          "[statistical]") {
  const auto test = [](const InverseChiSquared& prior) {
    NoiseScaleMove move(TunedStep(0.8));
    return invariance_test({.walks = false}, [&](JointDraw& draw, Update& update) {
      move(update, draw.logits, draw.global, rule_for(prior));
    });
  };
  check_passes(test(move_prior));
  check_fails(test(prior_without_jacobian));
}

TEST_CASE("a step's size adapts during warm-up only") {
  const Rows<Count> counts(1, 1);
  const auto size_after = [&](Phase phase) {
    Update update({&counts}, {}, StreamKey(test_seed()), phase, 1, 1);
    TunedStep step;
    for (Index i = 0; i < 50; ++i) step.decide(-1e9, update);
    Rng rng(test_seed());
    return std::abs(step.propose(rng));
  };
  Rng rng(test_seed());
  CHECK(size_after(Phase::sampling) == std::abs(TunedStep().propose(rng)));
  CHECK(size_after(Phase::warmup) < size_after(Phase::sampling) / 10);
}

}  // namespace bayestext::test
