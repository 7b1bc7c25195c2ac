// Four chains, a verdict, and then a dyad's forecast from the same chains.

#include <bayestext/analysis/analysis.hpp>

#include <iostream>
#include <vector>

int main() {
  using namespace bayestext;
  Rng rng(1);
  EventCorpus events = blank_events({.dyads = 4, .weeks = 100}, rng);
  auto truth = plant_smoothed_events(events.corpus, {.frames = 2});
  truth.simulate(rng);
  events.corpus = truth.corpus();

  auto chains = make_chains(4, {}, [&](const ChainOptions& chain) {
    return make_smoothed_events(events.corpus, {.frames = 2}, chain);
  });
  const PooledFit fitted = pool(fit_chains(chains, {.sweeps = 2000}));
  for (const auto& sentence : assess_convergence(fitted).verdict) std::cout << sentence << '\n';

  const RunOptions more{.sweeps = 500, .warmup = 0};
  const CurvePlan plan(events, /*frames=*/2, chains.size(),
                       {.dyads = {{"A1", "B1"}}, .forecast = 5});
  std::vector draws(chains.size(), CurveDraws(plan));
  const PooledFit continued = pool(fit_chains(chains, more, draws));
  for (const Curve& curve : summarise_curves(draws, continued)) {
    const CurvePoint& last = curve.points.back();
    std::cout << curve.quantity << " in 5 weeks: " << last.lower << " to " << last.upper << '\n';
  }
}
