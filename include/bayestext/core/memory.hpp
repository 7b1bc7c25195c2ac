#pragma once

#include <bayestext/core/error.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <string_view>

namespace bayestext {

/// In bytes: the least of the machine's memory, the container's and the process's address space.
inline double memory_limit() {
  double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(path) >> bytes) limit = std::min(limit, bytes);
  }
  rlimit process{};
  if (getrlimit(RLIMIT_AS, &process) != 0) return limit;
  return std::min(limit, static_cast<double>(process.rlim_cur));
}

/// Refuses work that cannot fit, before the system ends the program over it.
inline void require_memory(std::string_view what, double bytes) {
  constexpr double surely_fits = 1e8;
  if (bytes > surely_fits && bytes > memory_limit()) {
    fail(what, " needs about ", std::fixed, std::setprecision(1), bytes / 1e9,
         " GB of memory; expected at most the ", memory_limit() / 1e9,
         " GB that this process may use");
  }
}

}  // namespace bayestext
