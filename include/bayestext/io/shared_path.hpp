#pragma once

// Files that the ranks of a team share.

#include <bayestext/parallel/team.hpp>

#include <concepts>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

using Path = std::filesystem::path;

/// A file that the ranks of a team write or read together. All make the same calls, and the first
/// one does the writing. A plain path stands for this process alone.
struct SharedPath {
  template <std::convertible_to<Path> Name>
  SharedPath(Name name, const Team& ranks = {}) : path(std::move(name)), team(ranks) {}

  [[nodiscard]] bool writes() const { return team.is_first(); }
  [[nodiscard]] Index parts() const { return team.ranks(); }
  void wait() const { team.wait(); }

  Path path;
  Team team;
};

/// Pours the bytes of all ranks into the first one's sink, in rank order and a little at a time.
/// Between the first `write` and `drain`, no other call may involve the team.
class Funnel {
 public:
  Funnel(const SharedPath& file, std::function<void(std::string_view)> sink)
      : team_(file.team), sink_(std::move(sink)) {}

  void write(std::string_view bytes) {
    if (team_.is_first()) {
      sink_(bytes);
      return;
    }
    for (std::size_t done = 0; done < bytes.size(); done += chunk) {
      waiting_ += bytes.substr(done, chunk);
      if (waiting_.size() >= chunk) send();
    }
  }

  void drain() {
    if (!team_.is_first()) {
      if (!waiting_.empty()) send();
      send();  // An empty message marks the end.
      return;
    }
    for (Index from = 1; from < team_.ranks();) {
      const std::string bytes = team_.link().exchange({}, Team::nobody, from);
      sink_(bytes);
      if (bytes.empty()) ++from;
    }
  }

 private:
  static constexpr std::size_t chunk = 1U << 20U;

  void send() {
    team_.link().exchange(waiting_, 0, Team::nobody);
    waiting_.clear();
  }

  Team team_;
  std::function<void(std::string_view)> sink_;
  std::string waiting_;
};

/// A pipe reaches one rank at most, and the others would read nothing from it.
inline void require_readable_by_all(const Path& path, const Team& team) {
  std::error_code unknown;
  if (team.alone()) return;
  if (std::filesystem::is_other(path, unknown) || path == "/dev/stdin") {
    fail(path.string(), ": is no ordinary file; expected one that all ", team.ranks(),
         " ranks can open");
  }
}

/// The files that this rank is to read.
inline std::span<const Path> own_paths(std::span<const Path> paths, const Team& team) {
  for (const Path& path : paths) require_readable_by_all(path, team);
  const Range own = team.part_of(std::ssize(paths));
  return paths.subspan(own.begin, own.size());
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
