#include "support/check.hpp"

#include <bayestext/events/rate_chains.hpp>
#include <bayestext/events/rate_filter.hpp>
#include <bayestext/testing/geweke.hpp>

#include <boost/random/poisson_distribution.hpp>

namespace bayestext::test {
namespace {

/// The same in every lane.
RateChains::Draw draw_of_rate_prior(const RatePrior& prior, Index steps, Rng& rng) {
  const auto everywhere = [](double value) { return simd::all(static_cast<float>(value)); };
  const double log_walk_sd = prior.log_walk_sd.draw(rng);
  const double log_noise_sd = prior.log_noise_sd.draw(rng);
  RateChains::Draw draw{everywhere(log_walk_sd), everywhere(log_noise_sd)};
  for (double level = prior.first_level.draw(rng); std::ssize(draw.levels) < steps;
       level += std::exp(log_walk_sd) * (draw_normal(rng) - (std::exp(log_walk_sd) / 2))) {
    draw.levels.push_back(everywhere(level));
    draw.log_rates.push_back(everywhere(level + (std::exp(log_noise_sd) * draw_normal(rng))));
  }
  return draw;
}

/// Given the first lane. The data cover a seventh of the last step.
std::vector<StepCount> counts_under(const RateChains::Draw& draw, Rng& rng) {
  std::vector<StepCount> counts(draw.levels.size());
  counts.back().log_covered = -2;
  for (Index t = 0; StepCount& count : counts) {
    const double rate = std::exp(draw.log_rates[t++][0] + count.log_covered);
    count.events = static_cast<float>(boost::random::poisson_distribution<Index>(rate)(rng));
  }
  return counts;
}

Parameters rate_statistics(const RateChains::Draw& draw, Index lane) {
  Parameters all;
  all.add("log walk sd", draw.log_walk_sd[lane]);
  all.add("log noise sd", draw.log_noise_sd[lane]);
  double moves = 0;
  double noise = 0;
  for (Index t = 0; t < std::ssize(draw.levels); ++t) {
    all.add(concat("level ", t), draw.levels[t][lane]);
    all.add(concat("log rate ", t), draw.log_rates[t][lane]);
    moves += t > 0 ? std::pow(draw.levels[t][lane] - draw.levels[t - 1][lane], 2) : 0;
    noise += std::pow(draw.log_rates[t][lane] - draw.levels[t][lane], 2);
  }
  all.add("standard moves", moves * std::exp(-2 * draw.log_walk_sd[lane]));
  all.add("standard noise", noise * std::exp(-2 * draw.log_noise_sd[lane]));
  return all;
}

/// Geweke's test. `spoil` changes what the sampler is told.
testing::Verdict rate_geweke(const RatePrior& prior,
                             FunctionRef<void(std::vector<StepCount>&, RatePrior&)> spoil) {
  constexpr Index rounds = 6;
  Rng rng(test_seed());
  std::vector<std::string> names;
  Eigen::ArrayXXd drifts;
  for (Index chain = 0; chain < 6000; ++chain) {
    RateChains::Draw draw = draw_of_rate_prior(prior, 9, rng);
    const Parameters start = rate_statistics(draw, 0);
    for (Index round = 0; round < rounds; ++round) {
      std::vector<StepCount> counts = counts_under(draw, rng);
      RatePrior told = prior;
      spoil(counts, told);
      RateChains chains(counts, rng, told);
      chains.draw() = draw;
      chains.sweep(rng);
      chains.sweep(rng);
      draw = chains.draw();
    }
    names = start.names();
    drifts.resize(6000, 2 * std::ssize(names));
    drifts.row(chain) = testing::moments_of(rate_statistics(draw, 0)) - testing::moments_of(start);
  }
  return testing::drift_verdict(names, drifts);
}

}  // namespace

TEST_CASE("the rate's sampler passes Geweke's test, and spoiled ones fail", "[statistical]") {
  const RatePrior prior{{GENERATE(-0.8, 2.0), 0.3}, {-0.6, 0.15}, {-0.5, 0.1}};
  check_passes(rate_geweke(prior, [](auto&, auto&) {}));
  check_fails(rate_geweke(prior, [](auto& counts, auto&) { counts.back().log_covered = 0; }));
  // As if a move had left out the Jacobian of the log.
  check_fails(rate_geweke(
      prior, [](auto&, auto& told) { told.log_walk_sd.mean -= told.log_walk_sd.variance; }));
}

TEST_CASE("the rate's 90% intervals cover, in the data and in a forecast", "[statistical]") {
  const RatePrior prior{{0, 3}, {-2.3, 0.2}, {-0.7, 0.2}};
  constexpr Index steps = 60;
  constexpr Index series = 300;
  Rng rng(test_seed());
  Eigen::ArrayXXd covered = Eigen::ArrayXXd::Zero(series, 2);
  for (Index s = 0; s < series; ++s) {
    const RateChains::Draw truth = draw_of_rate_prior(prior, steps + 5, rng);
    std::vector<StepCount> counts = counts_under(truth, rng);
    counts.resize(steps);
    const RateDraws draws = draw_rates(counts, 5, StreamKey(test_seed(s + 2)), prior);
    for (Index t = 0; t < steps + 5; ++t) {
      double below = 0;
      for (Index d = 0; d < draws.rates.rows(); ++d)
        below += std::log(draws.rates[d][t]) < truth.log_rates[t][0] ? 1 : 0;
      if (std::abs((below / static_cast<double>(draws.rates.rows())) - 0.5) < 0.45)
        covered(s, t < steps ? 0 : 1) += t < steps ? 1.0 / steps : 0.2;
    }
  }
  testing::Verdict verdict;
  verdict.add_mean_zero("coverage in the data", covered.col(0) - 0.9, 0.002);
  verdict.add_mean_zero("coverage of forecasts", covered.col(1) - 0.9, 0.002);
  check_passes(verdict);
}

TEST_CASE("the rate's filter follows a level, and is surprised by a surge or a silence") {
  const float usual = GENERATE(20.F, 5000.F);
  std::vector<StepCount> counts(100, {usual / 2});
  counts.resize(160, {usual});
  const RateFilter filter(counts);
  CHECK_THAT(filter.median_rate(), WithinRel(double{usual}, 0.1));
  CHECK(std::abs(filter.surprise(4 * usual, 4)) < 0.5);
  CHECK(filter.surprise(80 * usual, 4) > 3);
  CHECK(filter.surprise(0, 4) < -3);
}

TEST_CASE("a last step counts for the part of it that the data cover") {
  EventLog daily;
  EventLog monthly;
  for (int day = 0; day < (7 * 8) + 2; ++day)
    daily.add(make_date(2021, 1, 4) + std::chrono::days(day), "A", "B", "w");
  for (unsigned month = 1; month <= 6; ++month)
    monthly.add(make_date(2021, month, 1), "A", "B", "w");
  const EventCorpus weeks = make_event_corpus(daily);
  CHECK(weeks.covered(0) == 1);
  CHECK_THAT(weeks.covered(8), WithinAbs(2.0 / 7, 0.03));
  CHECK(make_event_corpus(monthly, TimeStep::month).covered(5) == 1);
}

}  // namespace bayestext::test
