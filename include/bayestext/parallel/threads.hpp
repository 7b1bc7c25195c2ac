#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/types.hpp>
#include <bayestext/parallel/cgroup.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

/// As many of `cores` as a quota of processor time can keep busy, with a part of one as a whole.
inline Index cores_within(double quota, Index cores) {
  return static_cast<Index>(std::min(std::ceil(quota), static_cast<double>(cores)));
}

}  // namespace detail

/// The cores that this process may use, within its control groups' quota; 1 in a build without
/// OpenMP.
inline Index available_threads() {
#ifdef _OPENMP
  static const double quota = detail::cgroup_cores();
  return detail::cores_within(quota, omp_get_max_threads());
#else
  return 1;
#endif
}

/// Checks a number of threads, where 0 stands for all.
inline Index threads_or_all(Index threads) {
  require_between("the number of threads", threads, 0, limits::threads);
  return threads > 0 ? threads : available_threads();
}

#ifdef _OPENMP
namespace detail {

/// Each thread starts on its own run of tasks and then helps the others. So from loop to loop, a
/// part of the data stays in one core's cache.
inline void share_tasks(Index tasks, Index threads, FunctionRef<void(Index)> task) {
  struct alignas(cache_line) Run {
    std::atomic<Index> taken = 0;
  };
  std::vector<Run> runs(threads);
  std::exception_ptr error;
  Index failed = tasks;
#pragma omp parallel num_threads(threads)
  for (Index helped = 0; helped < threads; ++helped) {
    const Index owner = (omp_get_thread_num() + helped) % threads;
    const Range own = even_part(tasks, threads, owner);
    while (runs[owner].taken < own.size()) {
      const Index i = own.begin + runs[owner].taken++;
      try {
        if (i < own.end) task(i);
      } catch (...) {
#pragma omp critical(bayestext_error)
        if (i < failed) {
          failed = i;
          error = std::current_exception();
        }
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace detail
#endif

/// Calls `task(i)` for each i below `tasks`. If any throw, rethrows the error of the lowest i.
inline void parallel_for(Index tasks, [[maybe_unused]] Index threads,
                         FunctionRef<void(Index)> task) {
#ifdef _OPENMP
  if (threads > 1 && tasks > 1) {
    detail::share_tasks(tasks, threads, task);
    return;
  }
#endif
  for (Index i = 0; i < tasks; ++i) task(i);
}

/// Adds `task(i)` to `total` in order of i, so that rounding does not depend on the threads.
template <class Total, class Task>
Total parallel_sum(Index tasks, Index threads, Total total, const Task& task) {
  std::vector<Total> parts(tasks);
  parallel_for(tasks, threads, [&](Index i) { parts[i] = task(i); });
  for (const Total& part : parts) total += part;
  return total;
}

/// How many tasks to make of `cells` table cells: enough to balance, each worth its overhead.
inline Index task_count(Index cells) { return std::clamp<Index>(cells / 16384, 1, 256); }

/// Calls `task(range)` for runs of `size` items, each of which is worth `cells` table cells.
inline void parallel_ranges(Index size, Index cells, Index threads, FunctionRef<void(Range)> task) {
  const Index tasks = task_count(size * cells);
  parallel_for(tasks, threads, [&](Index i) { task(even_part(size, tasks, i)); });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
