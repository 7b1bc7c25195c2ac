#pragma once

#include <bayestext/core/team.hpp>

#include <functional>
#include <optional>
#include <string>

namespace bayestext::cli {

struct Outcome {
  int status = 0;
  /// Of this rank, which the others may not know of.
  std::optional<std::string> error = {};
};

/// Runs `program` on the ranks that mpirun has started, or else alone. Returns the exit status.
int launch(const std::function<Outcome(const Team&)>& program);

}  // namespace bayestext::cli
