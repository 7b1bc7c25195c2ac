#pragma once

// Ways to move values between the ranks of a `Team`. A value is plain bytes, a vector of such, or
// anything that a `State` takes.

#include <bayestext/core/state.hpp>
#include <bayestext/core/team.hpp>

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace bayestext {
namespace detail {

class Message : State::Store {
 public:
  template <class... Values>
  static std::string pack(Values&... values) {
    Message message({}, false);
    (message.carry(values), ...);
    return std::move(message.bytes_);
  }

  template <class... Values>
  static void unpack(std::string bytes, Values&... values) {
    Message message(std::move(bytes), true);
    (message.carry(values), ...);
  }

 private:
  Message(std::string bytes, bool loading) : bytes_(std::move(bytes)), loading_(loading) {}

  template <class T>
  void carry(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      transfer(std::as_writable_bytes(std::span(&value, 1)));
    } else {
      State(*this, loading_)("value", value);
    }
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void carry(std::vector<T>& values) {
    values.resize(open({}, {}, std::ssize(values)));
    transfer(std::as_writable_bytes(std::span(values)));
  }

  Index open(const std::string& /*name*/, State::Type /*type*/, Index count) override {
    carry(count);
    return count;
  }

  void transfer(std::span<std::byte> bytes) override {
    auto* text = reinterpret_cast<char*>(bytes.data());
    if (loading_) {
      require_size("a message between ranks",
                   static_cast<Index>(bytes_.copy(text, bytes.size(), at_)), std::ssize(bytes));
      at_ += bytes.size();
    } else {
      bytes_.append(text, bytes.size());
    }
  }

  [[nodiscard]] Index arrays() const override { return std::ssize(bytes_); }

  std::string bytes_;
  std::size_t at_ = 0;
  bool loading_;
};

template <class T>
void append(std::vector<T>& all, std::vector<T> more) {
  if (all.empty()) {
    all = std::move(more);
  } else {
    all.insert(all.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
  }
}

}  // namespace detail

/// Gives all ranks the `values` of rank `from`.
template <class... Values>
void broadcast(const Team& team, Index from, Values&... values) {
  if (team.alone()) return;
  std::string bytes = team.rank() == from ? detail::Message::pack(values...) : std::string();
  team.link().broadcast(bytes, from);
  if (team.rank() != from) detail::Message::unpack(std::move(bytes), values...);
}

/// Sends `value` to one rank, and returns that of another.
template <class T>
T swap_with(const Team& team, T value, Index to, Index from) {
  std::string bytes = team.link().exchange(detail::Message::pack(value), to, from);
  value = T();
  detail::Message::unpack(std::move(bytes), value);
  return value;
}

/// Lets a loop over all contexts run through the ranks in turn. Each calls `turn()` with `values`
/// as the rank before left them, and all end with those of the last. So even rounding does not
/// depend on the number of ranks.
template <class Turn, class... Values>
void relay(const Team& team, const Turn& turn, Values&... values) {
  if (!team.is_first()) {
    detail::Message::unpack(team.link().exchange({}, Team::nobody, team.rank() - 1), values...);
  }
  turn();
  if (team.rank() + 1 < team.ranks()) {
    team.link().exchange(detail::Message::pack(values...), team.rank() + 1, Team::nobody);
  }
  broadcast(team, team.ranks() - 1, values...);
}

/// `parallel_sum` over the tasks of all ranks.
template <class Total, class Task>
Total team_sum(const Team& team, Index tasks, Index threads, Total total, const Task& task) {
  const std::vector<Total> parts = parallel_results<Total>(tasks, threads, task);
  relay(
      team,
      [&] {
        for (const Total& part : parts) total += part;
      },
      total);
  return total;
}

/// Gives all ranks what `make()` returns on the one rank that `holds` what it needs.
template <class Make>
auto from_holder(const Team& team, bool holds, const Make& make) {
  auto value = holds ? make() : decltype(make())();
  broadcast(team, team.sum(holds ? team.rank() : 0), value);
  return value;
}

/// The items of all ranks, in rank order, on every rank.
template <class T>
std::vector<T> gather(const Team& team, std::vector<T> own) {
  std::vector<T> all;
  for (Index from = 0; from < team.ranks(); ++from) {
    std::vector<T> part;
    if (from == team.rank()) part.swap(own);
    broadcast(team, from, part);
    detail::append(all, std::move(part));
  }
  return all;
}

/// Sends `parcel(r)` to each rank r. Returns the items that came here, in their senders' order.
template <class Parcel>
auto deliver(const Team& team, const Parcel& parcel) {
  std::vector<decltype(parcel(0))> received(team.ranks());
  for (Index shift = 1; shift < team.ranks(); ++shift) {
    const Index to = (team.rank() + shift) % team.ranks();
    const Index from = (team.rank() + team.ranks() - shift) % team.ranks();
    received[from] = swap_with(team, parcel(to), to, from);
  }
  received[team.rank()] = parcel(team.rank());
  decltype(parcel(0)) all;
  for (auto& part : received) detail::append(all, std::move(part));
  return all;
}

/// Moves items between the ranks, and keeps their order, until this one has `size`. A list that is
/// empty on all ranks stays so.
template <class T>
void redeal(const Team& team, std::vector<T>& items, Index size) {
  if (team.alone()) return;
  const Range own = team.place(std::ssize(items));
  std::vector<Index> ends = team.each(size);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const auto before = [&](Index rank) {
    const Index place = std::clamp(rank == 0 ? 0 : ends[rank - 1], own.begin, own.end);
    return std::move_iterator(items.begin() + (place - own.begin));
  };
  items = deliver(team, [&](Index to) { return std::vector<T>(before(to), before(to + 1)); });
}

/// The same, until all have about as many.
template <class T>
void redeal_evenly(const Team& team, std::vector<T>& items) {
  redeal(team, items, team.part_of(team.sum(std::ssize(items))).size());
}

}  // namespace bayestext
