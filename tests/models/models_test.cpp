#include "support/check.hpp"
#include "support/data.hpp"

namespace bayestext::test {
namespace {

/// The largest total variation between a true component and its nearest fitted one.
double worst_distance(const Eigen::ArrayXXd& truth, const Posterior& posterior) {
  double worst = 0;
  for (Index k = 0; k < truth.cols(); ++k) {
    worst = std::max(
        worst,
        (posterior.phi().cast<double>().colwise() - truth.col(k)).abs().colwise().sum().minCoeff() /
            2);
  }
  return worst;
}

template <class Model>
void check_fits(Model model) {
  const Fit result = fit(model, {.sweeps = 30});
  CHECK(result.trace.table().allFinite());
  CHECK((result.posterior.shares().rowwise().sum() - 1).abs().maxCoeff() < 1e-5);
  CHECK((result.posterior.phi().colwise().sum() - 1).abs().maxCoeff() < 1e-5);
}

}  // namespace

TEST_CASE("the smoothed model recovers planted frames, tau2 and sigma2", "[statistical]") {
  Rng rng(1);
  const EventCorpus blank = blank_events({.dyads = 30, .weeks = 150, .events_per_week = 12}, rng);
  auto truth = plant_smoothed_events(blank.corpus, {.frames = 5, .tau2 = 0.02, .sigma2 = 0.5});
  const Eigen::ArrayXXd phi = truth.simulate(rng);

  auto model = make_smoothed_events(truth.corpus(), {.frames = 5, .tau2_start = 0.2});
  const Fit result = fit(model, {.sweeps = 1500});
  CHECK(worst_distance(phi, result.posterior) < 0.1);
  CHECK_THAT(result.trace.after_warmup("tau2").mean(), WithinRel(0.02, 0.2));
  for (Index k = 0; k < 5; ++k) {
    CHECK_THAT(result.trace.after_warmup(concat("sigma2[", k, ']')).mean(), WithinRel(0.5, 0.2));
  }
  CHECK_THAT(result.trace.after_warmup("b").mean(), WithinRel(0.05 * 300, 0.2));
}

TEST_CASE("LDA recovers planted topics and an asymmetric alpha", "[statistical]") {
  Lda truth(blank_documents(1000, 80, 200), Dirichlet({.components = 3, .alphas = {0.1, 0.3, 0.9}}),
            DirichletWords({.beta_per_word = {0.05}}));
  Rng rng(1);
  const Eigen::ArrayXXd phi = truth.simulate(rng);
  auto model = make_lda(truth.corpus(), {.topics = 3});
  CHECK(worst_distance(phi, fit(model, {.sweeps = 400}).posterior) < 0.05);
  Eigen::ArrayXd alpha = model.prior().pseudo_counts();
  std::ranges::sort(as_span(alpha));
  check_near((alpha / Eigen::ArrayXd{{0.1, 0.3, 0.9}}).eval(), {1, 1, 1}, 0.2);
}

TEST_CASE("an empty document keeps its row and has the prior mean") {
  Lda model(make_corpus({"a b", "", "c"}), Dirichlet({.components = 2, .alphas = {1, 3}}));
  const Posterior posterior = fit(model, {.sweeps = 20}).posterior;
  REQUIRE(posterior.shares().rows() == 3);
  check_near(posterior.shares().row(1), {0.25, 0.75}, 1e-7);
}

TEST_CASE("one component, one word, one step, one token and spare threads all work") {
  for (const Index words : {1, 2}) {
    const Corpus corpus({Vocabulary::numbered(words), {0}, {0, 1}, {}, Panel({0, 1}, {0}, 1)});
    for (const Index k : {1, 3}) {
      const ChainOptions chain{.threads = 3};
      check_fits(make_lda(corpus, {.topics = k}, chain));
      check_fits(make_jti(corpus, {.topics = k, .intentions = 1}, chain));
      check_fits(make_vanilla_events(corpus, {.frames = k}, chain));
      check_fits(make_smoothed_events(corpus, {.frames = k}, chain));
      check_fits(make_appendix_events(corpus, {.frames = k}, chain));
    }
  }
}

TEST_CASE("priors at their limits give finite fits") {
  for (const double a : {limits::smallest_prior, limits::largest_prior}) {
    for (const double b : {limits::smallest_prior, limits::largest_prior}) {
      check_fits(make_lda(gappy_panel(), {20, a, b}, {}, DenseSweep(3)));
      check_fits(make_jti(gappy_panel(), {3, 2, a, b, a, b, b, a}, {}, DenseSweep(3)));
      check_fits(make_smoothed_events(gappy_panel(), {.frames = 3, .sigma2 = a, .tau2 = b}));
    }
  }
}

TEST_CASE("bad settings are refused by name") {
  const Corpus corpus = make_corpus({"a b"});
  check_refused([&] { make_lda(corpus, {}); }, {"number of topics is 0"});
  check_refused([&] { make_jti(corpus, {.topics = 2}); }, {"number of intentions is 0"});
  check_refused([&] { make_vanilla_events(corpus, {.frames = 20000}); },
                {"frames is 20000", "10000"});
  check_refused([] { make_lda(make_corpus({"", " "}), {.topics = 2}); }, {"no tokens"});
  check_refused([] { make_vanilla_events(make_corpus({}), {.frames = 2, .b_total = 1}); },
                {"no tokens"});
  check_refused([&] { make_lda(corpus, {2, NAN}); }, {"alpha per topic is nan"});
  check_refused([&] { make_lda(corpus, {2, 1, -1}); }, {"beta per word is -1"});
  check_refused([&] { make_jti(corpus, {.topics = 2, .intentions = 1, .gamma_b = 0}); },
                {"gamma_b is 0"});
  check_refused([] { make_smoothed_events(gappy_panel(), {.frames = 2, .tau2 = -1}); },
                {"tau2 is -1"});
  check_refused([&] { make_smoothed_events(corpus, {.frames = 2}); }, {"panel"});
  check_refused([&] { make_lda(corpus, {.topics = 2}, {.threads = -1}); }, {"threads is -1"});
}

TEST_CASE("a hyperparameter that is given stays fixed, and the others move") {
  auto model = make_smoothed_events(gappy_panel(), {.frames = 2, .b_total = 8, .tau2 = 0.25});
  const Trace trace = fit(model, {.sweeps = 20}).trace;
  CHECK((trace["b"] == 8).all());
  CHECK((trace["tau2"] == 0.25).all());
  CHECK(trace["sigma2[1]"][18] != trace["sigma2[1]"][19]);
}

}  // namespace bayestext::test
