#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/models/jti.hpp>
#include <bayestext/testing/enumeration.hpp>

namespace bayestext::test {
namespace {

/// Topics of very unequal size, each with 20 words of its own. A document has three of them.
struct UnequalTopics {
  static constexpr Index topics = 16;
  static constexpr Index words_each = 20;
  Corpus corpus;

  UnequalTopics() {
    Rng rng(test_seed(7));
    const Eigen::ArrayXd sizes = Eigen::ArrayXd::LinSpaced(topics, 1, topics).inverse();
    Corpus::Data data{.vocabulary = Vocabulary::numbered(topics * words_each)};
    for (Index part = 1; part <= 1500; ++part) {
      const Index first = words_each * draw_categorical(sizes, rng);
      for (Index i = 0; i < 15; ++i)
        data.words.push_back(static_cast<WordId>(first + draw_below(words_each, rng)));
      if (part % 3 == 0) data.starts.push_back(std::ssize(data.words));
    }
    corpus = Corpus(std::move(data));
  }

  static Index found(const Posterior& posterior) {
    Index count = 0;
    for (Index k = 0; k < topics; ++k) {
      const auto own = posterior.phi().middleRows(k * words_each, words_each);
      count += (own.min(1.0F / words_each).colwise().sum() > 0.8F).any() ? 1 : 0;
    }
    return count;
  }
};

/// Odd contexts cannot use component 0.
struct Restricted {
  [[nodiscard]] static Index components() { return 3; }
  static void weights(const Context& context, std::span<float> out) {
    std::ranges::fill(out, 1.0F);
    out[0] = context.index % 2 == 0 ? 1 : 0;
  }
  [[nodiscard]] static double log_prob(const Context& /*context*/) { return 0; }
};

}  // namespace

TEST_CASE("a merge's gain is the change in the collapsed log joint") {
  Rng rng(test_seed());
  for (Index trial = 0; trial < 20; ++trial) {
    const Index size = 2 + draw_below(20, rng);
    const double alpha = 0.01 + draw_uniform(rng);
    // Few words give counts past those that are tabulated.
    Lda model =
        make_lda(simulated_documents(30, 1 + draw_below(400, rng), 2 + draw_below(40, rng), 3),
                 {size, alpha, 0.01 + draw_uniform(rng)}, test_chain());
    for (Index sweep = 0; sweep < trial; ++sweep) model.sweep();
    Rows<Count> contexts(30, size);
    for (Index c = 0; c < 30; ++c) std::ranges::copy(model.context(c).counts, contexts[c].begin());
    DirichletMultinomial words = model.words().counts();
    detail::Merger merger(model.corpus(), contexts, alpha, words, 1 + (trial % 3));
    const std::vector<detail::Merge> merges = merger.candidates();
    CHECK(std::ssize(merges) >= size - 1);
    CHECK(std::ssize(merges) <= 7 * size);
    for (const detail::Merge& merge : merges) {
      std::vector<Component> merged = model.assignments();
      std::ranges::replace(merged, merge.absorbed, static_cast<Component>(merge.kept));
      Lda after = model;
      after.set_assignments(merged);
      CHECK_THAT(merge.gain, WithinAbs(after.log_joint() - model.log_joint(), 1e-3));
    }
    const Index wanted = 1 + draw_below(size, rng);
    const std::vector<Index> home = merger.merge_down_to(wanted, wanted);
    for (Index k = 0; k < wanted; ++k) CHECK(std::ranges::contains(home, k));
    CHECK(std::ranges::max(home) == wanted - 1);
  }
}

TEST_CASE("the search finds small topics that a random start misses", "[statistical]") {
  const UnequalTopics truth;
  const auto found = [&](Start start) {
    auto chains = make_chains(8, test_chain(), [&](const ChainOptions& chain) {
      return make_lda(truth.corpus, {UnequalTopics::topics}, chain);
    });
    std::vector<Index> counts;
    for (const Fit& own : fit_chains(chains, {.sweeps = 400, .start = start}))
      counts.push_back(UnequalTopics::found(own.posterior));
    return std::ranges::count(counts, UnequalTopics::topics);
  };
  // Over 25 corpora, 100 of 100 chains found all after a search, and 1 after a random start.
  CHECK(found(Start::search) >= 6);
  CHECK(found(Start::random) <= 3);
}

TEST_CASE("sweeps that are kept are exact, even if they cut a search short", "[statistical]") {
  Lda model = make_lda(Corpus({.vocabulary = Vocabulary::numbered(12),
                               .words = {0, 1, 0, 1, 2, 2},
                               .starts = {0, 3, 5, 6}}),
                       {3, 0.4, 0.3}, test_chain());
  REQUIRE(model.begin_search(1'000'000) == 1'000'000);
  model.sweep(Phase::warmup);
  REQUIRE(model.is_searching());
  // `enumeration_test` would end the search itself, by setting assignments.
  const Eigen::ArrayXd exact = testing::enumerate_posterior(model);
  const auto test_of = [&](Lda chain, Phase phase) {
    return mean_test(exact.square().sum(), 50'000, [&] {
      chain.sweep(phase);
      return exact[testing::state_number(chain.assignments(), 3)];
    });
  };
  check_passes(test_of(model, Phase::sampling));
  check_fails(test_of(model, Phase::warmup));
}

