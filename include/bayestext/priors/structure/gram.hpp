#pragma once

#include <bayestext/math/matrices.hpp>
#include <bayestext/priors/structure/design.hpp>

#include <map>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// X'X for a design over all documents. It is sparse, since a document has one row of each term.
class Gram {
 public:
  Gram() = default;
  Gram(const Design& design, const Corpus& corpus, const Design::Values& values)
      : rows_(design.rows()) {
    std::map<Index, double> cells;
    const auto add_own = [&] {
      for (Index d = 0; d < corpus.contexts(); ++d) {
        for (const Design::Term& first : design.terms()) {
          const auto [row, weight] = design.entry(first, values[d]);
          for (const Design::Term& second : design.terms()) {
            const Design::Entry other = design.entry(second, values[d]);
            cells[(row * design.rows()) + other.row] += weight * other.weight;
          }
        }
      }
    };
    corpus.reduce(add_own, cells);
    for (const auto& [cell, sum] : cells)
      rows_[cell / design.rows()].push_back({cell % design.rows(), sum});
  }

  /// Those rows of its first `columns`.
  [[nodiscard]] RowMatrix block(Range rows, Index columns) const {
    RowMatrix dense = RowMatrix::Zero(rows.size(), columns);
    for (Index r = 0; r < rows.size(); ++r) {
      for (const auto [column, sum] : rows_[rows.begin + r]) {
        if (column < columns) dense(r, column) = sum;
      }
    }
    return dense;
  }

  [[nodiscard]] Eigen::ArrayXd diagonal(Range rows) const {
    Eigen::ArrayXd all = Eigen::ArrayXd::Zero(rows.size());
    for (Index r = rows.begin; r < rows.end; ++r) {
      const auto own = std::ranges::find(rows_[r], r, &Design::Entry::row);
      if (own != rows_[r].end()) all[r - rows.begin] = own->weight;
    }
    return all;
  }

  /// Those rows of X'(y - X coefficients), where `moments` is X'y.
  [[nodiscard]] RowMatrix residuals(Range rows, const RowMatrix& moments,
                                    const RowMatrix& coefficients) const {
    RowMatrix left = moments.middleRows(rows.begin, rows.size());
    for (Index r = 0; r < rows.size(); ++r) {
      for (const auto [column, sum] : rows_[rows.begin + r])
        left.row(r) -= sum * coefficients.row(column);
    }
    return left;
  }

 private:
  std::vector<std::vector<Design::Entry>> rows_;
};

/// How many of `term`'s columns are no combinations of each other and those of `others`.
inline Index independent_columns(const RowMatrix& gram, const std::vector<Design::Term>& others,
                                 const Design::Term& term) {
  RowMatrix left = gram;
  const auto eliminate = [&](Range rows) {
    Index pivots = 0;
    for (Index r = rows.begin; r < rows.end; ++r) {
      if (left(r, r) <= 1e-6 * gram(r, r)) continue;
      const Eigen::RowVectorXd pivot = left.row(r) / left(r, r);
      for (Index i = 0; i < left.rows(); ++i) left.row(i) -= double{left(i, r)} * pivot;
      ++pivots;
    }
    return pivots;
  };
  for (const Design::Term& other : others) eliminate(other.rows);
  return eliminate(term.rows);
}

/// Refuses a covariate that others determine, and names the fewest that do.
inline void require_no_collinearity(const Design& design, const Gram& gram) {
  const RowMatrix dense = gram.block({0, design.regression_rows()}, design.regression_rows());
  std::vector<Design::Term> earlier;
  for (const Design::Term& term : design.terms()) {
    if (term.kind > Design::Term::covariate) return;
    Index expected = 1;
    for (const Index v : term.variables)
      expected *= std::max<Index>(design.variables()[v].size() - 1, 1);
    if (independent_columns(dense, earlier, term) >= expected) {
      earlier.push_back(term);
      continue;
    }
    for (Index i = std::ssize(earlier) - 1; i > 0; --i) {
      std::vector<Design::Term> fewer = earlier;
      fewer.erase(fewer.begin() + i);
      if (independent_columns(dense, fewer, term) < expected) earlier = std::move(fewer);
    }
    earlier.front() = term;
    std::ranges::rotate(earlier, earlier.begin() + 1);
    fail("the covariates ",
         joined(earlier, " and ", [&](const auto& own) { return design.name(own); }),
         " are collinear, so their effects cannot be told apart; expected ",
         term.variables.size() > 1 ? "documents with every combination in an interaction"
                                   : "one of them to be left out, or to be the clusters");
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
