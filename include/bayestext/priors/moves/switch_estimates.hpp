#pragma once

#include <bayestext/math/row_loops.hpp>
#include <bayestext/priors/update.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Nearly maximum-likelihood alphas and gammas of a switch, for any way to fill its slots. They
/// only guide proposals, so counts are binned, with two bins to each doubling. Moment estimates are
/// too coarse: with 50 topics their error outweighs what the right families gain.
class SwitchEstimates {
 public:
  SwitchEstimates(Update& update, Index components)
      : update_(&update), reached_(tally(components, [](auto counts, const auto& add) {
          simd::for_each_count(counts, add);
        })) {}

  /// Each slot's alpha, then the two gammas. `smaller` is the family with fewer slots.
  Eigen::ArrayXd operator()(std::span<const Index> order, Range smaller) const {
    const Index size = std::ssize(order);
    const Index own = smaller.begin == 0 ? 0 : 1;
    const Eigen::ArrayXXd totals = tally(3, [&](auto counts, const auto& add) {
      Count inner = 0;
      for (const Index k : order.subspan(smaller.begin, smaller.size())) inner += counts[k];
      const Count all = as_array(counts).sum();
      add(own, inner);
      add(1 - own, all - inner);
      add(2, all);
    });
    const Index split = own == 0 ? smaller.end : smaller.begin;
    const Eigen::ArrayXXd slots =
        reached_(Eigen::seqN(0, bins), std::vector(order.begin(), order.end()));
    Eigen::ArrayXd all(size + 2);
    all << fit(slots.leftCols(split), totals.col(0)),
        fit(slots.rightCols(size - split), totals.col(1)), fit(totals.leftCols(2), totals.col(2));
    return all;
  }

 private:
  static constexpr Index bins = 32;

  /// 0, 1, 2, 3, 4, 6, 8, 12 and so on.
  static Count edge(Index bin) {
    return static_cast<Count>(bin < 2 ? bin : (2 + (bin % 2)) << ((bin / 2) - 1));
  }

  /// For each column and bin, how many tokens have that many of their column before them in their
  /// context. `visit(counts, add)` gives a context's count for each column.
  template <class Visit>
  [[nodiscard]] Eigen::ArrayXXd tally(Index columns, const Visit& visit) const {
    Eigen::ArrayXXd table =
        update_
            ->sum(bins * columns,
                  [&](const Block& block, Rng&, Eigen::ArrayXd& ends) {
                    const auto add = [&](Index column, Count count) {
                      const auto n =
                          static_cast<std::uint32_t>(std::min(count, edge(bins - 1) - 1));
                      const int shift = std::max(std::bit_width(n) - 2, 0);
                      const Index bin = (2 * Index{shift}) + (n >> shift);
                      const double into = static_cast<double>(n - edge(bin)) / (1 << shift);
                      ends[(column * bins) + bin] += 1 - into;
                      ends[(column * bins) + bin + 1] += into;
                    };
                    for (Index c = block.contexts.begin; c < block.contexts.end; ++c)
                      visit(update_->context(c).counts, add);
                  })
            .reshaped(bins, columns);
    Eigen::ArrayXd beyond = Eigen::ArrayXd::Zero(columns);
    for (Index bin = bins - 1; bin >= 0; --bin) {
      const Eigen::ArrayXd ending = table.row(bin);
      table.row(bin) = beyond * (edge(bin + 1) - edge(bin));
      beyond += ending;
    }
    return table;
  }

  /// Minka's fixed point, with a weak prior that keeps each value positive and finite.
  static Eigen::ArrayXd fit(const Eigen::ArrayXXd& parts, const Eigen::ArrayXd& totals) {
    Eigen::Array<double, bins, 1> middles;
    for (Index bin = 0; bin < bins; ++bin) middles[bin] = (edge(bin) + edge(bin + 1) - 1) / 2.0;
    Eigen::ArrayXd alpha = Eigen::ArrayXd::Constant(parts.cols(), 0.5);
    for (Index round = 0; round < 100; ++round) {
      const double rate = (totals / (middles + alpha.sum())).sum() + 1;
      for (Index k = 0; k < alpha.size(); ++k) {
        alpha[k] = ((alpha[k] * (parts.col(k) / (middles + alpha[k])).sum()) + 1) / rate;
      }
    }
    return alpha;
  }

  Update* update_;
  Eigen::ArrayXXd reached_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
