#pragma once

#include <bayestext/core/state.hpp>
#include <bayestext/core/table_allocator.hpp>
#include <bayestext/core/types.hpp>
#include <bayestext/math/simd.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <concepts>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// In rows that start `stride` apart, column k takes the values of column `order[k]`.
template <class T>
void reorder_columns(std::span<T> cells, std::span<const Index> order, Index stride) {
  std::vector<T> old(order.size());
  for (Index row = 0; row < std::ssize(cells); row += stride) {
    std::copy_n(&cells[row], old.size(), old.data());
    for (std::size_t k = 0; k < order.size(); ++k) cells[row + k] = old[order[k]];
  }
}

/// A table whose rows are aligned and padded to whole vectors.
template <class T>
class Rows {
 public:
  Rows() = default;
  /// With `whole_lines`, no two rows share a cache line, so threads can write to neighbours.
  Rows(Index rows, Index columns, T value = 0, bool whole_lines = false)
      : rows_(rows),
        columns_(columns),
        stride_(stride_for(simd::vectors_for<T>(columns), whole_lines)),
        cells_(rows * stride_, value) {}

  static constexpr Index stride_for(Index vectors, bool whole_lines) {
    const Index unit = whole_lines ? cache_line / simd::bytes : 1;
    return (vectors + unit - 1) / unit * unit * simd::width_of<T>;
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Index vectors() const { return simd::vectors_for<T>(columns_); }

  /// A row without its padding.
  std::span<T> operator[](Index row) { return {padded(row), static_cast<std::size_t>(columns_)}; }
  std::span<const T> operator[](Index row) const {
    return {padded(row), static_cast<std::size_t>(columns_)};
  }

  [[nodiscard]] T* padded(Index row) { return cells_.data() + (row * stride_); }
  [[nodiscard]] const T* padded(Index row) const { return cells_.data() + (row * stride_); }

  [[nodiscard]] simd::Vector<T> load(Index row, Index v) const {
    return simd::load(padded(row), v);
  }
  void store(Index row, Index v, simd::Vector<T> values) { simd::store(padded(row), v, values); }

  /// All rows, with their padding.
  [[nodiscard]] std::span<T> cells() { return cells_; }

  void fill(T value) { std::ranges::fill(cells_, value); }

  /// Column k takes the values of column `order[k]`.
  void reorder_columns(std::span<const Index> order) {
    bayestext::reorder_columns(cells(), order, stride_);
  }

  /// Converts `values`, which may be any indexable sequence, into a row.
  template <class Values>
  void assign(Index row, const Values& values) {
    for (Index k = 0; k < columns_; ++k) padded(row)[k] = static_cast<T>(values[k]);
  }

  void state(State& state) {
    state.table<T>(
        {rows_, columns_}, [&](std::array<Index, 2> shape) { *this = Rows(shape[0], shape[1]); },
        [&](Index row) { return (*this)[row]; });
    if constexpr (std::floating_point<T>) {
      if (!state.loading()) return;
      for (const T value : cells_) require_finite("a saved value", value);
    }
  }

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  Index stride_ = 0;
  TableVector<T> cells_;
};

/// A contiguous Eigen array or standard container as a span.
template <class Values>
auto as_span(Values& values) {
  return std::span(values.data(), static_cast<std::size_t>(values.size()));
}

/// A span as an Eigen array.
template <class T>
auto as_array(std::span<T> values) {
  using Array = Eigen::Array<std::remove_const_t<T>, Eigen::Dynamic, 1>;
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const Array, Array>>(values.data(),
                                                                                std::ssize(values));
}

/// Eigen's sum of a span would round differently at different addresses, and so on different
/// threads.
template <std::floating_point Real>
Real sum_of(std::span<const Real> values) {
  simd::Vector<Real> sums{};
  for (Index v = 0; v < simd::vectors_for<Real>(std::ssize(values)); ++v)
    sums += simd::load(values, v);
  return simd::sum(sums);
}

/// Scales `values` so that they add up to `total`.
template <std::floating_point Real>
void normalise(std::span<Real> values, double total = 1) {
  const Index vectors = simd::vectors_for<Real>(std::ssize(values));
  const Real divisor = sum_of<Real>(values) / static_cast<Real>(total);
  for (Index v = 0; v < vectors; ++v) simd::store(values, v, simd::load(values, v) / divisor);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
