#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/models/hdp.hpp>
#include <bayestext/priors/authors.hpp>
#include <bayestext/priors/labelled.hpp>
#include <bayestext/priors/supervised.hpp>

namespace bayestext::test {
namespace {

Corpus annotated_texts() {
  return make_corpus({"a a", "b a", "b b"})
      .with_columns(Columns()
                        .add_texts("tags", {"x", "", "x y"})
                        .add_texts("authors", {"p", "p; q", "q"})
                        .add_numbers("response", {-1, 0, 1}));
}

// Each has its fault on request, so that one model serves both tests.

struct FaultyHdp : HierarchicalDirichlet {
  bool faulty = false;

  /// As if the alphas were independent.
  void update(Update& update) {
    faulty ? Dirichlet::update(update) : HierarchicalDirichlet::update(update);
  }
};

struct FaultyAuthors : AuthorTopics {
  bool faulty = false;

  /// As if each document had only its first author, whose shares then follow all its tokens.
  void update(Update& update) {
    if (!faulty) {
      AuthorTopics::update(update);
      return;
    }
    Rows<Count> counts(authors.size(), topics);
    update.in_turn(
        [&](Index d) { as_array(counts[authors[d][0]]) += as_array(update.context(d).counts); });
    redraw(counts, update.rng());
  }
};

/// With its fault, a token ignores the document's others.
template <class Prior>
struct IgnoresCounts : Prior {
  bool faulty = false;

  void weights(Context context, std::span<float> out) const {
    const std::vector<Count> none(context.counts.size());
    if (faulty) context.counts = none;
    Prior::weights(context, out);
  }
};

/// log p(responses | assignments), with the slopes in closed form and the noise by quadrature.
template <class Model>
double log_marginal_of_responses(const Model& model) {
  RowMatrix parts(3, 2);
  for (Index d = 0; d < 3; ++d)
    parts.row(d) = as_array(model.context(d).counts).template cast<double>() / 2;
  const auto [values, vectors] = spectrum_of(25 * multiply(parts, parts.transpose()));
  const Eigen::ArrayXd scores = (vectors.row(2) - vectors.row(0)).transpose();
  double sum = 0;
  for (Index step = -400; step <= 400; ++step) {
    const double noise = std::exp(0.025 * static_cast<double>(step));
    sum += noise *
           std::exp(InverseChiSquared{1, 0.1}.log_density(noise) -
                    (((values + noise).log() + (scores.square() / (values + noise))).sum() / 2));
  }
  return std::log(sum);
}

void check_verdict(const testing::Verdict& verdict, bool faulty) {
  faulty ? check_fails(verdict) : check_passes(verdict);
}

}  // namespace

TEST_CASE("the hierarchical Dirichlet process passes the Geweke test, unless it is broken",
          "[statistical]") {
  const bool faulty = GENERATE(false, true);
  const FaultyHdp prior{HierarchicalDirichlet(Dirichlet({3}), {{6, 2}, {4, 2}}), faulty};
  check_verdict(
      seeded_geweke_test(Admixture(annotated_texts(), prior, DirichletWords(), test_chain())),
      faulty);
}

TEST_CASE("the author-topic model passes the Geweke test, unless it is broken", "[statistical]") {
  const bool faulty = GENERATE(false, true);
  const FaultyAuthors prior{{.topics = 2, .alpha = 0.5F}, faulty};
  check_verdict(
      seeded_geweke_test(Admixture(annotated_texts(), prior, DirichletWords(), test_chain()),
                         {.chains = 6000, .sweeps = 10}),
      faulty);
}

TEST_CASE("labelled LDA matches enumeration, unless it is broken", "[statistical]") {
  const bool faulty = GENERATE(false, true);
  const IgnoresCounts<Labelled> prior{{.topics = {"x", "y"}, .alpha = 0.5F}, faulty};
  check_verdict(testing::enumeration_test(
                    Admixture(annotated_texts(), prior, DirichletWords({{0.5}}), test_chain())),
                faulty);
}

TEST_CASE("supervised LDA matches quadrature, unless it is broken", "[statistical]") {
  const bool faulty = GENERATE(false, true);
  const Dirichlet topics({.components = 2, .alpha_per_component = 0.5});
  const Admixture model(annotated_texts(), IgnoresCounts<Supervised>{{topics}, faulty},
                        DirichletWords({{1.0}}), test_chain());
  const auto log_posterior = [&](const auto& state) {
    double sum = state.words().counts().log_marginal() + log_marginal_of_responses(state);
    for (Index d = 0; d < 3; ++d) sum += topics.log_prob(state.context(d));
    return sum;
  };
  check_verdict(visits_test(model, log_posterior), faulty);
}

TEST_CASE("authors that training never saw get even shares") {
  AuthorTopics prior{2};
  prior.attach(annotated_texts());
  prior.theta.assign(0, std::array{0.9, 0.1});
  prior.attach(
      make_corpus({"a"}).with_columns(Columns().add_texts("authors", {" p ;someone  else"})));
  std::array<float, 2> shares{};
  shares_of(prior, {}, shares);
  check_near(shares, {0.7, 0.3}, 1e-6);
}

}  // namespace bayestext::test
