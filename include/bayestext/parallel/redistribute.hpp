#pragma once

// Moving lists between the ranks of a `Team`.

#include <bayestext/core/digest.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/parallel/team.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

/// Sends `parcel(r)` to each rank r. Writes what comes, in its senders' order, to `room(bytes)`.
inline void exchange_bytes(const Team& team, FunctionRef<std::string_view(Index)> parcel,
                           FunctionRef<void*(std::size_t)> room) {
  std::vector<std::string> received(team.ranks());
  std::size_t bytes = 0;
  for (Index shift = 0; shift < team.ranks(); ++shift) {
    const Index to = (team.rank() + shift) % team.ranks();
    const Index from = (team.rank() + team.ranks() - shift) % team.ranks();
    received[from] =
        shift == 0 ? std::string(parcel(to)) : team.link().exchange(parcel(to), to, from);
    bytes += received[from].size();
  }
  for (auto* out = static_cast<char*>(room(bytes)); const std::string& part : received)
    out += part.copy(out, part.size());
}

}  // namespace detail

/// Replaces `items` with what all ranks have as `parcel(r)` for this rank r, in their order.
template <class T>
  requires std::is_trivially_copyable_v<T>
void all_to_all(const Team& team, std::vector<T>& items,
                FunctionRef<std::span<const std::type_identity_t<T>>(Index)> parcel) {
  const auto as_bytes = [&](Index to) {
    return std::string_view(reinterpret_cast<const char*>(parcel(to).data()),
                            parcel(to).size_bytes());
  };
  detail::exchange_bytes(team, as_bytes, [&](std::size_t bytes) {
    return (items = std::vector<T>(bytes / sizeof(T))).data();
  });
}

/// Moves each item to the rank `holder(item)`.
template <class T, class Holder>
void scatter(const Team& team, std::vector<T>& items, const Holder& holder) {
  if (team.alone()) return;
  std::vector<std::vector<T>> parcels(team.ranks());
  for (const T& item : std::exchange(items, {})) parcels[holder(item)].push_back(item);
  all_to_all(team, items, [&](Index to) { return std::span(parcels[to]); });
}

/// Moves items between the ranks, and keeps their order, until this one has `size`. A list that is
/// empty on all ranks stays so.
template <class T>
void redistribute(const Team& team, std::vector<T>& items, Index size) {
  if (team.alone()) return;
  const Range own = team.place(std::ssize(items));
  std::vector<Index> ends = team.each(size);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const auto before = [&](Index rank) {
    return items.data() +
           (std::clamp(rank == 0 ? 0 : ends[rank - 1], own.begin, own.end) - own.begin);
  };
  all_to_all(team, items, [&](Index to) { return std::span<const T>(before(to), before(to + 1)); });
}

inline void redistribute(const Team& team, std::vector<std::string>& texts, Index size) {
  if (team.alone()) return;
  std::vector<Index> lengths(texts.size());
  std::vector<char> letters;
  for (Index i = 0; const std::string& text : std::exchange(texts, {})) {
    lengths[i++] = std::ssize(text);
    letters.resize(letters.size() + text.size());
    text.copy(letters.data() + letters.size() - text.size(), text.size());
  }
  redistribute(team, lengths, size);
  redistribute(team, letters, std::accumulate(lengths.begin(), lengths.end(), Index{0}));
  texts.resize(lengths.size());
  const char* next = letters.data();
  for (std::size_t i = 0; i < texts.size(); next += lengths[i++]) texts[i].assign(next, lengths[i]);
}

/// One of the items that `find_repeats` compares.
struct Occurrence {
  Digest digest;
  /// Of equal items, the one with the lowest order and then the lowest place is the original.
  Index order = 0;
  /// Among the items of all ranks.
  Index place = 0;

  auto operator<=>(const Occurrence&) const = default;
};

/// The places of the items that repeat another, of all ranks and in rising order.
inline std::vector<Index> find_repeats(const Team& team, std::vector<Occurrence> items) {
  scatter(team, items, [&](const Occurrence& item) { return item.digest.murmur % team.ranks(); });
  sort_by(items, std::identity());
  std::vector<Index> places;
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (items[i].digest == items[i - 1].digest) places.push_back(items[i].place);
  }
  team.reduce([&, own = std::exchange(places, {})] { places.append_range(own); }, places);
  sort_by(places, std::identity());
  return places;
}

/// The same for items that are equal if their `content(i)` is. Empty ones repeat nothing.
template <class Content>
std::vector<Index> find_repeats(const Team& team, Index size, const Content& content) {
  const Index first = team.place(size).begin;
  std::vector<Occurrence> items;
  for (Index i = 0; i < size; ++i) {
    if (!content(i).empty()) items.push_back({Digest(content(i)), 0, first + i});
  }
  return find_repeats(team, std::move(items));
}

/// Removes this rank's items at those rising `places`. A list that is empty on all ranks stays so.
template <class T>
void erase_places(const Team& team, std::vector<T>& items, std::span<const Index> places) {
  const Index first = team.place(std::ssize(items)).begin;
  std::vector<T> kept;
  for (Index place = first; T& item : items) {
    if (!std::ranges::binary_search(places, place++)) kept.push_back(std::move(item));
  }
  items = std::move(kept);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
