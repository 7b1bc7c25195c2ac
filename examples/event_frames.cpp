// Fits the smoothed event model to simulated events, with an observer that reports on the way.

#include <bayestext/bayestext.hpp>

#include <iostream>

int main() {
  using namespace bayestext;
  Rng rng(1);
  auto truth =
      plant_smoothed_events(blank_events({.dyads = 10}, rng).corpus, {.frames = 3, .tau2 = 0.05});
  truth.simulate(rng);

  auto model = make_smoothed_events(truth.corpus(), {.frames = 3});
  const auto report = [](const SmoothedEvents& state, const Progress& progress) {
    if (progress.sweep % 200 == 0) std::cout << progress.sweep << ": " << state.log_joint() << '\n';
    return progress.sampling_seconds < 60 ? Control::proceed : Control::stop;
  };
  const Fit result = fit(model, {.sweeps = 1000}, report);
  std::cout << "tau2 is about " << result.trace.after_warmup("tau2").mean() << '\n';
}
