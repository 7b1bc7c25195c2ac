#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/models/stm.hpp>

namespace bayestext::test {
namespace {

/// Each word occurs on both sides, and one year has no document.
Corpus tiny_study() {
  return make_corpus({"a a b c", "b c c", "", "a c a b b", "c b", "a a c"})
      .with_columns(Columns()
                        .add_texts("side", {"x", "x", "x", "y", "y", "y"})
                        .add_numbers("age", {1, 4, 2, 2, 7, 3})
                        .add_texts("author", {"p", "p", "q", "r", "r", "q"})
                        .add_numbers("year", {2000, 2003, 2001, 2000, 2001, 2003}));
}

StructuralMean tight_mean(const Structure& structure) {
  return StructuralMean(Design(tiny_study(), structure), {.intercept_variance = 0.5,
                                                          .covariate = {8, 0.2},
                                                          .cluster = {8, 0.3},
                                                          .walk = {8, 1},
                                                          .component = {8, 1}});
}

const Structure everything{{"side:age"}, {"author"}, "year"};
const CorrelatedOptions loose_covariance{.components = 3, .variance = 0.7, .strength = 3};

template <class Mean>
void add_coefficients(const Mean& mean, Parameters& statistics) {
  statistics.add_table("coefficient", mean.coefficients(), Along::items, Along::components);
}

const auto structural_statistics = [](const auto& model, Parameters& statistics) {
  add_coefficients(model.prior().mean_process(), statistics);
  statistics.add_table("covariance", model.prior().covariance(), Along::items, Along::items);
};

/// Of three contrasts, with strong correlations.
RowMatrix correlated_precision() {
  const RowMatrix contrasts{{2, -2, 0}, {0, 0.5, -0.5}};
  return multiply(contrasts.transpose(), contrasts);
}

/// A precision of contrasts with the same trace, and no correlation.
RowMatrix without_correlation(const RowMatrix& precision) {
  return (RowMatrix::Identity(3, 3).array() - (1. / 3)) * precision.trace() / 2;
}

/// The mean's moves alone, where no other update can hide their error.
testing::Verdict geweke_of_mean(const RowMatrix& assumed_precision) {
  const Corpus corpus = tiny_study();
  StructuralMean mean = tight_mean(everything);
  mean.attach(corpus, 3);
  const auto [values, vectors] = spectrum_of(correlated_precision());
  Rng rng(test_seed());
  Rows<float> eta(corpus.contexts(), 3);
  std::vector<std::string> names;
  const auto measure = [&] {
    Parameters statistics;
    mean.report(statistics);
    statistics.add("log density", mean.log_density());
    add_coefficients(mean, statistics);
    if (names.empty()) names = statistics.names();
    return testing::moments_of(statistics);
  };
  Eigen::ArrayXXd drifts(3000, measure().size());
  for (auto drift : drifts.rowwise()) {
    mean.simulate(rng);
    drift = -measure();
    for (Index round = 0; round < 10; ++round) {
      mean.write_means(eta, 1);
      for (Index i = 0; i < 2 * corpus.contexts(); ++i) {
        const Index j = 1 + (i % 2);
        as_array(eta[i / 2]) +=
            (vectors.col(j).array() * draw_normal(rng) / std::sqrt(values[j])).cast<float>();
      }
      mean.update(eta, assumed_precision, rng);
    }
    drift += measure().transpose();
  }
  return testing::drift_verdict(names, drifts);
}

/// Takes every document's words from the first one's variant.
struct OneVariant : VaryingWords {
  void weights(WordId word, std::optional<Index> document, std::span<float> out) const {
    VaryingWords::weights(word, document.transform([](Index) { return Index{0}; }), out);
  }
};

/// log p(words | assignments) for two sides, similarity 2 and flat typical words, by quadrature.
double log_marginal_by_side(const Corpus& corpus, const std::vector<Component>& assignments) {
  double total = 0;
  for (Index k = 0; k < 2; ++k) {
    Eigen::ArrayXXi counts = Eigen::ArrayXXi::Zero(2, 3);
    for (Index d = 0; d < 2; ++d) {
      for (Index i = corpus.tokens(d).begin; i < corpus.tokens(d).end; ++i)
        counts(d, corpus.words()[i]) += assignments[i] == k ? 1 : 0;
    }
    constexpr Index points = 100;
    double sum = 0;
    for (Index i = 0; i < points * points; ++i) {
      const Index row = i / points;
      const double u = (static_cast<double>(row) + 0.5) / points;
      const double v = (static_cast<double>(i % points) + 0.5) / points;
      const std::array typical{u, (1 - u) * v, (1 - u) * (1 - v)};
      double logs = std::log(1 - u);
      for (Index cell = 0; cell < 6; ++cell)
        logs += log_rising(2 * typical.at(cell / 2), counts(cell));
      sum += std::exp(logs);
    }
    total +=
        std::log(sum) - log_rising(2, counts.row(0).sum()) - log_rising(2, counts.row(1).sum());
  }
  return total;
}

}  // namespace

TEST_CASE("the correlated step matches quadrature, and not if it ignores correlations",
          "[statistical]") {
  const RowMatrix precision = correlated_precision();
  const std::vector<Count> counts{4, 0, 1};
  const std::vector<float> mean{0.5F, 0, -0.5F};
  double mass = 0;
  double moment = 0;
  for (Index a = -200; a <= 200; ++a) {
    for (Index b = -200; b <= 200; ++b) {
      const Eigen::Array3d residual{0.05 * static_cast<double>(a), 0.05 * static_cast<double>(b),
                                    0};
      const Eigen::Array3d eta = residual + as_array(as_span(mean)).cast<double>();
      const Eigen::Array3d shares = eta.exp() / eta.exp().sum();
      const double density =
          std::pow(shares[0], 4) * shares[2] *
          std::exp(-residual.matrix().dot(precision.lazyProduct(residual.matrix())) / 2);
      mass += density;
      moment += density * shares[1];
    }
  }
  const auto verdict = [&](const RowMatrix& assumed) {
    Rng rng(test_seed());
    std::vector<float> eta = mean;
    CorrelatedLaplace<1> step;
    const CorrelatedLaplace<1>::Context context{eta, mean, counts};
    return mean_test(moment / mass, 200'000, [&, rows = rows_in(assumed)] {
      step(std::span(&context, 1), rows, rng);
      return std::exp(eta[1] - log_sum_exp<float>(eta));
    });
  };
  check_passes(verdict(precision));
  check_fails(verdict(without_correlation(precision)));
}

