#pragma once

#include <bayestext/parallel/memory.hpp>
#include <bayestext/run/posterior.hpp>
#include <bayestext/run/run.hpp>
#include <bayestext/run/trace.hpp>
#ifdef BAYESTEXT_COMPILED
#include <bayestext/models/lda.hpp>
#endif

#include <optional>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct Fit {
  Posterior posterior;
  Trace trace = {};
  Progress progress = {};

  void state(State& state) {
    state("progress", progress);
    state("posterior", posterior);
    state("trace", trace);
    require_size("the trace", trace.sweeps(), progress.sweep);
  }
};

/// A fit that has made no sweep yet.
template <class Model>
Fit start_fit(const Model& model, const RunOptions& options = {}) {
  require_memory("the fit", Model::bytes(model.corpus(), model.components()) +
                                Posterior::bytes(model.corpus(), model.components()));
  return {Posterior(model), Trace(model), Progress(options)};
}

/// How far to take a fit.
struct RunExtent {
  /// A new total for the run. Its warm-up and thinning stay.
  std::optional<Index> sweeps = {};
  /// Pauses after this sweep.
  Index until = limits::sweeps;
};

/// Goes on with `fit`, to the same bits as if it had never paused.
template <class Model, Observer<Model>... Observers>
void continue_fit(Model& model, Fit& fit, const RunExtent& extent = {}, Observers&&... observers) {
  if (extent.sweeps) fit.progress.set_sweeps(*extent.sweeps);
  if (fit.progress.draw == 0 && fit.posterior.draws() > 0) fit.posterior = Posterior(model);
  run_until(model, fit.progress, extent.until, fit.posterior, fit.trace, observers...);
}

/// Lets a fit that was stopped before its first draw show its last state instead.
template <class Model>
void ensure_draw(const Model& model, Fit& fit) {
  if (fit.posterior.draws() == 0) fit.posterior.add(model);
}

/// Runs `model` and keeps its posterior means and trace.
template <class Model, Observer<Model>... Observers>
Fit fit(Model& model, const RunOptions& options = {}, Observers&&... observers) {
  Fit result = start_fit(model, options);
  continue_fit(model, result, {}, observers...);
  ensure_draw(model, result);
  return result;
}

#ifdef BAYESTEXT_COMPILED
extern template Fit fit(Lda&, const RunOptions&);
#endif

}  // namespace bayestext::inline BAYESTEXT_WIDTH
