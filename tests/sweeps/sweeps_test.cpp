#include "support/broken.hpp"
#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/testing/enumeration.hpp>

namespace bayestext::test {
namespace {

const Corpus& five_tokens() {
  static const Corpus corpus = make_corpus({"a b a", "b", "c"});
  return corpus;
}

const JtiOptions uneven_jti{2, 2, 0.4, 1.5, 0.3, 0.9, 2.0, 0.7};

/// A user's prior with no refinement, which takes the sweep's general path.
struct PlainPrior {
  Dirichlet inner{{.components = 3, .alphas = {0.2, 0.5, 1.5}}};

  [[nodiscard]] Index components() const { return inner.components(); }
  void attach(const Corpus& /*corpus*/) {}
  void weights(const Context& context, std::span<float> out) const { inner.weights(context, out); }
  [[nodiscard]] double log_prob(const Context& context) const { return inner.log_prob(context); }
  void update(Update& /*update*/) {}
  void report(Parameters& /*parameters*/) const {}
};

template <class Sampler>
void check_enumeration_on_any_grid() {
  for (const Index blocks : {1, 2, 4}) {
    INFO(blocks << " blocks");
    check_passes(testing::enumeration_test(
        make_lda(five_tokens(), {3, 0.3, 0.2}, test_chain(), Sampler(blocks))));
    check_passes(testing::enumeration_test(
        make_jti(five_tokens(), uneven_jti, test_chain(), Sampler(blocks))));
  }
}

template <class Model>
void check_counts_match_assignments(Model model) {
  run(model, {.sweeps = 3});
  const double swept = model.log_joint();
  model.set_assignments(model.assignments());
  CHECK(model.log_joint() == swept);
}

template <class Make>
void check_same_bits_on_any_threads(const Make& make) {
  const auto fitted = [&](ChainOptions chain) {
    auto model = make(chain);
    const Fit result = fit(model, {.sweeps = 8});
    const auto trace = result.trace.table();
    const MeanTable& shares = result.posterior.shares();
    return std::tuple(model.assignments(), std::vector(trace.data(), trace.data() + trace.size()),
                      std::vector(shares.data(), shares.data() + shares.size()));
  };
  const auto alone = fitted(test_chain(1));
  CHECK((fitted(test_chain(2)) == alone));
  CHECK((fitted(test_chain(5)) == alone));
  CHECK((fitted({.seed = test_seed(2)}) != alone));
  CHECK((fitted({.seed = test_seed(), .chain = 1}) != alone));
}

}  // namespace

TEST_CASE("two tokens of one document share a topic with probability 4/7") {
  auto model = make_lda(make_corpus({"a b"}), {2, 1, 1}, test_chain());
  check_near(testing::enumerate_posterior(model), {2. / 7, 1.5 / 7, 1.5 / 7, 2. / 7}, 1e-12);
  check_passes(mean_test(4. / 7, 20'000, [&] {
    model.sweep();
    return model.assignments()[0] == model.assignments()[1] ? 1 : 0;
  }));
}

TEST_CASE("JTI's log joint is the product of the handout's conditionals") {
  auto model = make_jti(make_corpus({"a b a"}), uneven_jti);
  model.set_assignments(std::vector<Component>{0, 3, 0});
  const double first = 2.0 / 2.7 * 0.4 / 0.8 * 0.3 / 0.6;
  const double second = 0.7 / 3.7 * 1.5 / 3.0 * 0.9 / 1.8;
  const double third = 3.0 / 4.7 * 1.4 / 1.8 * 1.3 / 1.6;
  CHECK_THAT(model.log_joint(), WithinAbs(std::log(first * second * third), 1e-12));
}

TEST_CASE("JTI with matching priors is symmetric LDA") {
  const JtiOptions options{3, 2, 0.4, 0.4, 0.3, 0.3, 3 * 0.4, 2 * 0.4};
  const Eigen::ArrayXd jti = testing::enumerate_posterior(make_jti(five_tokens(), options));
  CHECK(jti.isApprox(testing::enumerate_posterior(make_lda(five_tokens(), {5, 0.4, 0.3})), 1e-10));
}

