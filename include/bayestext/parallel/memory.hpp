#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/parallel/cgroup.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {
/// Those of this job, which share the machine's memory.
inline Index processes_on_machine = 1;
}  // namespace detail

/// As `ulimit -v` sets it, in bytes.
inline double address_space_limit() {
  rlimit process{};
  const bool limited = getrlimit(RLIMIT_AS, &process) == 0 && process.rlim_cur != RLIM_INFINITY;
  return limited ? static_cast<double>(process.rlim_cur) : detail::unlimited;
}

/// In bytes: the least of the machine's memory and the control groups', which a job may share, and
/// the process's address space.
inline double memory_limit() {
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return std::min(std::min(machine, detail::cgroup_memory()) /
                      static_cast<double>(detail::processes_on_machine),
                  address_space_limit());
}

/// What counts against that limit already, in bytes. Against an address space, so do the libraries
/// and the stacks that `threads` will need.
inline double memory_in_use(Index threads) {
  const auto [mapped, resident] = detail::numbers_in("/proc/self/statm");
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  if (address_space_limit() == detail::unlimited) return resident * page;
  rlimit stack{};
  const bool limited = getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur != RLIM_INFINITY;
  return (mapped * page) +
         (static_cast<double>(threads - 1) * (limited ? static_cast<double>(stack.rlim_cur) : 9e6));
}

inline bool fits_in_memory(double bytes) {
  constexpr double surely_fits = 1e8;
  return bytes <= surely_fits || bytes <= memory_limit();
}

/// Refuses work that cannot fit, before the system ends the program over it.
inline void require_memory(std::string_view what, double bytes) {
  if (!fits_in_memory(bytes)) {
    // What is in use differs by a few megabytes from run to run, so the figure leaves room.
    fail(what, " needs about ", std::ceil((bytes / 1e7) + 0.5) / 100,
         " GB of memory; expected at most the ", std::floor(memory_limit() / 1e7) / 100,
         " GB that this process may use");
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
