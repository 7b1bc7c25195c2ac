#include "support/broken.hpp"
#include "support/check.hpp"
#include "support/data.hpp"

namespace bayestext::test {
namespace {

// Priors tight enough that a few tokens matter.
const LogisticNormalOptions tight_noise{.components = 3, .sigma2_prior = {5, 0.7}};
const GlobalMeanOptions tight_alpha{.alpha_variance = 1};
const RandomWalkOptions tight_walk{
    .tau2_prior = {5, 0.3}, .first_variance = 0.8, .global = tight_alpha};

template <class Step, class Mean, class Sampler = DenseSweep>
testing::Verdict geweke_for(const Mean& mean, Index moves_every = 1,
                            const Sampler& sampler = DenseSweep(2)) {
  LogisticNormalOptions noise = tight_noise;
  noise.moves_every = moves_every;
  const Admixture model(gappy_panel(), LogisticNormal(noise, mean, Step()), DirichletWords(),
                        test_chain(), sampler);
  return seeded_geweke_test(model, {}, [](const auto& state, Parameters& statistics) {
    const auto& prior = state.prior();
    for (Index c = 0; c < state.corpus().contexts(); ++c) {
      const Eigen::ArrayXd centre = as_array(prior.mean_process().mean(c)).template cast<double>();
      const Eigen::ArrayXd eta = as_array(prior.eta(c)).template cast<double>();
      const Eigen::ArrayXd earlier =
          as_array(prior.mean_process().mean(std::max<Index>(c - 1, 0))).template cast<double>();
      statistics.add_per_component(concat("mean ", c), centre);
      statistics.add_per_component(concat("residual ", c), (eta - centre) / prior.sigma2().sqrt());
      statistics.add_per_component(concat("move ", c), centre - earlier);
    }
  });
}

double log_normal(double x, double variance) { return log_normal_density(1, x * x, variance); }

}  // namespace

TEMPLATE_TEST_CASE("both event models pass the Geweke test, gaps included", "[statistical]",
                   PerCellLaplace, FullLaplace, DiagonalLaplace) {
  check_passes(geweke_for<TestType>(GlobalMean(tight_alpha)));
  check_passes(geweke_for<TestType>(RandomWalk(tight_walk)));
}

TEST_CASE("the Geweke test catches the softmax bug", "[statistical]") {
  check_fails(geweke_for<IgnoresLastCount<PerCellLaplace>>(GlobalMean(tight_alpha)));
  check_fails(geweke_for<IgnoresLastCount<PerCellLaplace>>(RandomWalk(tight_walk)));
}

TEST_CASE("the appendix's samplers pass the Geweke test", "[statistical]") {
  RandomWalkOptions plain = tight_walk;
  plain.moves.every = 0;
  check_passes(geweke_for<DiagonalLaplace>(EveryStepRandomWalk(plain), 0, ReferenceSweep()));
  check_passes(geweke_for<PerCellLaplace>(EveryStepRandomWalk(tight_walk)));
}

TEST_CASE("the moves bring tau2 down from a bad start within a few hundred sweeps",
          "[statistical]") {
  const Corpus corpus =
      simulated_events({.dyads = 40, .weeks = 400, .events_per_week = 2}, {.tau2 = 0.01}).corpus;
  const auto reached = [&](std::optional<Index> moves_every) {
    auto model = make_smoothed_events(
        corpus, {.frames = 5, .moves_every = moves_every, .tau2_start = 1}, test_chain());
    // Without a search, which lowers tau2 by itself.
    const RunOptions options{.sweeps = 350, .warmup = 300, .start = Start::random};
    return fit(model, options).trace.after_warmup("tau2").mean();
  };
  CHECK_THAT(reached({}), WithinRel(0.01, 0.25));
  CHECK(reached(0) > 0.016);
}

TEST_CASE("a simulated walk spreads by tau2 for each step of a gap", "[statistical]") {
  RandomWalk walk({.tau2 = 0.3, .first_variance = 0.8, .global = tight_alpha});
  walk.attach(gappy_panel(), 1);
  Rng rng(test_seed());
  const auto mean_square = [&](double expected, auto value) {
    check_passes(mean_test(expected, 50'000, [&] {
      walk.simulate(rng);
      return value() * value();
    }));
  };
  mean_square(4 * 0.3, [&] { return walk.mean(2)[0] - walk.mean(1)[0]; });
  mean_square(1 + 0.8 + (2 * 0.3), [&] { return walk.mean(3)[0]; });
  CHECK(walk.mean(4)[0] == walk.mean(5)[0]);
}

TEST_CASE("the smoothed model's log joint is the sum of its terms") {
  const Corpus corpus = gappy_panel();
  auto model = make_smoothed_events(corpus, {.frames = 3}, test_chain());
  run(model, {.sweeps = 7});
  const auto& prior = model.prior();
  const RandomWalk& walk = prior.mean_process();
  double sum = model.words().counts().log_marginal();
  for (Index k = 0; k < 3; ++k) {
    const double alpha = walk.global().values()[k];
    const auto move = [&](double to, double from, double gap) {
      return log_normal(to - from, gap * walk.tau2());
    };
    const auto at = [&](Index c) { return walk.mean(c)[k]; };
    const double late_start = walk.states().values[walk.states().nodes(1).begin][k];
    sum += log_normal(alpha, 100) + log_normal(at(0) - alpha, 100) + move(at(1), at(0), 1) +
           move(at(2), at(1), 4) + log_normal(late_start - alpha, 100) +
           move(at(3), late_start, 2) + move(at(4), at(3), 2);
    for (Index c = 0; c < corpus.contexts(); ++c) {
      sum += log_normal(prior.eta(c)[k] - at(c), prior.sigma2()[k]) +
             (model.context(c).counts[k] *
              static_cast<double>(prior.eta(c)[k] - log_sum_exp(prior.eta(c))));
    }
  }
  CHECK_THAT(model.log_joint(), WithinAbs(sum, 1e-3));
}

TEST_CASE("a switch over a walk and a Dirichlet passes the Geweke test", "[statistical]") {
  const Switch prior(BetaGate(), LogisticNormal(tight_noise, RandomWalk(tight_walk)),
                     Dirichlet({.components = 2}));
  check_passes(seeded_geweke_test(
      Admixture(gappy_panel(), prior, DirichletWords(), test_chain(), DenseSweep(2))));
}

}  // namespace bayestext::test
