#pragma once

// Fits on many processes. Link the CMake target bayestext::mpi, and start the program with mpirun.

#include <bayestext/core/error.hpp>
#include <bayestext/parallel/memory.hpp>
#include <bayestext/parallel/team.hpp>
#include <bayestext/parallel/threads.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>

namespace bayestext::inline BAYESTEXT_WIDTH::mpi {

/// All processes of an MPI job. It starts and ends MPI, unless the program has started it.
class World : Team::Link {
 public:
  /// Unless OMP_NUM_THREADS is set, the ranks of one machine divide its cores between them.
  World() {
    int started = 0;
    MPI_Initialized(&started);
    owns_mpi_ = started == 0;
    int support = 0;
    if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_dup(MPI_COMM_WORLD, &all_);
    MPI_Comm_rank(all_, &rank_);
    MPI_Comm_size(all_, &ranks_);
    divide_cores();
  }

  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// After an exception the other ranks may never come, so it does not wait for them. The process
  /// should then exit, which makes mpirun end the job.
  ~World() override {
    if (std::uncaught_exceptions() > 0) return;
    MPI_Comm_free(&all_);
    if (owns_mpi_) MPI_Finalize();
  }

  /// It is valid for as long as this object lives.
  [[nodiscard]] Team team() { return {*this, rank_, ranks_}; }

  /// Ends all ranks at once.
  void abort(int status) const { MPI_Abort(all_, status); }

 private:
  /// MPI counts in `int`.
  static constexpr std::size_t most_bytes = 1U << 30U;

  static int piece(std::size_t size, std::size_t done) {
    return static_cast<int>(std::min(size - std::min(size, done), most_bytes));
  }

  static int peer(Index rank) {
    return rank == Team::nobody ? MPI_PROC_NULL : static_cast<int>(rank);
  }

  void divide_cores() {
    MPI_Comm machine = MPI_COMM_NULL;

    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int ranks_here = 1;
    MPI_Comm_size(machine, &ranks_here);
    bayestext::detail::processes_on_machine = ranks_here;
    MPI_Comm_free(&machine);
#ifdef _OPENMP
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return;  // NOLINT(concurrency-mt-unsafe)
    const auto cores = static_cast<int>(bayestext::detail::cores_within(
        bayestext::detail::cgroup_cores(), std::thread::hardware_concurrency()));
    omp_set_num_threads(std::clamp(cores / ranks_here, 1, omp_get_max_threads()));
#endif
  }

  std::string exchange(std::string_view bytes, Index to, Index from) override {
    const std::uint64_t size = bytes.size();
    std::uint64_t coming = 0;
    MPI_Sendrecv(&size, 1, MPI_UINT64_T, peer(to), 0, &coming, 1, MPI_UINT64_T, peer(from), 0, all_,
                 MPI_STATUS_IGNORE);
    std::string result(coming, '\0');
    for (std::size_t done = 0; done < std::max(size, coming); done += most_bytes) {
      MPI_Sendrecv(bytes.data() + std::min(done, bytes.size()), piece(size, done), MPI_BYTE,
                   done < size ? peer(to) : MPI_PROC_NULL, 0,
                   &result[std::min(done, result.size())], piece(coming, done), MPI_BYTE,
                   done < coming ? peer(from) : MPI_PROC_NULL, 0, all_, MPI_STATUS_IGNORE);
    }
    received_ += std::ssize(result);
    return result;
  }

  void broadcast(std::string& bytes, Index from) override {
    std::uint64_t size = bytes.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, peer(from), all_);
    bytes.resize(size);
    for (std::size_t done = 0; done < size; done += most_bytes) {
      MPI_Bcast(&bytes[done], piece(size, done), MPI_BYTE, peer(from), all_);
    }
    if (from != rank_) received_ += std::ssize(bytes);
  }

  void all_reduce(std::span<std::byte> numbers, Index width, bool floating) override {
    const std::array types{MPI_UINT32_T, MPI_UINT64_T, MPI_FLOAT, MPI_DOUBLE};
    for (std::size_t done = 0; done < numbers.size(); done += most_bytes) {
      MPI_Allreduce(MPI_IN_PLACE, &numbers[done],
                    piece(numbers.size(), done) / static_cast<int>(width),
                    types[(floating ? 2 : 0) + (width / 8)], MPI_SUM, all_);
    }
    received_ += std::ssize(numbers);
  }

  [[nodiscard]] Index received() const override { return received_; }

  MPI_Comm all_ = MPI_COMM_NULL;
  int rank_ = 0;
  int ranks_ = 1;
  bool owns_mpi_ = false;
  Index received_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::mpi
