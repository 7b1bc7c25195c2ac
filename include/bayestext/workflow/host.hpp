#pragma once

#include <bayestext/io/shared_path.hpp>
#include <bayestext/parallel/team.hpp>
#include <bayestext/run/run.hpp>

#include <functional>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// What a job needs of the program that runs it. All of it may be left out.
struct Host {
  /// Called several times a second, or every few seconds in a large fit, with the name of the stage
  /// that is running, such as "fit".
  std::function<void(std::string_view, const Progress&)> on_progress = {};
  /// Asked as often, from the start of sampling. Once it says yes, the job saves and returns what
  /// it has.
  std::function<bool()> should_stop = {};
  /// Takes lines that a job has to say on the way.
  std::function<void(std::string_view)> on_message = {};
  /// Its ranks all make the same call, and share the work.
  Team team = {};

  /// For a job that one process does by itself.
  [[nodiscard]] Host alone() const { return {on_progress, should_stop, on_message}; }
  [[nodiscard]] bool any(bool value) const { return team.any(value); }
  [[nodiscard]] io::SharedPath file(const io::Path& path) const { return {path, team}; }
  void require_readable(const io::Path& path) const { io::require_readable_by_all(path, team); }

  /// Calls `task` in one process, while the others wait for the `results`.
  template <class... Results>
  void once(FunctionRef<void()> task, Results&... results) const {
    team.reduce(
        [&] {
          if (team.is_first()) task();
        },
        results...);
  }

  /// Adds what it knows of the run to a summary.
  template <class Json>
  void describe(Json& summary) const {
    summary["ranks"] = team.ranks();
    if (!team.alone()) summary["received_bytes"] = team.each(team.link().received());
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
