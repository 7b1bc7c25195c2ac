// Seeds, labels and the logistic switch.

#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/testing/testing.hpp>

namespace bayestext::test {
namespace {

const Corpus& guided_posts() {
  static const Corpus corpus =
      make_corpus({"a b a", "b", "", "c"}).with_labels({"", "no", "", "x"});
  return corpus;
}

JtiOptions with_guidance(JtiOptions options) {
  options.topic_guidance = {
      .seeds = {{"sea", "c"}}, .word_weight = 1, .document_weight = 0.5, .anchor_weight = 0};
  options.intention_guidance = {.names = {"yes", "no"},
                                .seeds = {{"yes", "a"}, {"no", "never"}},
                                .word_weight = 2,
                                .document_weight = 1.5,
                                .label_weight = 4};
  return options;
}

const JtiOptions fixed_guided = with_guidance({2, 2, 0.4, 1.5, 0.3, 0.9});

LogisticGateOptions two_features(std::optional<double> intercept, std::optional<double> position,
                                 std::optional<double> after_a) {
  const auto is_a = [](std::string_view term) { return term == "a"; };
  return {{position_feature(position), term_feature("after_a", is_a, -1, after_a)}, intercept, 1};
}

/// Draws every token as if it were the first of the corpus.
struct ForgetsToken : LogisticGate {
  using LogisticGate::LogisticGate;

  [[nodiscard]] double first_probability(Context context, Index split) const {
    context.token = 0;
    return LogisticGate::first_probability(context, split);
  }
  [[nodiscard]] float second_odds(Index /*token*/) const { return LogisticGate::second_odds(0); }
};

/// Learns as if the first intention were a topic.
struct MiscountsFamily : LogisticGate {
  using LogisticGate::LogisticGate;

  void update(Update& update, Index split) { LogisticGate::update(update, split + 1); }
};

/// Learns alpha as if the guides were not there.
struct IgnoresGuides : Dirichlet {
  using Dirichlet::Dirichlet;

