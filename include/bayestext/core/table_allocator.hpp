#pragma once

#include <bayestext/core/types.hpp>

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <type_traits>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Aligns to cache lines. Large tables are read at random, so they also ask for huge pages.
template <class T>
struct TableAllocator {
  using value_type = T;

  TableAllocator() = default;
  template <class Other>
  TableAllocator(const TableAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t size) {
    void* memory = ::operator new(size * sizeof(T), alignment(size));
#ifdef MADV_HUGEPAGE
    if (is_large(size)) madvise(memory, size * sizeof(T), MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t size) { ::operator delete(memory, alignment(size)); }

  /// Numbers start at zero. Structs are scratch space, which is written before it is read.
  template <class Value>
    requires(!std::is_arithmetic_v<Value>)
  void construct(Value* /*place*/) {
    static_assert(std::is_trivially_copyable_v<Value>);
  }

  bool operator==(const TableAllocator&) const = default;

 private:
  static constexpr std::size_t huge_page = 2U << 20U;

  static bool is_large(std::size_t size) { return size * sizeof(T) >= huge_page; }
  static std::align_val_t alignment(std::size_t size) {
    return std::align_val_t{is_large(size) ? huge_page : cache_line};
  }
};

template <class T>
using TableVector = std::vector<T, TableAllocator<T>>;

/// For at least `size` structs. What `scratch` held may be lost.
template <class T>
void make_room(TableVector<T>& scratch, Index size) {
  if (std::ssize(scratch) >= size) return;
  scratch.clear();
  scratch.resize(size);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
