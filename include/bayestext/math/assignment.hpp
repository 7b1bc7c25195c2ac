#pragma once

#include <bayestext/core/error.hpp>

#include <Eigen/Core>

#include <limits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A column for each row of a square table, all different, with the least total cost: the
/// Hungarian method, which adds one row at a time along a shortest augmenting path.
inline std::vector<Index> cheapest_assignment(const Eigen::ArrayXXd& cost) {
  const Index size = cost.rows();
  require_size("a row of costs", cost.cols(), size);
  if (!cost.allFinite()) fail("a cost is NaN or infinite; expected finite values");
  constexpr Index none = -1;
  std::vector<Index> column_of(size, none);
  std::vector<Index> row_of(size, none);
  Eigen::ArrayXd price = Eigen::ArrayXd::Zero(size);

  for (Index start = 0; start < size; ++start) {
    Eigen::ArrayXd distance = cost.row(start).transpose() - price;
    std::vector<Index> reached_from(size, start);
    Eigen::Array<bool, Eigen::Dynamic, 1> settled =
        Eigen::Array<bool, Eigen::Dynamic, 1>::Zero(size);
    Index column = 0;
    while (true) {
      settled.select(std::numeric_limits<double>::infinity(), distance).minCoeff(&column);
      const Index row = row_of[column];
      if (row == none) break;
      settled[column] = true;
      const double base = distance[column] - (cost(row, column) - price[column]);
      for (Index j = 0; j < size; ++j) {
        const double through = base + cost(row, j) - price[j];
        if (settled[j] || through >= distance[j]) continue;
        distance[j] = through;
        reached_from[j] = row;
      }
    }
    price += settled.select(distance - distance[column], 0);
    while (column != none) {
      row_of[column] = reached_from[column];
      column = std::exchange(column_of[row_of[column]], column);
    }
  }
  return column_of;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
