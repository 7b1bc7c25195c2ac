#pragma once

// The limits that a container or a batch system such as Slurm sets through Linux's control groups.

#include <bayestext/core/error.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <fstream>
#include <limits>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The first two numbers of a file, or -1 for those that it lacks.
inline std::array<double, 2> numbers_in(const std::string& path) {
  std::array<double, 2> numbers{-1, -1};
  std::ifstream file(path);
  for (double read = 0; double& number : numbers) number = file >> read ? read : number;
  return numbers;
}

/// The least `limit_in(folder)` over the process's own groups and all above them, in versions 1
/// and 2. The top always counts, since a container may have its own group mounted there.
[[gnu::cold]] inline double cgroup_limit(const std::string& root, const std::string& controller,
                                         FunctionRef<double(const std::string&)> limit_in) {
  std::array<std::string, 2> folders;  // In version 1 and 2.
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (controllers.empty()) folders[1] = group;
    if (concat(',', controllers, ',').contains(concat(',', controller, ','))) folders[0] = group;
  }
  double least = unlimited;
  for (std::string mount = concat(root, "/sys/fs/cgroup/", controller);
       std::string& folder : folders) {
    for (std::size_t end = folder.size(); end != std::string::npos; end = folder.rfind('/')) {
      folder.resize(end);
      least = std::min(least, limit_in(mount + folder));
    }
    mount.resize(mount.rfind('/'));
  }
  return least;
}

/// In bytes. `root` stands in for the top of the file system.
inline double cgroup_memory(const std::string& root = "") {
  return cgroup_limit(root, "memory", [](const std::string& folder) {
    const double bytes = std::max(numbers_in(folder + "/memory.max")[0],
                                  numbers_in(folder + "/memory.limit_in_bytes")[0]);
    return bytes >= 0 ? bytes : unlimited;
  });
}

/// The quota of processor time, in cores, which need not be whole.
inline double cgroup_cores(const std::string& root = "") {
  return cgroup_limit(root, "cpu", [](const std::string& folder) {
    auto [quota, period] = numbers_in(folder + "/cpu.max");
    if (period < 0) {
      quota = numbers_in(folder + "/cpu.cfs_quota_us")[0];
      period = numbers_in(folder + "/cpu.cfs_period_us")[0];
    }
    // Without a quota, version 1 has -1 and version 2 has "max".
    return quota > 0 && period > 0 ? quota / period : unlimited;
  });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