TEST_CASE("a structural mean passes the Geweke test, and not if it ignores correlations",
          "[statistical]") {
  check_passes(geweke_of_mean(correlated_precision()));
  check_fails(geweke_of_mean(without_correlation(correlated_precision())));
}

TEST_CASE("the correlated and structural topic models pass the Geweke test", "[statistical]") {
  for (const Structure& structure : {Structure(), everything}) {
    const Stm model(tiny_study(), StructuralPrior(loose_covariance, tight_mean(structure)),
                    DirichletWords(), test_chain());
    check_passes(seeded_geweke_test(model, {.sweeps = 10}, structural_statistics));
  }
}

TEST_CASE("words that vary pass the Geweke test, and not with one variant for all",
          "[statistical]") {
  const StructuralPrior prior(loose_covariance, tight_mean({}));
  const VaryingWords words({.group = "side", .time = "year", .knots = 3},
                           DirichletWords({.beta_prior = {5, 5}}), {5, 2});
  check_passes(
      seeded_geweke_test(VaryingStm(tiny_study(), prior, words, test_chain()), {.sweeps = 10}));
  const Dirichlet plain({.components = 2, .alpha_per_component = 0.5});
  check_fails(seeded_geweke_test(Admixture(tiny_study(), plain, OneVariant{words}, test_chain()),
                                 {.sweeps = 10}));
}

TEST_CASE("words that a group lacks keep their share of its prior", "[statistical]") {
  const Corpus corpus =
      make_corpus({"a a b", "c b c"}).with_columns(Columns().add_texts("side", {"x", "y"}));
  const Dirichlet prior({.components = 2, .alpha_per_component = 1});
  Admixture model(corpus, prior,
                  VaryingWords({.group = "side"}, DirichletWords({{1.0}}), {1e6, 5e5}),
                  test_chain());
  check_passes(visits_test(model, [&](const auto& state) {
    return prior.log_prob(state.context(0)) + prior.log_prob(state.context(1)) +
           log_marginal_by_side(corpus, state.assignments());
  }));
}

TEST_CASE("a design codes new documents as it did the training ones") {
  const Design design(tiny_study(), everything);
  CHECK(design.regression_rows() == 1 + 2 + 1 + 2);
  CHECK(design.rows() == 6 + 3 + 4);
  const Design::Values values =
      design.values(make_corpus({"a", "a"})
                        .with_columns(Columns()
                                          .add_texts("side", {"y", "z"})
                                          .add_numbers("age", {19. / 6, NAN})
                                          .add_texts("author", {"new", "r"})
                                          .add_numbers("year", {2050, 1990})));
  const auto entry = [&](Index term, Index document) {
    const auto [row, weight] = design.entry(design.terms()[term], values[document]);
    return std::pair(row, std::lround(1000 * weight));
  };
  CHECK(entry(1, 0) == std::pair(2L, 1000L));
  CHECK(entry(2, 0).second == 0);
  for (Index term = 1; term <= 4; ++term) {
    CHECK(Design::knows(design.terms()[term], values[0]) == (term < 4));
    CHECK(Design::knows(design.terms()[term], values[1]) == (term == 4));
  }
  CHECK((entry(5, 0).first == 12 && entry(5, 1).first == 9));
}

TEST_CASE("covariates that cannot have an effect are refused by name") {
  Columns columns = tiny_study().columns();
  columns.add_numbers("months", {12, 48, 24, 24, 84, 36})
      .add_texts("team", {"u", "u", "u", "v", "w", "w"})
      .add_numbers("one", std::vector(6, 1.0))
      .add_numbers("gappy", {1, 2, NAN, 4, 5, 6});
  const auto refused = [&](const Structure& structure, std::initializer_list<std::string> parts) {
    check_refused([&] { return make_stm(tiny_study().with_columns(columns), {2, structure}); },
                  parts);
  };
  refused({{"age", "side", "months"}}, {"covariates age and months are collinear"});
  refused({{"team", "age", "side"}}, {"covariates team and side are collinear"});
  refused({{"side:author"}}, {"side:author", "every combination"});
  refused({{"one"}}, {"1 as its one", "varies"});
  refused({{"gappy"}}, {"document 2", "gappy"});
  refused({{"side"}, {"side"}}, {"side has two roles"});
  refused({{"side:age:year"}}, {"side:age:year", "two different"});
}

}  // namespace bayestext::test
