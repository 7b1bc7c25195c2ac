// New documents under priors other than LDA's and JTI's.

#include "support/check.hpp"
#include "support/data.hpp"

#include "../../examples/new_models/drifting_threads.hpp"
#include "../../examples/new_models/regression.hpp"

namespace bayestext::test {
namespace {

/// Has only the three required members, and shares that are not its weights.
struct Tilted {
  static constexpr auto capabilities = Has::shares;

  static Index components() { return 2; }
  static void weights(const Context& /*context*/, std::span<float> out) { as_array(out) << 1, 3; }
  static double log_prob(const Context& context) { return context.counts[1] * std::log(3.0); }
  static void shares(const Context& /*context*/, std::span<float> out) { as_array(out) << 4, 1; }
};

/// Learns a tilt, and forgets it whenever it is attached.
struct Forgetful : Tilted {
  static constexpr auto capabilities = Has::attach | Has::update;
  float tilt = 1;

  void attach(const Corpus& /*corpus*/) { tilt = 1; }
  void update(Update& /*update*/) { tilt = 3; }
  void weights(const Context& /*context*/, std::span<float> out) const { as_array(out) << 1, tilt; }
};

}  // namespace

TEST_CASE("a prior's shares are reported, and its weights are sampled") {
  Admixture model(gappy_panel(), Tilted(), DirichletWords(), test_chain());
  const Posterior posterior = fit(model, {.sweeps = 10}).posterior;
  check_near(posterior.shares().row(0), {0.8, 0.2}, 1e-6);
  check_near(Inferrer(model.prior(), posterior).infer({"0", "1"}).shares, {0.8, 0.2}, 1e-6);
}

TEST_CASE("a prior that would score new documents without what it learned is refused") {
  Admixture model(gappy_panel(), Forgetful(), DirichletWords(), test_chain());
  const Posterior posterior = fit(model, {.sweeps = 10}).posterior;
  check_refused([&] { Inferrer(model.prior(), posterior); },
                {"attach changes", "for_new_documents"});
}

TEST_CASE("a regression's new documents get their posterior shares", "[statistical]") {
  examples::Regression mean{{"age"}};
  mean.coefficients = Eigen::MatrixXd{{0.5, 0}, {1, -0.5}};
  const Eigen::ArrayXXd phi{{0.9, 0.3}, {0.1, 0.7}};
  const Inferrer inferrer(NewLogits("topic", mean, Eigen::ArrayXd{{1, 2}}, Corpus()),
                          Vocabulary::numbered(2), phi);
  const Corpus document =
      make_corpus({"1 1 0 1"}).with_columns(Columns().add_numbers("age", {0.6}));

  // The difference of the two logits is N(centre, 3).
  const auto by_quadrature = [](double centre) {
    const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(4001, -20, 20);
    const Eigen::ArrayXd share = 1 / (1 + (-x).exp());
    const Eigen::ArrayXd one = (0.1 * share) + (0.7 * (1 - share));
    const Eigen::ArrayXd density = (-(x - centre).square() / 6).exp() * one.cube() * (1 - one);
    return (share * density).sum() / density.sum();
  };
  Index stream = 0;
  const auto next = [&] {
    return inferrer.infer(document, {.sweeps = 200, .seed = test_seed(++stream)}).front().shares[0];
  };
  check_passes(mean_test(by_quadrature(0.5 + (1.5 * 0.6)), 200, next));
  check_fails(mean_test(by_quadrature(0.5), 200, next));
}

TEST_CASE("without a way to predict means, new documents are spread as the old ones are") {
  struct Alternating : GlobalMean {
    Rows<float> means = Rows<float>(2, 2);
    [[nodiscard]] std::span<const float> mean(Index context) const { return means[context % 2]; }
  } mean;
  mean.means.assign(0, std::array{10 + 3, 10 - 3});
  mean.means.assign(1, std::array{1, -1});
  NewLogits prior("topic", mean, Eigen::ArrayXd::Constant(2, 0.5), make_corpus({"a", "a"}));
  prior.attach(make_corpus({""}));

  // Each logit is N(2, 1 + 0.5) or its negative, and an empty document follows that prior.
  Rng rng(test_seed());
  const std::array<Count, 2> none{};
  std::array<float, 2> weights{};
  check_passes(mean_test(3, 4000, [&] {
    prior.redraw({0, none}, rng);
    prior.weights({0, none}, weights);
    return std::pow(std::log(weights[0] / weights[1]) - 4, 2);
  }));
}

TEST_CASE("a switch over a walk in time scores a new document alone as in a batch") {
  auto model = examples::make_drifting_threads(gappy_panel(), 2, 1, {}, test_chain());
  const Posterior posterior = fit(model, {.sweeps = 20}).posterior;
  const Inferrer inferrer(model.prior(), posterior);
  const std::vector<Inference> batch = inferrer.infer(make_corpus({"0 0", "1 2 3"}));
  CHECK((batch[1].shares == inferrer.infer({"1", "2", "3"}).shares).all());
  CHECK((batch[0].shares != batch[1].shares).any());
}

}  // namespace bayestext::test
