#pragma once

#include "checkpoint.hpp"
#include "progress_bar.hpp"

#include <bayestext/run/chains.hpp>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <span>
#include <string>
#include <vector>

namespace bayestext::cli {

/// The signal that asked the program to stop, or 0.
inline std::atomic<int> stop_signal = 0;

/// mpirun passes SIGUSR1 on, and unlike after the other two, it then waits.
inline void catch_stop_signals() {
  for (const int caught : {SIGINT, SIGTERM, SIGUSR1}) {
    std::signal(caught, [](int signal) {
      stop_signal = signal;
      std::signal(signal, SIG_DFL);  // A second one ends the program at once.
    });
  }
}

/// Whether any rank has had such a signal. All then have it.
inline bool agree_to_stop(const Team& team) {
  const Index signal = std::ranges::max(team.each(stop_signal));
  if (signal != 0) stop_signal = static_cast<int>(signal);
  return signal != 0;
}

/// One stage of a job, such as the main fit.
struct Stage {
  /// In the checkpoint.
  std::string name;
  RunOptions options;
  /// Replaces the total of `options`.
  std::optional<Index> sweeps = {};
  bool quiet = false;
};

/// Takes all chains forward in short slices. Between slices they stand at the same sweep, and that
/// is where the run is shown, saved or stopped.
template <class Model, class... ObserverLists>
std::vector<Fit> run_stage(const Stage& stage, Checkpoint& checkpoint, Chains<Model>& chains,
                           ObserverLists&... observers) {
  std::vector<Fit> fits = start_fits(chains, stage.options);
  checkpoint.keep("running/" + stage.name, [&](State& state) {
    state("chains", std::span(chains.models));
    state("fits", std::span(fits));
    [[maybe_unused]] Index place = 0;
    (state(concat("observers_", place++), std::span(observers)), ...);
  });
  const Progress& progress = fits.front().progress;
  const Index first = progress.sweep;
  continue_fits(chains, fits, {stage.sweeps, first}, observers...);
  const Team& team = chains.models.front().corpus().team();
  ProgressBar bar(stage.name + ' ', first, progress.sweeps, stage.quiet || !team.is_first());
  for (Index slice = 1; !progress.finished();) {
    const Stopwatch watch;
    continue_fits(chains, fits, {stage.sweeps, progress.sweep + slice}, observers...);
    const bool slow = team.any(watch.seconds() >= std::min(0.15, checkpoint.due_in()));
    slice = slow ? (slice + 1) / 2 : 2 * slice;
    bar.show(progress.sweep);
    const bool stopping = agree_to_stop(team);
    if (stopping || progress.finished() || team.any(checkpoint.due_in() <= 0)) checkpoint.save();
    if (stopping) break;
  }
  checkpoint.drop("running/" + stage.name);
  for (Index i = 0; i < chains.size(); ++i) ensure_draw(chains.models[i], fits[i]);
  return fits;
}

}  // namespace bayestext::cli
