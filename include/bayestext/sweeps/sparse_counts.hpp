#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/parallel/threads.hpp>

#include <algorithm>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// One row's entries. An end mark follows them, with the component K and the count 1. The rest of
/// its vector has the component K and the count 0.
struct SparseRow {
  Count* size;
  Count* components;
  Count* counts;

  [[nodiscard]] Index vectors() const { return simd::vectors_for(*size + 1); }

  /// The next three keep the components in rising order.
  [[nodiscard]] Index find(Index k) const {
    simd::Ints lower{};
    for (Index v = 0, end = vectors(); v < end; ++v)
      lower -= simd::load(components, v) < static_cast<Count>(k);
    return simd::sum(lower);
  }

  void insert(Index entry, Index k) const {
    const Index end = ++*size;
    for (Count* list : {components, counts})
      std::copy_backward(list + entry, list + end, list + end + 1);
    components[entry] = static_cast<Count>(k);
    counts[entry] = 0;
  }

  void erase(Index entry) const {
    const Index end = (*size)-- + 2;
    for (Count* list : {components, counts}) std::copy(list + entry + 1, list + end, list + entry);
  }

  void pack(std::vector<Count>& out) const {
    out.push_back(*size);
    for (const Count* list : {components, counts}) out.insert(out.end(), list, list + *size);
  }

  /// Takes what `pack` wrote, and zeroes the old entries in `dense`. Returns the end of it.
  const Count* unpack(const Count* in, std::span<Count> dense) const {
    for (Index i = 0; i < *size; ++i) dense[components[i]] = 0;
    std::fill_n(components, *size, std::ssize(dense));
    std::fill_n(counts, *size + 1, 0);
    *size = *in++;
    for (Count* list : {components, counts}) in = std::ranges::copy_n(in, *size, list).in;
    counts[*size] = 1;
    return in;
  }
};

/// The nonzero entries of a table of counts, for a sweep to work on.
class SparseCounts {
 public:
  SparseCounts() = default;

  /// Row r gets room for `most(r)` entries.
  SparseCounts(const Rows<Count>& table, FunctionRef<Index(Index)> most, Index threads)
      : starts_(table.rows() + 1) {
    for (Index r = 0; r < table.rows(); ++r) {
      const Index room = simd::vectors_for(std::min(table.columns(), most(r)) + 2) * simd::width;
      starts_[r + 1] = starts_[r] + (2 * room) + 1;
    }
    cells_.resize(starts_.back());
    parallel_ranges(table.rows(), table.columns(), threads, [&](Range rows) {
      for (Index r = rows.begin; r < rows.end; ++r) {
        const SparseRow row = (*this)[r];
        std::fill(row.components, row.counts, table.columns());
        simd::for_each_count(table[r], [&](Index k, Count count) {
          row.components[*row.size] = static_cast<Count>(k);
          row.counts[(*row.size)++] = count;
        });
        row.counts[*row.size] = 1;
      }
    });
  }

  SparseRow operator[](Index r) {
    Count* size = &cells_[starts_[r]];
    return {size, size + 1, size + 1 + ((starts_[r + 1] - starts_[r]) >> 1U)};
  }

  /// Three steps, each of which needs the one before to have arrived.
  void prefetch_start(Index r) const { simd::prefetch(&starts_[r]); }
  void prefetch_size(Index r) { simd::prefetch(&cells_[starts_[r]]); }
  void prefetch_entries(Index r) {
    constexpr Index line = cache_line / Index{sizeof(Count)};
    const SparseRow row = (*this)[r];
    // A loop of the row's own length would be mispredicted.
    for (Index i = 0; i < 4; ++i) {
      simd::prefetch(row.components + std::min<Index>((i + 1) * line, *row.size));
      simd::prefetch(row.counts + std::min<Index>(i * line, *row.size));
    }
  }

  /// Copies the entries into `table`. One that a sweep drops, it must set to zero there itself.
  void write(Rows<Count>& table, Index threads) {
    parallel_ranges(table.rows(), 64, threads, [&](Range rows) {
      for (Index r = rows.begin; r < rows.end; ++r) {
        const auto [size, components, counts] = (*this)[r];
        Count* dense = table.padded(r);
        for (Index i = 0, end = *size; i < end; ++i) dense[components[i]] = counts[i];
      }
    });
  }

 private:
  std::vector<Index> starts_;
  TableVector<Count> cells_;
};

/// The nonzero counts, and the state that they were listed for.
struct SparseLists {
  SparseCounts by_word;
  SparseCounts by_context;
  Corpus corpus;
  std::vector<Component> components;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
