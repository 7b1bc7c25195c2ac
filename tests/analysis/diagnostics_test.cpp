#include "support/check.hpp"
#include "support/data.hpp"
#include "support/own_priors.hpp"

#include <bayestext/analysis/convergence.hpp>

#include <numeric>

#include <ranges>

namespace bayestext::test {
namespace {

/// AR(1) chains whose spread and level differ, from the minimal standard generator.
Draws autoregression(Index length, Index chains, double coefficient, bool rounded = false) {
  Draws draws(length, chains);
  std::int64_t state = 12345;
  for (Index c = 0; c < chains; ++c) {
    double x = 0;
    for (double& draw : draws.col(c)) {
      state = state * 48271 % 2147483647;
      x = (coefficient * x) + (((static_cast<double>(state) / 2147483647) - 0.5) *
                               (1 + (0.3 * static_cast<double>(c))));
      draw = rounded ? std::floor(3 * x) : x + (0.05 * static_cast<double>(c));
    }
  }
  return draws;
}

/// A chain that stays at `assignments`, on one document with one `a` and nine `b`s.
template <class Prior = Dirichlet>
Fit frozen_fit(const std::vector<Component>& assignments, const std::vector<double>& alphas) {
  Admixture model(make_corpus({"a b b b b b b b b b"}), Prior({.components = 2, .alphas = alphas}),
                  DirichletWords({.beta_per_word = {1e-6}}));
  model.set_assignments(assignments);
  Fit result{Posterior(model)};
  result.posterior.add(model);
  result.trace(model, Progress());
  return result;
}

/// Two scalars with brackets in their names, and one for each of `size` components.
struct Bracketed : Dirichlet {
  Index size = 2;