  void update(Update& update) {
    Dirichlet plain({.components = components()});
    plain.rescale(pseudo_counts() / plain.pseudo_counts());
    plain.update(update);
    rescale(plain.pseudo_counts() / pseudo_counts());
  }
};

template <class GatePolicy>
auto gated(const LogisticGateOptions& options) {
  const Dirichlet family({2, 0.7});
  return Admixture(guided_posts(), Switch(GatePolicy(options), family, family),
                   DirichletWords({.beta_per_word = {0.5, 0.5}}), test_chain());
}

}  // namespace

TEST_CASE("seeds, labels and token features enter the log joint as documented") {
  JtiOptions options = fixed_guided;
  options.seed_decay = 1;
  auto model = make_logistic_jti(guided_posts(), options, two_features(0.5, -1, 2));
  model.set_assignments(std::vector<Component>{2, 1, 3, 3, 0});
  const auto intention = [](double logit) { return 1 / (1 + std::exp(-logit)); };
  const double switches = intention(0.5) * intention(std::numbers::ln2 - 2.5) *
                          intention(0.5 - std::log(3)) * intention(0.5) * intention(-0.5);
  // The seed "a" stands first and third, and adds 1.5 (1 + 1/3) to "yes".
  const double components = (3.5 / 5 * 1.5 / 6 * 0.5) * (5.5 / 7) * (0.9 / 1.3);
  const double words = (1.3 / 1.9) * (0.3 / 0.9) * (2.9 / 4.7) * (0.9 / 2.7 * 0.9 / 3.7);
  CHECK_THAT(model.log_joint(), WithinAbs(std::log(switches * components * words), 1e-6));
  CHECK(signed_assignments(model) == std::vector{-1, 1, -2, -2, 0});
  CHECK(switch_indicators(model) == std::vector{false, true, false, false, true});
  CHECK(options.intention_guidance.occurrences(guided_posts()) == std::vector<Index>{2, 0});
  const Posterior posterior(model);
  CHECK(std::vector{posterior.name(0), posterior.name(1), posterior.name(3)} ==
        std::vector<std::string>{"sea", "topic_1", "no"});
}

TEST_CASE("guided models match exact enumeration under either switch", "[statistical]") {
  const LogisticGateOptions gate = two_features(0.5, -1, 2);
  const Index sweeps = 200'000;
  check_passes(testing::enumeration_test(
      make_logistic_jti(guided_posts(), fixed_guided, gate, test_chain(), DenseSweep(2)), sweeps));
  check_passes(testing::enumeration_test(
      make_logistic_jti(guided_posts(), fixed_guided, gate, test_chain(), ReferenceSweep()),
      sweeps));
  check_passes(testing::enumeration_test(
      make_logistic_jti(guided_posts(), fixed_guided, gate, test_chain(), SparseSweep(2)), sweeps));
  JtiOptions beta = fixed_guided;
  beta.gamma_a = beta.gamma_b = 1.2;
  check_passes(testing::enumeration_test(
      make_jti(guided_posts(), beta, test_chain(), DenseSweep(2)), sweeps));
  check_passes(testing::enumeration_test(make_lda(guided_posts(),
                                                  {3, 0.3, 0.2, fixed_guided.intention_guidance},
                                                  test_chain(), DenseSweep(2))));
  check_passes(testing::enumeration_test(make_lda(guided_posts(),
                                                  {3, 0.3, 0.2, fixed_guided.intention_guidance},
                                                  test_chain(), SparseSweep(2))));
  check_fails(testing::enumeration_test(gated<ForgetsToken>(gate)));
}

TEST_CASE("a learned logistic switch and guided alphas pass the Geweke test", "[statistical]") {
  const Corpus posts =
      make_corpus({"a b a c c a b b", "b a a c", "c a"}).with_labels({"", "no", ""});
  check_passes(seeded_geweke_test(make_logistic_jti(
      posts, with_guidance({2, 2}), two_features({}, {}, {}), test_chain(), DenseSweep(2))));
  check_passes(seeded_geweke_test(gated<LogisticGate>(two_features({}, -1, {}))));
  check_fails(seeded_geweke_test(gated<MiscountsFamily>(two_features({}, -1, {}))));

  const auto guides = [](const Corpus& corpus) {
    Rows<float> rows(corpus.contexts(), 3);
    rows[0][1] = rows[1][1] = 4;
    return rows;
  };
  check_passes(seeded_geweke_test(
      Lda(posts, Dirichlet({.components = 3, .guides = guides}), DirichletWords(), test_chain())));
  check_fails(seeded_geweke_test(Admixture(
      posts, IgnoresGuides({.components = 3, .guides = guides}), DirichletWords(), test_chain())));
}

TEST_CASE("the fast sweep agrees with a guided prior's weights at any number of topics") {
  const Corpus posts = simulated_documents(6, 7, 9, 2);
  for (const Index topics : {1, 15, 16, 17, 40}) {
    JtiOptions options{.topics = topics, .intentions = 3};
    options.intention_guidance.seeds = {{"x", "w1"}, {"y", "w2"}, {"y", "w3"}};
    if (topics % 2 == 1) options.topic_guidance.seeds = {{"t", "w4"}};
    const auto prior = make_logistic_jti(posts, options).prior();
    Assignments assignments(posts, 2, prior);
    assignments.context_counts[1][topics] = assignments.context_counts[2][0] = 3;
    detail::FactorTables tables;
    const auto factor = detail::make_factor(prior, assignments, tables, 1);
    Rows<float> rows(2, prior.components());
    for (Index slot = 0; slot < posts.tokens(); ++slot) {
      const Context context = assignments.drawing(slot);
      const auto lanes = factor.lanes(context.index * rows.stride(), slot,
                                      factor.second_scale(context.index, slot), nullptr);
      for (Index v = 0; v < rows.vectors(); ++v) rows.store(0, v, lanes(v));
      normalise(rows[0]);
      shares_of(prior, context, rows[1]);
      REQUIRE(as_array(rows[0]).isApprox(as_array(rows[1]), 1e-5F));
    }
  }
}

TEST_CASE("bad guidance and bad features are refused by name") {
  const Corpus& posts = guided_posts();
  check_refused([&] { make_jti(posts, with_guidance({2, 1})); }, {"2 named intentions", "yes, no"});
  check_refused([&] { make_lda(posts, {.topics = 2, .guidance = {.names = {"a", "a"}}}); },
                {"distinct"});
  check_refused([&] { make_logistic_jti(posts, {.topics = 1, .intentions = 1, .gamma_a = 1}); },
                {"gamma"});
  const auto with = [&](const std::vector<float>& values) {
    make_logistic_jti(posts, {1, 1}, {{{"mine", [&](const Corpus&) { return values; }}}});
  };
  check_refused([&] { with({1, 2}); }, {"mine", "2 entries", "5"});
  check_refused([&] { with({1, 2, NAN, 4, 5}); }, {"mine", "nan"});
}

}  // namespace bayestext::test