TEST_CASE("the reference sweep matches exact enumeration", "[statistical]") {
  check_passes(testing::enumeration_test(
      make_lda(five_tokens(), {3, 0.3, 0.2}, test_chain(), ReferenceSweep()), 300'000));
  check_passes(testing::enumeration_test(
      make_jti(five_tokens(), uneven_jti, test_chain(), ReferenceSweep()), 300'000));
}

TEST_CASE("the dense sweep matches exact enumeration on any grid", "[statistical]") {
  check_enumeration_on_any_grid<DenseSweep>();
  const DirichletWords seeded({.beta_per_word = {0.2}, .extra = {{"a", 0, 5}, {"c", 2, 1}}});
  check_passes(testing::enumeration_test(
      Admixture(five_tokens(), PlainPrior(), seeded, test_chain(), DenseSweep(2))));
}

TEST_CASE("the sparse sweep matches exact enumeration on any grid", "[statistical]") {
  check_enumeration_on_any_grid<SparseSweep>();
  // With so small a beta, the rest falls far below its peak.
  check_passes(testing::enumeration_test(
      make_lda(make_corpus({"a b", "c"}), {4, 0.3, 1e-8}, test_chain(), SparseSweep(1))));
}

TEST_CASE("the sparse sweep passes the Geweke test with entries across vectors", "[statistical]") {
  const Corpus corpus = blank_documents(3, 30, 2);
  check_passes(seeded_geweke_test(make_lda(corpus, {40, 0.5}, test_chain(), SparseSweep(2))));
  check_passes(seeded_geweke_test(
      make_jti(corpus, {.topics = 21, .intentions = 11}, test_chain(), SparseSweep(2))));
}

TEST_CASE("enumeration catches overrelaxation round an order that remembers the past",
          "[statistical]") {
  check_fails(testing::enumeration_test(
      make_lda(five_tokens(), {4, 0.3, 0.2}, test_chain(), TurnsFromTheFront())));
}

TEST_CASE("the sparse sweep's lists follow assignments that are set from outside") {
  const Corpus corpus = simulated_documents(60, 50, 40, 5);
  auto swept = make_lda(corpus, {400, 0.1, 0.01}, test_chain());
  auto replaced = swept;
  replaced.set_assignments(std::vector<Component>(corpus.tokens(), 7));
  for (auto* model : {&swept, &replaced}) run(*model, {.sweeps = 3});
  replaced.set_assignments(swept.assignments());
  for (auto* model : {&swept, &replaced}) run(*model, {.sweeps = 3});
  CHECK(swept.assignments() == replaced.assignments());
}

TEST_CASE("the threaded sweep matches exact enumeration", "[statistical][threads]") {
  check_passes(testing::enumeration_test(
      make_lda(five_tokens(), {3, 0.3, 0.2}, test_chain(2), DenseSweep(2)), 50'000));
  check_passes(testing::enumeration_test(
      make_jti(five_tokens(), uneven_jti, test_chain(2), DenseSweep(2)), 50'000));
}

TEST_CASE("the dense sweep matches exact enumeration across vectors", "[statistical]") {
  const Corpus pair = make_corpus({"a b"});
  JtiOptions options = uneven_jti;
  options.topics = 17;
  options.intentions = 18;
  check_passes(testing::enumeration_test(make_jti(pair, options, test_chain(), DenseSweep(2))));
  std::vector<double> alphas(150, 1e-3);
  alphas[0] = alphas[70] = alphas[149] = 1;
  const Lda wide(make_corpus({"a"}), Dirichlet({.components = 150, .alphas = alphas}),
                 DirichletWords({.beta_per_word = {0.5}}), test_chain());
  check_passes(testing::enumeration_test(wide));
}

TEST_CASE("enumeration catches a JTI that never changes its switch", "[statistical]") {
  check_fails(testing::enumeration_test(
      make_jti(five_tokens(), uneven_jti, test_chain(), NeverSwitches()), 20'000));
}

TEST_CASE("enumeration names what a model learns, and does not judge it") {
  const auto refused = [](const auto& model, const char* learned) {
    check_refused([&] { testing::enumeration_test(model, 1000); }, {learned});
  };
  refused(make_lda(five_tokens(), {2, 0.3}, test_chain()), "learns b;");
  refused(make_lda(five_tokens(), {2, {}, 0.2}, test_chain()), "learns alpha[0], alpha[1];");
  refused(make_jti(five_tokens(), {1, 1, 1, 1, 1, 1, 2}, test_chain()), "learns gamma_b;");
  refused(plant_vanilla_events(five_tokens(), {.frames = 2}), "learns latent variables");
}

TEST_CASE("counts match assignments after sweeps, for any number of components") {
  const Corpus corpus = simulated_documents(40, 50, 30, 3);
  for (const Index k : {1, 2, 15, 16, 17, 33, 64, 100, 128, 129, 300}) {
    check_counts_match_assignments(make_lda(corpus, {.topics = k}, test_chain(), DenseSweep(5)));
    check_counts_match_assignments(
        make_jti(corpus, {.topics = k, .intentions = 3}, test_chain(), DenseSweep(3)));
    check_counts_match_assignments(make_lda(corpus, {.topics = k}, test_chain(), SparseSweep(5)));
    check_counts_match_assignments(
        make_jti(corpus, {.topics = k, .intentions = 3}, test_chain(), SparseSweep(3)));
    check_counts_match_assignments(make_vanilla_events(corpus, {.frames = k}, test_chain()));
  }
}

TEST_CASE("the grid cuts between series where it can, and gives threads a share of a long one") {
  const auto runs = [](const std::vector<Index>& series_starts) {
    Corpus::Data data = blank_documents(100, 3, 2).data();
    data.panel.emplace(series_starts, std::vector<Index>(100), 1);
    const Grid grid(Corpus(std::move(data)), 4);
    for (Index block = 0; block < 4; ++block) CHECK(std::abs(grid.slots(block).size() - 75) <= 15);
    return grid.cuts().runs();
  };
  CHECK(runs({0, 22, 52, 74, 100}) == std::vector<Range>{{0, 22}, {22, 52}, {52, 74}, {74, 100}});
  CHECK(runs({0, 10, 78, 100}) == std::vector<Range>{{0, 78}, {78, 100}});
  CHECK(runs({0, 100}) == std::vector<Range>{{0, 100}});
}

TEST_CASE("one word seen more than 2^24 times keeps an exact count", "[statistical]") {
  constexpr Index tokens = (1 << 24) + 3;
  auto model = make_lda(blank_documents(1, tokens, 1), {1, 1, 1});
  model.sweep();
  CHECK(model.words().counts().count(0, 0) == tokens);
  CHECK(model.context(0).counts[0] == tokens);
}

TEST_CASE("one seed gives the same bits on 1, 2 and 5 threads", "[threads]") {
  const Corpus documents = simulated_documents(400, 100, 200, 5);
  const Corpus events = simulated_events({.dyads = 12}, {}).corpus;
  check_same_bits_on_any_threads(
      [&](const ChainOptions& chain) { return make_lda(documents, {.topics = 50}, chain); });
  check_same_bits_on_any_threads(
      [&](const ChainOptions& chain) { return make_lda(documents, {.topics = 400}, chain); });
  check_same_bits_on_any_threads([&](const ChainOptions& chain) {
    return make_jti(documents, {.topics = 7, .intentions = 3}, chain);
  });
  check_same_bits_on_any_threads(
      [&](const ChainOptions& chain) { return make_vanilla_events(events, {.frames = 5}, chain); });
  check_same_bits_on_any_threads([&](const ChainOptions& chain) {
    return make_smoothed_events(events, {.frames = 18}, chain);
  });
}

}  // namespace bayestext::test
