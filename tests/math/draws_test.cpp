#include "support/check.hpp"

#include <bayestext/math/categorical.hpp>
#include <bayestext/math/draws.hpp>

#include <cmath>
#include <numbers>
#include <vector>

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

namespace bayestext::test {
namespace {

Index lane_pick(const std::vector<float>& weights, float uniform) {
  Rows<float> sums(1, std::ssize(weights) + (LanePicker::extra_vectors * simd::width));
  const LanePicker picker(sums.padded(0), simd::vectors_for(std::ssize(weights)));
  const auto weight = [&](Index v) { return simd::load(as_span(weights), v); };
  picker.weigh(weight);
  return picker.pick(uniform);
}

}  // namespace

TEST_CASE("overrelaxation keeps any weights, and stays put less often than a fresh draw") {
  Rng rng(test_seed());
  for (const Index size : {2, 3, 16, 17, 70}) {
    const Eigen::ArrayXd weights = draw_dirichlet(Eigen::ArrayXd::Constant(size, 0.3), rng);
    const Eigen::ArrayXf floats = weights.cast<float>();
    Rows<float> sums(1, size + (LanePicker::extra_vectors * simd::width));
    const LanePicker picker(sums.padded(0), simd::vectors_for(size));
    picker.weigh([&](Index v) { return simd::load(as_span(floats), v); });
    constexpr Index points = 2000;
    Eigen::ArrayXXd flows = Eigen::ArrayXXd::Zero(size, size);
    const float turn = Overrelaxation::random_turn(draw_uniform<float>(rng));
    for (Index from = 0; from < size; ++from) {
      for (Index i = 0; i < points; ++i) {
        flows(picker.pick(from, {(static_cast<float>(i) + 0.5F) / points, turn}), from) +=
            weights[from] / points;
      }
    }
    // The grid is off by at most one point, and rounding adds a little.
    constexpr double margin = 1.1 / points;
    CHECK((flows.rowwise().sum() - weights).abs().maxCoeff() < margin);
    const double stays = ((weights - turn).max(0) + (weights + turn - 1).max(0)).sum();
    CHECK_THAT(flows.matrix().trace(), WithinAbs(stays, margin));
    CHECK(stays < weights.square().sum() + 1e-12);
  }
}

TEST_CASE("the extreme uniforms never pick a zero weight or a padding lane") {
  const std::vector<float> weights{0.1F, 0.2F, 0.7F, 0};
  CHECK(pick(weights, std::nextafter(1.0, 0.0)) == 2);
  CHECK(lane_pick(weights, std::nextafter(1.0F, 0.0F)) == 2);
  CHECK(pick(std::vector{0.0, 1.0}, 0) == 1);
  CHECK(lane_pick({0, 1}, 0) == 1);
  check_refused([] { pick(std::vector{0.0, 0.0}, 0.5); }, {"sum of the weights is 0"});
  check_refused([] { lane_pick({0, 0}, 0.5); }, {"weight of a token is 0"});

  Rng rng(test_seed());
  for (Index trial = 0; trial < 5000; ++trial) {
    std::vector<float> sparse(1 + draw_below(70, rng));
    for (Index i = 0; i < 4; ++i) {
      sparse[draw_below(std::ssize(sparse), rng)] = std::exp(8 * draw_normal<float>(rng));
    }
    for (const float uniform : {0.0F, draw_uniform<float>(rng), std::nextafter(1.0F, 0.0F)}) {
      REQUIRE(sparse.at(lane_pick(sparse, uniform)) > 0);
    }
  }
}

TEST_CASE("a pick in lanes gives each index its share of the unit interval") {
  Rng rng(test_seed(2));
  for (const Index size : {1, 3, 16, 17, 50, 150}) {
    const Eigen::ArrayXf weights = draw_dirichlet(Eigen::ArrayXd::Ones(size), rng).cast<float>();
    Eigen::ArrayXf hits = Eigen::ArrayXf::Zero(size);
    constexpr int points = 1 << 14;
    for (int i = 0; i < points; ++i) {
      ++hits[lane_pick({weights.begin(), weights.end()}, static_cast<float>(i) / points)];
    }
    // One point of the grid, and rounding.
    CHECK((hits - weights * points).abs().maxCoeff() < 1.1F);
  }
}

TEST_CASE("normal vectors have the right tails and independent draws", "[statistical]") {
  Rng rng(test_seed(3));
  const auto lane_mean = [](simd::Floats values) { return simd::sum(values) / simd::width; };
  // About 500 draws fall below -4, at any vector width.
  constexpr Index vectors = 16'000'000 / simd::width;
  for (const float cut : {-4.0F, -2.5F, -1.0F, -0.1F, 0.0F, 0.5F, 1.5F, 3.5F}) {
    check_passes(mean_test(std::erfc(-cut / std::numbers::sqrt2) / 2, vectors, [&] {
      return lane_mean(rng.normals() < cut ? simd::all(1) : simd::all(0));
    }));
  }
  // Sixteen in a row hold both halves of each Box-Muller pair.
  check_passes(mean_test(3 * 16 * 16, 200'000, [&] {
    simd::Floats sum{};
    for (int i = 0; i < 16; ++i) sum += rng.normals();
    return lane_mean(sum * sum * sum * sum);
  }));
}

TEST_CASE("gamma and beta draws have the right mean logs, at tiny shapes too", "[statistical]") {
  Rng rng(test_seed(4));
  for (const double shape : {0.001, 0.3, 1.0, 2.5, 1e6}) {
    using boost::math::digamma;
    check_passes(mean_test(digamma(shape), 200'000, [&] { return draw_log_gamma(shape, rng); }));
    check_passes(mean_test(digamma(shape) - digamma(shape + 3), 200'000,
                           [&] { return draw_log_beta(shape, 3, rng); }));
    if (shape < 1) continue;
    check_passes(
        mean_test(shape, 200'000, [&] { return std::pow(draw_gamma(shape, rng) - shape, 2); }));
  }
}

TEST_CASE("a Dirichlet draw with parameters 1e-8 is finite and sums to 1") {
  Rng rng(test_seed(5));
  for (int i = 0; i < 200; ++i) {
    const Eigen::ArrayXd draw = draw_dirichlet(Eigen::ArrayXd::Constant(5, 1e-8), rng);
    REQUIRE(draw.allFinite());
    REQUIRE_THAT(draw.sum(), WithinAbs(1, 1e-12));
  }
}

TEST_CASE("gamma draws in lanes have the right mean and spread of their logs", "[statistical]") {
  Rng rng(test_seed());
  for (const float shape : {0.01F, 0.7F, 1.F, 4.F, 30.F, 1e6F}) {
    const double mean = boost::math::digamma<double>(shape);
    const auto next = [&] { return draw_log_gammas(simd::all(shape), rng)[1] - mean; };
    check_passes(mean_test(0, 200'000, next));
    check_passes(mean_test(boost::math::trigamma<double>(shape), 200'000,
                           [&] { return std::pow(next(), 2); }));
  }
}

}  // namespace bayestext::test