TEST_CASE("the search gives the same bits on any number of threads") {
  const Corpus corpus = simulated_documents(300, 80, 500, 6);
  // The larger one starts with the sparse sweep.
  const Index topics = GENERATE(5, 110);
  const auto assignments = [&](Index threads) {
    Lda model = make_lda(corpus, {topics}, test_chain(threads));
    CHECK(run(model, {.sweeps = 26, .warmup = 25}).search == 20);
    return model.assignments();
  };
  CHECK((assignments(1) == assignments(3)));
}

TEST_CASE("the search leaves the tokens of named components and of intentions where they are") {
  const Corpus corpus = simulated_documents(60, 40, 50, 4);
  Jti model = make_jti(corpus,
                       {.topics = 5,
                        .intentions = 2,
                        .topic_guidance = {.seeds = {{"seeded", corpus.vocabulary()[0]}}},
                        .relabel = {0}},
                       test_chain());
  REQUIRE(model.begin_search(30) == 30);
  while (!model.is_searching()) model.sweep(Phase::settling);
  const std::vector<Component> before = model.assignments();
  while (model.is_searching()) model.sweep(Phase::warmup);
  CHECK(model.sweeps() == 30);
  const auto kept = [](Component k) { return k >= 1 && k < 5 ? -1 : int{k}; };
  CHECK(std::ranges::equal(before, model.assignments(), {}, kept, kept));
  CHECK((before != model.assignments()));
}

TEST_CASE("the largest component that is found goes to the largest alpha") {
  Admixture model(simulated_documents(60, 40, 50, 3),
                  Dirichlet({.components = 3, .alphas = {0.2, 0.1, 0.9}}), DirichletWords(),
                  test_chain());
  REQUIRE(model.begin_search(20) == 20);
  for (Index sweep = 0; sweep < 20; ++sweep) model.sweep(Phase::warmup);
  const std::vector<Count> totals = model.totals();
  CHECK((totals[2] >= totals[0] && totals[0] >= totals[1]));
}

TEST_CASE("there is no search where it would do harm, or undo what the user has set") {
  const Corpus corpus = simulated_documents(10, 10, 12, 2);
  CHECK(Admixture(corpus, Restricted()).begin_search(100) == 0);
  CHECK(make_lda(corpus, {3}).begin_search(100) == 100);
  CHECK(make_lda(corpus, {4}).begin_search(100) == 0);
  CHECK(make_lda(corpus, {1}).begin_search(100) == 0);
  CHECK(make_lda(corpus, {.topics = 3, .guidance = {.names = {"a", "b"}}}).begin_search(100) == 0);
  Lda model = make_lda(corpus, {3}, test_chain());
  Lda assigned = model;
  assigned.set_assignments(model.assignments());
  CHECK(run(assigned, {}).search == 0);
  CHECK(run(model, {.sweeps = 100, .start = Start::random}).search == 0);
  CHECK(run(model, {}).search == 0);
}

TEST_CASE("a fit that stops during the search shows what it has found, and can go on") {
  const UnequalTopics truth;
  Lda model = make_lda(truth.corpus, {UnequalTopics::topics}, test_chain());
  Lda unbroken = model;
  Fit stopped = fit(model, {.sweeps = 300}, [](const Lda&, const Progress& progress) {
    return progress.sweep == 50 ? Control::stop : Control::proceed;
  });
  CHECK(UnequalTopics::found(stopped.posterior) >= 4);
  continue_fit(model, stopped);
  CHECK((stopped.posterior.phi() == fit(unbroken, {.sweeps = 300}).posterior.phi()).all());
}

TEST_CASE("a seeded topic starts with the words that keep its seeds company") {
  std::vector<std::string> texts(3, "medicare insurance people people");
  texts.resize(12, "army people people war");
  texts.emplace_back("insurance people");
  const Lda model =
      make_lda(make_corpus(texts), {.topics = 3, .guidance = {.seeds = {{"health", "medicare"}}}});
  std::vector<Component> all(model.corpus().tokens(), 0);
  detail::start_from_seeds(model.corpus(), model.words().counts(), 0, std::array{Index{2}}, all);
  CHECK(std::vector(all.begin(), all.begin() + 4) == std::vector<Component>{0, 0, 2, 2});
  CHECK(std::ranges::count(all, 0) == 6);
  // The seed's three tokens would anchor it by more than a tenth of an average topic.
  CHECK_THAT(model.words().counts().extra(0, 0), WithinRel(5 + (50. / 3 / 10)));
}

}  // namespace bayestext::test
