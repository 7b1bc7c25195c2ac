#pragma once

#include <bayestext/core/message.hpp>

#include <concepts>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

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
    /// Sums numbers of `width` bytes, 4 or 8, over all ranks.
    virtual void all_reduce(std::span<std::byte> numbers, Index width, bool floating) = 0;
    /// The bytes that have come to this rank, with each sum counted once.
    [[nodiscard]] virtual Index received() const = 0;
  };

  Team() = default;
  Team(Link& link, Index rank, Index ranks) : link_(&link), rank_(rank), ranks_(ranks) {}

  [[nodiscard]] Index rank() const { return rank_; }
  [[nodiscard]] Index ranks() const { return ranks_; }
  [[nodiscard]] bool alone() const { return ranks_ == 1; }
  /// The first rank writes the files.
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  [[nodiscard]] Link& link() const { return *link_; }

  /// This rank's share of `size` items.
  [[nodiscard]] Range part_of(Index size) const { return even_part(size, ranks_, rank_); }

  /// Lets a loop over all contexts run through the ranks in turn. Each calls `add_own()` with
  /// `totals` as the rank before left them, and all end with those of the last. So even rounding
  /// does not depend on the number of ranks.
  template <class... Totals>
  void reduce(FunctionRef<void()> add_own, Totals&... totals) const {
    relay(add_own, [&]([[maybe_unused]] detail::Message& message) { (message(totals), ...); });
  }

  /// A quicker form for an array, whose numbers it replaces with their sums over the ranks.
  /// Rounding could show, unless they are integers or only one rank has each.
  template <class Numbers>
    requires requires(Numbers numbers) { numbers.data(); }
  void reduce(Numbers&& numbers) const {
    using Number = std::remove_cvref_t<decltype(*numbers.data())>;
    static_assert(sizeof(Number) == 4 || sizeof(Number) == 8);
    if (alone()) return;
    link_->all_reduce(
        {reinterpret_cast<std::byte*>(numbers.data()), numbers.size() * sizeof(Number)},
        sizeof(Number), std::floating_point<Number>);
  }

  /// And for one count.
  [[nodiscard]] Index reduce(Index count) const {
    reduce(std::span(&count, 1));
    return count;
  }

  [[nodiscard]] bool any(bool value) const { return reduce(value ? 1 : 0) > 0; }

  /// Returns once all ranks have come here.
  void wait() const { static_cast<void>(reduce(0)); }

  /// Every rank's `value`.
  [[nodiscard]] std::vector<Index> each(Index value) const {
    std::vector<Index> values(ranks_);
    values[rank_] = value;
    reduce(values);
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
  [[gnu::noinline]] void relay(FunctionRef<void()> add_own, detail::Message::Carry totals) const {
    if (!is_first()) detail::Message::unpack(link_->exchange({}, nobody, rank_ - 1), totals);
    add_own();
    if (alone()) return;
    std::string bytes = detail::Message::pack(totals);
    if (rank_ + 1 < ranks_) link_->exchange(bytes, rank_ + 1, nobody);
    link_->broadcast(bytes, ranks_ - 1);
    detail::Message::unpack(std::move(bytes), totals);
  }

  Link* link_ = nullptr;
  Index rank_ = 0;
  Index ranks_ = 1;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
