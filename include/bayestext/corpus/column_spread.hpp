#pragma once

#include <bayestext/corpus/corpus.hpp>

#include <cmath>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct ColumnSpread {
  double mean = 0;
  double deviation = 0;
};

/// The mean and standard deviation of a column of numbers over all documents. NaN does not count.
inline ColumnSpread spread_of(const Corpus& corpus, const std::string& column) {
  double count = 0;
  double mean = 0;
  double squares = 0;
  const auto add_own = [&] {
    for (const double value : corpus.columns().numbers(column)) {
      if (std::isnan(value)) continue;
      const double distance = require_finite(column, value) - mean;
      mean += distance / ++count;
      squares += distance * (value - mean);
    }
  };
  corpus.reduce(add_own, count, mean, squares);
  if (squares == 0)
    fail("every document has ", mean, " as its ", column, "; expected a column that varies");
  return {mean, require_finite("the spread of " + column, std::sqrt(squares / (count - 1)))};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
