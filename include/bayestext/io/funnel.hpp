#pragma once

#include <bayestext/core/team.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace bayestext::io {

/// Pours the bytes of all ranks into the first one's sink, in rank order and a little at a time.
/// Between the first `write` and `drain`, no other call may involve the team.
class Funnel {
 public:
  Funnel(const Team& team, std::function<void(std::string_view)> sink)
      : team_(team), sink_(std::move(sink)) {}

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

}  // namespace bayestext::io
