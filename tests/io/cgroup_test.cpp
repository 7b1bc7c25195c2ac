#include "support/check.hpp"
#include "support/files.hpp"

#include <bayestext/parallel/cgroup.hpp>
#include <bayestext/parallel/threads.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <utility>

namespace bayestext::test {
namespace {

using bayestext::detail::unlimited;
using BytesAndCores = std::pair<double, double>;

/// The limits of a process in `groups`, on a system with these `files` in /sys/fs/cgroup.
BytesAndCores mock_limits(const std::string& groups, std::map<std::string, std::string> files) {
  const Scratch scratch;
  files["../../../proc/self/cgroup"] = groups;
  for (const auto& [name, text] : files) {
    const std::filesystem::path file = (scratch / "sys/fs/cgroup" / name).lexically_normal();
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text << '\n';
  }
  const std::string root = scratch / ".";
  return {bayestext::detail::cgroup_memory(root), bayestext::detail::cgroup_cores(root)};
}

}  // namespace

TEST_CASE("the least limit above a nested cgroup of version 2 counts") {
  const std::map<std::string, std::string> files{
      {"slurm/memory.max", "64000000000"},
      {"slurm/cpu.max", "800000 100000"},
      {"slurm/job:7/memory.max", "5000000000"},
      {"slurm/job:7/cpu.max", "max 100000"},
      {"slurm/job:7/step/memory.max", "max"},
      {"slurm/job:7/step/cpu.max", "125000 50000"},
      {"slurm/job:7/step/task/memory.max", "9000000000"},
      {"slurm/job:8/memory.max", "1000"},
  };
  CHECK(mock_limits("0::/slurm/job:7/step/task", files) == BytesAndCores(5e9, 2.5));
  CHECK(mock_limits("0::/slurm/job:7", files) == BytesAndCores(5e9, 8));
  CHECK(mock_limits("0::/", files) == BytesAndCores(unlimited, unlimited));
}

TEST_CASE("each controller of version 1 has its own nested cgroup") {
  const std::string groups = "5:cpu,cpuacct:/a/b\n4:memory:/job/step\n3:cpuset:/other\n0::/";
  CHECK(mock_limits(groups, {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                             {"memory/job/memory.limit_in_bytes", "3000000000"},
                             {"memory/job/step/memory.limit_in_bytes", "4000000000"},
                             {"memory/a/memory.limit_in_bytes", "1000"},
                             {"cpu/a/cpu.cfs_quota_us", "300000"},
                             {"cpu/a/cpu.cfs_period_us", "100000"},
                             {"cpu/a/b/cpu.cfs_quota_us", "-1"},
                             {"cpu/a/b/cpu.cfs_period_us", "100000"},
                             {"cpu/other/cpu.cfs_quota_us", "100000"},
                             {"cpu/other/cpu.cfs_period_us", "100000"}}) == BytesAndCores(3e9, 3));
}

TEST_CASE("a container's cgroup counts where it is mounted as the top") {
  CHECK(mock_limits("4:memory:/docker/abc", {{"memory/memory.limit_in_bytes", "2000"}}) ==
        BytesAndCores(2000, unlimited));
  const std::string groups = GENERATE("0::/", "");
  CHECK(mock_limits(groups, {{"memory.max", "2000"}, {"cpu.max", "50000 100000"}}) ==
        BytesAndCores(2000, 0.5));
}

TEST_CASE("missing or unreadable cgroup files set no limit") {
  CHECK(mock_limits("", {}) == BytesAndCores(unlimited, unlimited));
  CHECK(mock_limits("0::/a", {{"a/memory.max", ""}, {"a/cpu.max", "100000"}}) ==
        BytesAndCores(unlimited, unlimited));
}

TEST_CASE("a quota of processor time rounds up to whole threads") {
  using bayestext::detail::cores_within;
  CHECK(cores_within(0.5, 8) == 1);
  CHECK(cores_within(2.5, 8) == 3);
  CHECK(cores_within(16, 8) == 8);
  CHECK(cores_within(unlimited, 8) == 8);
}

}  // namespace bayestext::test
