#pragma once

#include <bayestext/core/types.hpp>

#include <cstdint>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Numbers distinct pairs of 32-bit values from 0, in the order of their first `add`. It is looked
/// up for every token, where `std::unordered_map` takes several times as long.
class PairIndex {
 public:
  using Id = std::int32_t;
  static constexpr Id absent = -1;

  Id add(Id first, Id second) {
    if (2 * size() >= std::ssize(slots_)) grow();
    Slot& slot = slots_[place(first, second)];
    if (slot.id == absent) slot = {first, second, size_++};
    return slot.id;
  }

  [[nodiscard]] Id find(Id first, Id second) const { return slots_[place(first, second)].id; }
  [[nodiscard]] Index size() const { return size_; }

 private:
  struct Slot {
    Id first = 0;
    Id second = 0;
    Id id = absent;
  };

  [[nodiscard]] std::size_t place(Id first, Id second) const {
    const std::uint64_t key = (std::uint64_t{static_cast<std::uint32_t>(first)} << 32U) |
                              static_cast<std::uint32_t>(second);
    for (std::size_t i = ((key ^ (key >> 29U)) * 0x9e3779b97f4a7c15ULL) >> 32U;; ++i) {
      i &= slots_.size() - 1;
      const Slot& slot = slots_[i];
      if (slot.id == absent || (slot.first == first && slot.second == second)) return i;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.id != absent) slots_[place(slot.first, slot.second)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  Id size_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
