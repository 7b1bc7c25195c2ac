#pragma once

// The only file of the program that differs between builds with and without MPI.

#include <bayestext/parallel/team.hpp>

#ifdef BAYESTEXT_MPI
#include <bayestext/mpi/world.hpp>
#endif

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

namespace bayestext::cli {

struct Outcome {
  int status = 0;
  /// Of this rank, which the others may not know of.
  std::optional<std::string> error = {};
};

inline int reported(const Outcome& outcome) {
  if (outcome.error) std::cerr << "bayestext: " + *outcome.error + '\n';
  return outcome.status;
}

/// By the variables of Open MPI, MPICH and Slurm. Starting MPI without need takes up to a second.
inline bool has_other_ranks() {
  const auto above_one = [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    return value != nullptr && std::string_view(value) != "1";
  };
  return above_one("OMPI_COMM_WORLD_SIZE") || above_one("PMI_SIZE") ||
         (above_one("PMIX_NAMESPACE") && above_one("SLURM_NTASKS"));
}

/// Runs `program` on the ranks that mpirun has started, or else alone. Returns the exit status.
inline int launch(FunctionRef<Outcome(const Team&)> program) {
  if (!has_other_ranks()) return reported(program(Team()));
#ifdef BAYESTEXT_MPI
  mpi::World world;
  const Outcome outcome = program(world.team());
  if (outcome.error) {
    // All ranks meet most errors. If the first has this one too, it ends the job meanwhile.
    if (!world.team().is_first()) std::this_thread::sleep_for(std::chrono::seconds(2));
    world.abort(reported(outcome));
  }
  return outcome.status;
#else
  return reported(
      {1, "was started on several ranks; expected one, or a build with -DBAYESTEXT_MPI=ON"});
#endif
}

}  // namespace bayestext::cli
