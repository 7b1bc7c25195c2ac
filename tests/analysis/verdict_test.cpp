#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/analysis/verdict.hpp>
#include <bayestext/documents/pooled_scores.hpp>
#include <bayestext/documents/topic_comparison.hpp>

namespace bayestext::test {
namespace {

/// Stationary AR(1) chains of variance 1, each about a level of its own with that `spread`.
Draws chains_in_modes(Index length, Index chains, double coefficient, double spread, Rng& rng) {
  Draws draws(length, chains);
  for (Index c = 0; c < chains; ++c) {
    const double level = spread * draw_normal(rng);
    double x = draw_normal(rng);
    for (double& draw : draws.col(c)) {
      x = (coefficient * x) + (std::sqrt(1 - (coefficient * coefficient)) * draw_normal(rng));
      draw = level + x;
    }
  }
  return draws;
}

Published published(const char* name, double coefficient, double spread) {
  Rng rng(test_seed());
  Published result{name};
  for (Index i = 0; i < 300; ++i)
    result.error.add(chains_in_modes(200, 4, coefficient, spread, rng), 4);
  return result;
}

/// Chains that stay where they are put, on documents of one word each: a, b, c and d. Each string
/// gives the documents' components.
struct Pinned {
  Corpus corpus =
      make_corpus({"a a a a a a a a a", "b b b b b b b b", "c c c c c", "d d d d d d d d d d"});
  std::vector<Dirichlet> priors;
  std::vector<ShareIntervals> intervals;
  PooledFit pooled;

  Pinned(std::initializer_list<const char*> chains, std::vector<std::string> names = {},
         Index sweeps = 600) {
    std::vector<Fit> fits;
    for (const std::string_view chain : chains) {
      Lda model = make_lda(corpus, {3, 1e-7, 1e-7, {.names = names}}, test_chain());
      std::vector<Component> assignments;
      for (Index d = 0; d < 4; ++d)
        assignments.resize(corpus.tokens(d).end, static_cast<Component>(chain[d] - '0'));
      model.set_assignments(assignments);
      Fit& fit = fits.emplace_back(start_fit(model, {sweeps}));
      ShareIntervals& shares = intervals.emplace_back(corpus, Range{0, 3}, std::ssize(chains));
      struct Resting : Lda {
        void sweep(Phase /*phase*/) {}
      } resting{model};
      continue_fit(resting, fit, {}, shares);
      priors.push_back(model.prior());
    }
    pooled = pool(std::move(fits));
  }

