// Each of the five components, on its own.

#include <bayestext/bayestext.hpp>

#include <cmath>
#include <iostream>
#include <random>
#include <vector>

int main() {
  using namespace bayestext;
  std::mt19937_64 engine(1);

  // 1. Counts of 3 words in 2 components, with a prior of 0.1 for each word.
  DirichletMultinomial counts(2, 3, 0.1);
  counts.add(/*word=*/0, /*k=*/1);
  std::cout << counts.predictive(0, 1) << ' ' << counts.log_marginal() << '\n';

  // 2. A random walk that is seen with noise, except at its second step.
  const Ffbs<> ffbs({0.0, NAN, 2.0}, {.step_variance = 1.0, .noise_variance = 1.0});
  std::cout << ffbs.smoothed().mean.transpose() << '\n' << ffbs.sample(engine).transpose() << '\n';

  // 3. One update of eta, given counts and a normal prior.
  const std::vector<Count> seen{0, 10};
  const std::vector<double> mean{0, 0};
  const std::vector<double> precision{1, 1};
  std::vector<double> eta{0, 0};
  FullLaplace step;
  std::cout << step_eta(step, eta, {seen, mean, precision}, engine).rate() << '\n';

  // 4. One update of a positive x, whose density is Gamma(3, 1).
  const auto log_density = [](double x) { return (2 * std::log(x)) - x; };
  std::cout << slice_sample(1.0, log_density, engine, {.log_scale = true}) << '\n';

  // 5. A token's family and component, from two topics and one intention.
  const SwitchDraw draw = BetaSwitch(4, 1).draw<double>({.first = 7, .second = 2}, {5.1, 2.1},
                                                        {2.1}, {0.01, 0.2, 0.05}, engine);
  std::cout << draw.first << ' ' << draw.component << '\n';
}
