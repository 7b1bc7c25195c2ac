#pragma once

#include <bayestext/run/schedule.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>

namespace bayestext {

/// Where a run stands, after a sweep.
struct Progress {
  Index sweep = 0;
  Index sweeps = 0;
  Phase phase = Phase::sampling;
  /// The draws so far, and those of the whole run.
  Index draw = 0;
  Index draws = 0;
  /// Whether summaries should use this state.
  bool is_draw = false;
  /// Spent in sweeps, without the observers.
  double sampling_seconds = 0;

  [[nodiscard]] bool finished() const { return sweep == sweeps; }
  /// For an observer that has room for only `most` draws: picks that many, evenly spread.
  [[nodiscard]] bool is_draw_among(Index most) const {
    return is_draw && draw * most / draws != (draw - 1) * most / draws;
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

/// Sweeps `model` from its current state, and returns how far it got.
template <class Model, Observer<Model>... Observers>
Progress run(Model& model, const RunOptions& options, Observers&&... observers) {
  using Clock = std::chrono::steady_clock;
  const Schedule schedule(options);
  Progress progress{.sweeps = schedule.sweeps(), .draws = schedule.draws()};
  while (!progress.finished()) {
    progress.phase = schedule.phase(++progress.sweep);
    progress.is_draw = schedule.is_draw(progress.sweep);
    progress.draw += progress.is_draw ? 1 : 0;
    const Clock::time_point start = Clock::now();
    model.sweep(progress.phase);
    progress.sampling_seconds += std::chrono::duration<double>(Clock::now() - start).count();
    const std::array<Control, sizeof...(Observers)> answers{notify(observers, model, progress)...};
    if (std::ranges::find(answers, Control::stop) != answers.end()) break;
  }
  return progress;
}

}  // namespace bayestext