  [[nodiscard]] std::string verdict(std::vector<Published> results = {}) const {
    return joined(SeedVerdict(pooled, std::move(results)).sentences(), " ");
  }
};

}  // namespace

TEST_CASE("the stated gap between two seeds is the real one", "[statistical]") {
  const auto [coefficient, spread] =
      GENERATE(std::pair(0.0, 0.0), std::pair(0.9, 0.0), std::pair(0.5, 0.6));
  Rng rng(test_seed());
  const auto test_of = [&](Index averaged, Index claimed) {
    // Over 200 quantities the stated gap is all but constant, and within 5% on average.
    Eigen::ArrayXd errors(60);
    for (double& error : errors) {
      SeedError stated;
      double real = 0;
      for (Index i = 0; i < 200; ++i) {
        const Draws first = chains_in_modes(60, 16, coefficient, spread, rng);
        const Draws second = chains_in_modes(60, averaged, coefficient, spread, rng);
        stated.add(first, claimed);
        real += std::abs(first.leftCols(averaged).mean() - second.mean()) / 200;
      }
      error = (stated.gap() * std::hypot(1, spread) / real) - 1;
    }
    testing::Verdict verdict;
    verdict.add_mean_zero("the gap", errors, 0.01);
    return verdict;
  };
  check_passes(test_of(8, 8));
  check_passes(test_of(1, 1));
  check_fails(test_of(1, 8));
}

TEST_CASE("a drift that all chains share counts as an error") {
  const Draws rising = Eigen::ArrayXd::LinSpaced(100, 0, 1).replicate(1, 4);
  SeedError error;
  error.add(rising, 4);
  CHECK(error.gap() > 0.9);
  CHECK(error.gap_within_chains() == error.gap());
}

TEST_CASE("components come from the best chain, with the share of others that found them") {
  // The best put the smallest document, c, with the next smallest.
  const Pinned fit({"0012", "1200", "2110", "1021"});
  CHECK(fit.pooled.best_chain() == 2);
  check_near(fit.pooled.stability, {2.0 / 3, 2.0 / 3, 1.0 / 3}, 1e-9);
  CHECK(fit.pooled.finders[2] == std::vector<Index>{2, 1});
  CHECK(std::isnan(Pinned({"0012"}).pooled.stability[0]));
}

TEST_CASE("an interval spans the chains that found its component") {
  // The second chain's "b" is the first's "b c".
  Pinned fit({"0112", "0122"});
  REQUIRE(fit.pooled.modes.size() == 2);
  const auto [lower, upper] = pooled(fit.intervals, fit.pooled).interval(2, 1);
  CHECK((lower < 0.01 && upper > 0.99));

  // Here no chain but the best has found "d".
  Pinned apart({"0112", "0120"});
  CHECK(pooled(apart.intervals, apart.pooled).interval(3, 2).first > 0.99);
}

TEST_CASE("a named component's shares are those of all chains") {
  const Pinned fit({"0112", "0102"}, {"yes"});
  REQUIRE(fit.pooled.modes.size() == 2);
  check_near(fit.pooled.posterior().shares().row(2).eval(), {0.5, 0.5, 0}, 1e-4);
  check_near(fit.pooled.posterior().overall_shares(),
             {11.5 / 32, 13 * 20.5 / 23 / 32, 10 * 20.5 / 23 / 32}, 1e-5);
  CHECK(!published_named_shares(fit.intervals, fit.pooled).reproducible());
}

TEST_CASE("held-out scores average the modes' probabilities, by their chains") {
  const Pinned fit({"0112", "1220", "0012"});
  const Corpus heldout = make_corpus({"b b"});
  const DocumentScores scores = pooled_scores(
      fit.priors, fit.pooled, [&](const auto& one) { return one.completion_by_document(heldout); });
  CHECK_THAT(scores.total().per_token(),
             WithinAbs(std::log(((2 * 8.0 / 13) + (8.0 / 17)) / 3), 1e-4));
}

TEST_CASE("the verdict advises only what can help") {
  const Pinned agreed({"0112", "1220", "2001", "0112"});
  const Published steady = published("the steady", 0, 0);
  CHECK(SeedVerdict(agreed.pooled, {steady}).is_good());
  check_mentions(agreed.verdict({steady}), {"Rely on all the topics", "Rely on the steady"});
  CHECK(!agreed.verdict({steady}).contains("sweeps"));
  check_mentions(agreed.verdict({published("the slow", 0.96, 0)}),
                 {"Quote the slow", "To steady the slow, extend the run"});

  const Pinned split({"0112", "0102", "0112", "0102"});
  const std::string modes = split.verdict({published("the split", 0, 0.7)});
  check_mentions(modes, {"more sweeps would change little", "To steady the split, run"});
  CHECK(!modes.contains("extend"));

  check_mentions(Pinned({"0112", "0120"}).verdict(),
                 {"Rely on 1 of the 3 topics", "may not find the rest: topic_0 and topic_2."});
  check_mentions(Pinned({"0112", "0120"}, {}, 100).verdict(), {"This run was short"});
  check_mentions(Pinned({"0112", "0120"}, {}, 4).verdict(), {"too few draws"});
  Published capped = published("the capped", 0.96, 0);
  capped.most_draws = 16;
  CHECK(!agreed.verdict({capped}).contains("sweeps"));
  const Pinned alone({"0112"});
  CHECK(!SeedVerdict(alone.pooled).is_good());
  CHECK(alone.verdict({steady}).starts_with("One chain cannot show"));
  CHECK(!alone.verdict({steady}).contains("Rely"));
}

TEST_CASE("the fewest topics win that predict about as well as the best") {
  const auto trial = [](Index topics, std::vector<double> logs) {
    return TopicTrial{
        .topics = topics, .log_likelihoods = std::move(logs), .tokens = {10, 10, 0, 10}};
  };
  const TopicComparison all = compare_topics(
      {trial(5, {-60, -61, 0, -62}), trial(10, {-50, -54, 0, -52}), trial(20, {-51, -50, 0, -52})});
  CHECK((all.best == 2 && all.chosen == 1 && all.tokens == 30));
  CHECK_THAT(all.rows[1].difference, WithinAbs(-0.1, 1e-12));
  CHECK_THAT(all.rows[1].standard_error, WithinAbs(std::sqrt(7.0 / 3) / 10, 1e-12));
}

}  // namespace bayestext::test
