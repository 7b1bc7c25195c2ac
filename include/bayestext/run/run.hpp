#pragma once

#include <bayestext/core/state.hpp>
#include <bayestext/core/stopwatch.hpp>
#include <bayestext/run/schedule.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Where a run stands, after a sweep.
struct Progress {
  Progress() = default;
  explicit Progress(const RunOptions& options) : search(Schedule(options).search()) {
    follow(options);
  }

  Index sweep = 0;
  Index sweeps = 1;
  Index warmup = 0;
  Index thin = 1;
  /// The first sweeps, which search for a mode. The model may take fewer, or none.
  Index search = 0;
  Phase phase = Phase::sampling;
  /// The draws so far, and those of the whole run.
  Index draw = 0;
  Index draws = 1;
  /// Whether summaries should use this state.
  bool is_draw = false;
  /// Spent in sweeps, without the observers.
  double sampling_seconds = 0;

  [[nodiscard]] bool finished() const { return sweep == sweeps; }
  [[nodiscard]] Schedule schedule() const { return RunOptions{sweeps, warmup, thin}; }

  /// Changes the run's total, and keeps its warm-up and thinning.
  void set_sweeps(Index total) {
    require_between("the new total of sweeps", total, std::max(sweep, warmup + thin),
                    limits::sweeps);
    follow(RunOptions{total, warmup, thin});
  }

  /// Follows a new plan, in whose warm-up all sweeps so far must lie.
  void replan(const Schedule& plan) {
    require_at_least("the new number of warm-up sweeps", plan.warmup(), std::max(sweep, search));
    follow(plan);
    draw = 0;
  }

  void state(State& state) {
    state("sweep", sweep);
    state("sweeps", sweeps);
    state("warmup", warmup);
    state("thin", thin);
    state.format() >= 4 ? state("search", search) : void(search = 0);
    state.measured("sampling_seconds", sampling_seconds);
    if (!state.loading()) return;
    follow(schedule());
    require_between("the sweep", sweep, 0, sweeps);
    require_between("the search's sweeps", search, 0, warmup);
    draw = std::max<Index>(sweep - warmup, 0) / thin;
  }

 private:
  void follow(const Schedule& plan) {
    sweeps = plan.sweeps();
    warmup = plan.warmup();
    thin = plan.thin();
    draws = plan.draws();
  }
};

/// The streams that the library's observers take from a model's `observer_key`.
namespace purpose {
inline constexpr Index curves = 0;
inline constexpr Index score_weights = 1;
inline constexpr Index new_events = 2;
inline constexpr Index conflict = 3;
inline constexpr Index final_states = 4;
inline constexpr Index share_intervals = 5;
inline constexpr Index effects = 6;
inline constexpr Index more_data = 7;
}  // namespace purpose

enum class Control : std::uint8_t { proceed, stop };

/// Is called after every sweep. It may return `Control::stop` to end the run there.
template <class Callable, class Model>
concept Observer = std::invocable<Callable&, const Model&, const Progress&>;

/// Returns what `observer` does, or `proceed` if that is nothing.
template <class Model, Observer<Model> Callable>
Control notify(Callable& observer, const Model& model, const Progress& progress) {
  if constexpr (std::same_as<decltype(observer(model, progress)), void>) {
    observer(model, progress);
    return Control::proceed;
  } else {
    return observer(model, progress);
  }
}

template <class Model>
Index begin_search(Model& model, Index sweeps) {
  if constexpr (requires { model.begin_search(sweeps); }) return model.begin_search(sweeps);
  return 0;
}

/// Whether the model's state rests while a search is under way.
template <class Model>
bool is_searching(const Model& model) {
  if constexpr (requires { model.is_searching(); }) return model.is_searching();
  return false;
}

/// Takes a run on, up to the sweep `until` at most.
template <class Model, Observer<Model>... Observers>
void run_until(Model& model, Progress& progress, Index until, Observers&&... observers) {
  const Schedule schedule = progress.schedule();
  while (progress.sweep < std::min(until, progress.sweeps)) {
    const Stopwatch watch;
    if (progress.sweep == 0) progress.search = begin_search(model, progress.search);
    progress.phase = schedule.phase(++progress.sweep);
    progress.is_draw = schedule.is_draw(progress.sweep);
    progress.draw += progress.is_draw ? 1 : 0;
    model.sweep(progress.phase);
    progress.sampling_seconds += watch.seconds();
    const std::array<Control, sizeof...(Observers)> answers{notify(observers, model, progress)...};
    if (std::ranges::find(answers, Control::stop) != answers.end()) break;
  }
}

/// Sweeps `model` from its current state, and returns how far it got.
template <class Model, Observer<Model>... Observers>
Progress run(Model& model, const RunOptions& options, Observers&&... observers) {
  Progress progress(options);
  run_until(model, progress, progress.sweeps, observers...);
  return progress;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
