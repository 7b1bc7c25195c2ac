#include "support/check.hpp"

#include <bayestext/documents/stance.hpp>
#include <bayestext/math/draws.hpp>

namespace bayestext::test {

TEST_CASE("a stance lies between agree and disagree, or between the only two named intentions") {
  const auto pair = [](const std::vector<std::string>& names) {
    const auto own = stance_pair({{"topic", {0, 5}}, {"intention", {5, 8}, names}});
    return own ? std::vector{own->agree, own->disagree} : std::vector<Index>();
  };
  CHECK(pair({"Disagreement", "ask", "agree"}) == std::vector<Index>{7, 5});
  CHECK(pair({"pro", "con"}) == std::vector<Index>{5, 6});
  CHECK(pair({"a", "b", "c"}).empty());
  CHECK(pair({"agree"}).empty());
}

TEST_CASE("the sparse regression ends where its gradient is zero") {
  using Regression = detail::SparseRegression;
  const auto response = GENERATE(Regression::Response::normal, Regression::Response::binary);
  Rng rng(test_seed());
  detail::SparseRows rows;
  std::vector<Regression::Case> cases;
  for (Index i = 0; i < 200; ++i) {
    const auto column = static_cast<std::int32_t>(1 + draw_below(9, rng));
    rows.add(std::vector<detail::SparseRows::Entry>{{0, 1}, {column, draw_normal<float>(rng)}});
    cases.push_back({i, rows[i][1].value + draw_normal(rng) > 0 ? 1.0 : 0.0});
  }
  const Eigen::ArrayXd means = Eigen::ArrayXd::Constant(10, GENERATE(0.5, 4.0));
  const Regression fit({}, rows, cases, response, means, Eigen::ArrayXd::Constant(10, 2));
  Eigen::ArrayXd gradient = 2 * (means - fit.coefficients);
  for (const auto [row, seen] : cases) {
    const double linear = rows.dot(row, fit.coefficients);
    for (const auto [column, value] : rows[row])
      gradient[column] +=
          value * (seen - (response == Regression::Response::binary ? 1 / (1 + std::exp(-linear))
                                                                    : linear));
  }
  CHECK((gradient / fit.precisions.sqrt()).abs().maxCoeff() < 0.011);
}

TEST_CASE("with labels, a stance's probability is calibrated on the other posts", "[statistical]") {
  Rng rng(test_seed());
  std::vector<std::string> texts(6000);
  std::vector<std::string> labels(texts.size());
  Eigen::ArrayXd agrees(std::ssize(texts));
  for (Index d = 0; d < agrees.size(); ++d) {
    agrees[d] = draw_uniform(rng) < 0.3 ? 1 : 0;
    for (Index i = 0; i < 6; ++i)
      texts[d] +=
          concat(" w", draw_below(30, rng) + (agrees[d] > 0 && draw_uniform(rng) < 0.6 ? 15 : 0));
    if (d < 4000) labels[d] = agrees[d] > 0 ? "yes" : "no";
  }
  texts.back().clear();
  const Corpus corpus = make_corpus(texts).with_labels(labels);
  const std::vector<Stance> blank(texts.size(), {0});
  const StanceModel model(corpus, blank, {"yes", "no"});
  const std::vector<Stance> stances = model.stances(corpus, blank, 0.9);
  CHECK(std::isnan(stances.back().score));
  CHECK(model.cross_validated_auc() > 0.8);
  Eigen::ArrayXd probabilities(1999);
  for (Index i = 0; double& probability : probabilities) {
    const Stance& own = stances[4000 + i++];
    REQUIRE((own.lower < own.score && own.score < own.upper));
    probability = own.probability;
  }
  // The fit's own error adds half as much variance as that of the scored posts.
  const Eigen::ArrayXd errors = agrees.segment(4000, 1999) - probabilities;
  testing::Verdict verdict;
  verdict.add_mean_zero("the level", errors, 0.006);
  verdict.add_mean_zero("the slope", errors * (probabilities - 0.3), 0.002);
  check_passes(verdict);
}

}  // namespace bayestext::test
