#pragma once

#include <bayestext/parallel/memory.hpp>
#include <bayestext/run/kept_draws.hpp>
#include <bayestext/run/posterior.hpp>
#include <bayestext/run/run.hpp>
#include <bayestext/run/trace.hpp>
#ifdef BAYESTEXT_COMPILED
#include <bayestext/models/lda.hpp>
#endif

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct Fit {
  Posterior posterior;
  Trace trace = {};
  Progress progress = {};
  /// Each component's share of all tokens, in up to 256 draws.
  KeptDraws overall_shares = {};

  template <class Model>
  void operator()(const Model& model, const Progress& now) {
    posterior(model, now);
    trace(model, now);
    const std::span<float> draw = overall_shares.next(now, 256, model.components());
    if (draw.empty()) return;
    const auto tokens = static_cast<float>(model.corpus().all_tokens());
    for (Index k = 0; const Count total : model.totals())
      draw[k++] = static_cast<float>(total) / tokens;
  }

  void state(State& state) {
    state("progress", progress);
    state("posterior", posterior);
    state("trace", trace);
    require_size("the trace", trace.sweeps(), progress.sweep);
    if (state.format() < 4) return;
    state.within("overall_shares", [&] {
      overall_shares.state(
          state, posterior.components(),
          [&](const std::string& name, std::span<float> draw) { state(name, draw); });
    });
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
  run_until(model, fit.progress, extent.until, fit, observers...);
}

/// Drops a fit's draws, so that it can go on by a plan with a longer warm-up. Its other observers
/// must start anew too.
template <class Model>
void renew_warmup(const Model& model, Fit& fit, const RunOptions& plan) {
  fit.progress.replan(plan);
  fit.posterior = Posterior(model);
  fit.trace.count_all_as_warmup();
  fit.overall_shares = {};
}

/// Lets a fit that was stopped before its first draw show its last state instead.
template <class Model>
void ensure_draw(const Model& model, Fit& fit) {
  if (fit.posterior.draws() > 0) return;
  if constexpr (std::copyable<Model> && requires(Model own) { own.end_search(); }) {
    if (model.is_searching()) {
      // The chain itself must be able to go on.
      Model shown = model;
      shown.end_search();
      fit.posterior.add(shown);
      return;
    }
  }
  fit.posterior.add(model);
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
