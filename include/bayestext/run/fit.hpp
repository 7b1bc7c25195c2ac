#pragma once

#include <bayestext/run/posterior.hpp>
#include <bayestext/run/run.hpp>
#include <bayestext/run/trace.hpp>

namespace bayestext {

struct Fit {
  Posterior posterior;
  Trace trace = {};
  Progress progress = {};
};

/// Runs `model` and keeps its posterior means and trace. A run that is stopped before its first
/// draw has its last state as the only one.
template <class Model, Observer<Model>... Observers>
Fit fit(Model& model, const RunOptions& options = {}, Observers&&... observers) {
  Fit result{Posterior(model)};
  result.progress = run(model, options, result.posterior, result.trace, observers...);
  if (result.posterior.draws() == 0) result.posterior.add(model);
  return result;
}

}  // namespace bayestext
