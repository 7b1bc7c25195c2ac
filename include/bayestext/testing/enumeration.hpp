#pragma once

#include <bayestext/math/rows.hpp>
#include <bayestext/math/softmax.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/testing/verdict.hpp>

#include <Eigen/Core>

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::testing {

/// Assignments as the digits of a number in base K, with the first token's lowest.
inline Index state_number(std::span<const Component> assignments, Index components) {
  Index number = 0;
  for (Index i = std::ssize(assignments) - 1; i >= 0; --i) {
    number = (number * components) + assignments[i];
  }
  return number;
}

inline std::vector<Component> state_assignments(Index number, Index tokens, Index components) {
  std::vector<Component> assignments(tokens);
  for (Component& component : assignments) {
    component = static_cast<Component>(number % components);
    number /= components;
  }
  return assignments;
}

/// The posterior of every state, from the model's log joint. Everything but the assignments must be
/// fixed or integrated out.
template <class Model>
Eigen::ArrayXd enumerate_posterior(Model model) {
  const Index tokens = model.corpus().tokens();
  const double states =
      std::pow(static_cast<double>(model.components()), static_cast<double>(tokens));
  Eigen::ArrayXd posterior(
      std::lround(require_between("the number of states to enumerate", states, 1, 1e5)));
  for (Index state = 0; state < posterior.size(); ++state) {
    model.set_assignments(state_assignments(state, tokens, model.components()));
    posterior[state] = model.log_joint();
  }
  softmax(as_span(posterior), as_span(posterior));
  return posterior;
}

namespace detail {

/// Sweeps must leave the log joint of any one state as it was. `start` holds that state.
template <class Model>
void require_nothing_learned(const Model& start, Model swept) {
  swept.set_assignments(start.assignments());
  if (std::abs(swept.log_joint() - start.log_joint()) < 1e-9) return;
  const Parameters before = start.parameters().of_posterior();
  const Parameters after = swept.parameters();
  std::vector<std::string> learned;
  for (const std::string& name : before.names()) {
    if (before[name] != after[name]) learned.push_back(name);
  }
  fail("enumeration_test got a model that learns ",
       learned.empty() ? "latent variables of its prior" : joined(learned),
       "; expected all but the assignments to be fixed or integrated out, or else geweke_test");
}

}  // namespace detail

/// Compares how often the chain visits each state with `enumerate_posterior`. Errors come from the
/// means of batches, so the chain must mix within a hundredth of `sweeps`. A model that learns
/// anything else is refused.
template <class Model>
Verdict enumeration_test(Model model, Index sweeps = 100'000) {
  constexpr Index batches = 100;
  const Index length = require_at_least("the number of sweeps", sweeps, batches) / batches;
  const Eigen::ArrayXd exact = enumerate_posterior(model);
  Eigen::ArrayXXd visits = Eigen::ArrayXXd::Zero(batches, exact.size());
  Index likeliest = 0;
  exact.maxCoeff(&likeliest);
  Model start = model;
  start.set_assignments(state_assignments(likeliest, model.corpus().tokens(), model.components()));
  for (Index batch = -1; batch < batches; ++batch) {
    for (Index sweep = 0; sweep < length; ++sweep) {
      model.sweep();
      if (batch >= 0) ++visits(batch, state_number(model.assignments(), model.components()));
    }
    detail::require_nothing_learned(start, model);
  }
  const Eigen::ArrayXXd errors =
      (visits / static_cast<double>(length)).rowwise() - exact.transpose();

  Verdict verdict;
  const auto draws = static_cast<double>(batches * length);
  for (Index state = 0; state < exact.size(); ++state) {
    // The batches of a rare state may all be empty, and say nothing about its error.
    const double floor = std::sqrt((exact[state] + (4 / draws)) / draws);
    verdict.add_mean_zero(concat("state ", state), errors.col(state), floor);
  }
  // This one gathers small errors that lean the same way over many states.
  const Eigen::VectorXd logs = (exact > 0).select(exact.log(), 0);
  verdict.add_mean_zero("the mean log posterior", errors.matrix() * logs);
  return verdict;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::testing
