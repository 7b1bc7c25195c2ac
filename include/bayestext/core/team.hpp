#pragma once

#include <bayestext/core/parallel.hpp>
#include <bayestext/core/types.hpp>

#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace bayestext {

/// The processes, or ranks, that work on one fit. By default that is this process alone, and every
/// call here does nothing. Otherwise all ranks must make the same calls, each from its main thread.
class Team {
 public:
  static constexpr Index nobody = -1;

  /// Carries bytes between ranks; `mpi::World` is one.
  class Link {
   public:
    virtual ~Link() = default;
    /// Sends to one rank while it receives from another. Either may be `nobody`.
    virtual std::string exchange(std::string_view bytes, Index to, Index from) = 0;
    virtual void broadcast(std::string& bytes, Index from) = 0;
    /// Sums unsigned integers of `width` bytes, 4 or 8, over all ranks.
    virtual void add_up(std::span<std::byte> integers, Index width) = 0;
    /// The bytes that have come to this rank, with each sum counted once.
    [[nodiscard]] virtual Index received() const = 0;
  };

  Team() = default;
  Team(Link& link, Index rank, Index ranks, Index ranks_here)
      : link_(&link), rank_(rank), ranks_(ranks), ranks_here_(ranks_here) {}

  [[nodiscard]] Index rank() const { return rank_; }
  [[nodiscard]] Index ranks() const { return ranks_; }
  /// Those that share this machine's memory, this one included.
  [[nodiscard]] Index ranks_here() const { return ranks_here_; }
  [[nodiscard]] bool alone() const { return ranks_ == 1; }
  /// The first rank writes the files.
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  [[nodiscard]] Link& link() const { return *link_; }

  /// This rank's share of `size` items.
  [[nodiscard]] Range part_of(Index size) const { return even_part(size, ranks_, rank_); }

  /// Replaces each integer with its sum over the ranks.
  template <class Integers>
  void add_up(Integers&& values) const {
    static_assert(std::is_integral_v<std::remove_cvref_t<decltype(*values.data())>>);
    combine(values);
  }

  /// Gives each number to all ranks. At most one of them may hold anything but zero for it.
  template <class Numbers>
  void combine(Numbers&& values) const {
    static_assert(sizeof(*values.data()) == 4 || sizeof(*values.data()) == 8);
    if (alone()) return;
    link_->add_up(std::as_writable_bytes(std::span(values.data(), values.size())),
                  sizeof(*values.data()));
  }

  [[nodiscard]] Index sum(Index value) const {
    add_up(std::span(&value, 1));
    return value;
  }

  [[nodiscard]] bool any(bool value) const { return sum(value ? 1 : 0) > 0; }

  /// Returns once all ranks have come here.
  void wait() const { static_cast<void>(sum(0)); }

  /// Every rank's `value`.
  [[nodiscard]] std::vector<Index> each(Index value) const {
    std::vector<Index> values(ranks_);
    values[rank_] = value;
    add_up(values);
    return values;
  }

  /// The place of this rank's `size` items, if those of all ranks stand in rank order.
  [[nodiscard]] Range place(Index size) const {
    if (alone()) return {0, size};
    const std::vector<Index> sizes = each(size);
    const Index before = std::accumulate(sizes.begin(), sizes.begin() + rank_, Index{0});
    return {before, before + size};
  }

 private:
  Link* link_ = nullptr;
  Index rank_ = 0;
  Index ranks_ = 1;
  Index ranks_here_ = 1;
};

}  // namespace bayestext