  void report(Parameters& parameters) const {
    parameters.add("coef[age]", pseudo_counts().sum());
    parameters.add("coef[0]", pseudo_counts().prod());
    parameters.add_per_component("own", pseudo_counts().head(size));
  }
};

std::string verdict_of(const Convergence& convergence) {
  return std::accumulate(convergence.verdict.begin(), convergence.verdict.end(), std::string());
}

}  // namespace

TEST_CASE("R-hat, ESS and Monte Carlo error equal those of ArviZ 0.23.4") {
  const auto check = [](const Draws& draws, const std::vector<double>& expected) {
    const Diagnostics d = diagnose(draws);
    check_near(std::vector{d.bulk_ess, d.tail_ess, d.mcse, draws.cols() > 1 ? d.rhat : 0}, expected,
               1e-6);
  };
  check(autoregression(100, 4, 0.5), {168.6392135639, 162.3734513622, 0.0365235002, 1.0401497534});
  check(autoregression(101, 3, -0.6), {743.1363764159, 176.4238805295, 0.0190617409, 1.0596238146});
  check(autoregression(3000, 2, 0.998), {8.3513202744, 26.0404725852, 1.1064869319, 1.2249827940});
  check(autoregression(9, 2, 0.9), {19.2659197225, 19.2659197225, 0.1890882893, 1.9542905194});
  // ArviZ gives no R-hat for one chain.
  check(autoregression(200, 1, 0.8, true), {35.1959365452, 54.2673357059, 0.2299159836, 0});
  CHECK(std::isnan(diagnose(Draws::Ones(50, 2)).rhat));
  CHECK(std::isnan(diagnose(autoregression(1, 1, 0)).bulk_ess));
}

TEST_CASE("the cheapest assignment is the best of all permutations") {
  Rng rng(test_seed());
  for (Index trial = 0; trial < 300; ++trial) {
    const Index size = 1 + (trial % 6);
    const Eigen::ArrayXXd cost =
        Eigen::ArrayXXd::NullaryExpr(size, size, [&] { return std::round(3 * draw_normal(rng)); });
    const auto total = [&](const std::vector<Index>& columns) {
      double sum = 0;
      for (Index row = 0; row < size; ++row) sum += cost(row, columns[row]);
      return sum;
    };
    std::vector<Index> columns = cheapest_assignment(cost);
    const double found = total(columns);
    std::ranges::sort(columns);
    REQUIRE(std::ranges::adjacent_find(columns) == columns.end());
    for (bool more = true; more; more = std::ranges::next_permutation(columns).found) {
      REQUIRE(found <= total(columns));
    }
  }
}

TEST_CASE("chains with swapped labels are aligned before pooling") {
  const PooledFit pooled = pool({frozen_fit({0, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {1e-6, 2e-6}),
                                 frozen_fit({1, 0, 0, 0, 0, 0, 0, 0, 0, 0}, {2e-6, 1e-6})});
  REQUIRE(pooled.modes.size() == 1);
  check_near(pooled.posterior().shares(), {0.1, 0.9}, 1e-5);
  check_near(pooled.posterior().overall_shares(), {0.1, 0.9}, 1e-9);
  CHECK(pooled.posterior().draws() == 2);
  CHECK(pooled.orders[1] == std::vector<Index>{1, 0});
  CHECK(pooled.traces[1]["alpha[0]"][0] == 1e-6);
}

TEST_CASE("only the entries for each component follow them, whatever the names") {
  const PooledFit pooled = pool({frozen_fit<OddNames>({0, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {1, 2}),
                                 frozen_fit<OddNames>({1, 0, 0, 0, 0, 0, 0, 0, 0, 0}, {2, 1})});
  REQUIRE(pooled.orders[1] == std::vector<Index>{1, 0});
  check_near(pooled.traces[1].table().row(0).tail(8), {11, 12, 13, 14, 1, 2, 1, 2}, 0);

  const auto fitted = [](Index size) {
    Admixture model(gappy_panel(), Bracketed{Dirichlet({2}), size}, DirichletWords(), test_chain());
    return fit(model, {.sweeps = 20});
  };
  const Convergence convergence = assess_convergence(pool({fitted(2)}));
  std::vector<bool> follows(convergence.parameters.size());
  for (std::size_t i = 0; i < follows.size(); ++i)
    follows[i] = convergence.parameters[i].follows_components;
  CHECK(follows == std::vector{false, false, false, false, true, true});
  CHECK(convergence.parameters[2].parameter == "coef[age]");
  CHECK(convergence.parameters[5].parameter == "own");
  check_refused([&] { fitted(1).trace.relabel({1, 0}); }, {"own[0]", "a value for each"});
}

TEST_CASE("a table follows the components along the axes that count them") {
  struct Tabled : Dirichlet {
    void report(Parameters& parameters) const {
      const Eigen::ArrayXXd table{{1, 2}, {3, 4}};
      parameters.add_table("rows", table, Along::components, Along::items);
      parameters.add_table("both", table, Along::components, Along::components);
      parameters.add("moves", pseudo_counts()[0], Role::sampler);
      parameters.add("accepted_bids", pseudo_counts()[0]);
    }
  };
  Admixture model(gappy_panel(), Tabled{Dirichlet({2})}, DirichletWords({{0.5}}), test_chain());
  Fit fitted = fit(model, {.sweeps = 20});
  fitted.trace.relabel({1, 0});
  check_near(fitted.trace.table().row(0).segment(2, 8), {3, 4, 1, 2, 4, 3, 2, 1}, 0);
  CHECK(fitted.trace["both[0,1]"][0] == 3);
  CHECK(assess_convergence(pool({fitted})).parameters.back().name == "accepted_bids");
  CHECK(!std::ranges::contains(assess_convergence(pool({fitted})).parameters, "moves",
                               &NamedDiagnostics::name));
}

TEST_CASE("chains in different modes are kept apart") {
  const Fit apart = frozen_fit({0, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {1e-6, 1e-6});
  const Fit mixed = frozen_fit({0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, {1e-6, 1e-6});
  const PooledFit pooled = pool({mixed, apart, apart});
  REQUIRE(pooled.modes.size() == 2);
  CHECK(pooled.modes[0].chains == std::vector<Index>{1, 2});
  check_near(pooled.posterior().shares(), {0.1, 0.9}, 1e-5);
  const Convergence convergence = assess_convergence(pooled);
  CHECK(!convergence.converged);
}

TEST_CASE("the verdict tells a converged fit from one that is too short", "[statistical]") {
  const Corpus corpus = simulated_documents(100, 40, 60, 2);
  const auto judge = [&](Index sweeps, Index threads) {
    auto chains = make_chains(4, test_chain(threads), [&](const ChainOptions& chain) {
      return make_lda(corpus, {.topics = 2}, chain);
    });
    return assess_convergence(pool(fit_chains(chains, {.sweeps = sweeps})));
  };
  const Convergence settled = judge(6000, 1);
  CHECK(settled.converged);
  check_mentions(verdict_of(settled),
                 {"all 4 chains found them", "Rely on the topics' overall shares"});
  const Convergence short_run = judge(10, 1);
  CHECK(!short_run.converged);
  check_mentions(verdict_of(short_run), {"sweeps"});
  CHECK(judge(10, 3).verdict == short_run.verdict);
}

}  // namespace bayestext::test
