#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/core/parallel.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/sweeps/grid.hpp>

#include <Eigen/Core>

namespace bayestext {

/// What makes the cells of a round independent. They share no context and no word, but would share
/// each component's total. So before each round, component k's mass on each word block B is drawn:
///
///     pi_k ~ Dirichlet(n_kB + prior mass of B, for each B)
///     word factor = pi_kB (n_kw + prior_kw) / (n_kB + prior mass of B)
///
/// By the Dirichlet's aggregation property, the posterior stays exactly invariant.
class BlockMasses {
 public:
  BlockMasses(const Grid& grid, const DirichletMultinomial& words, Index threads)
      : totals_(grid.blocks(), words.components()),
        prior_masses_(grid.blocks(), words.components()),
        masses_(grid.blocks(), words.components()),
        log_draws_(words.components(), grid.blocks()) {
    parallel_for(grid.blocks(), threads, [&](Index block) {
      for (const WordId word : grid.words_in(block)) {
        for (Index v = 0; v < totals_.vectors(); ++v) {
          totals_.store(block, v, totals_.load(block, v) + words.table().load(word, v));
        }
      }
      const auto size = static_cast<double>(grid.words_in(block).size());
      for (Index k = 0; k < words.components(); ++k) {
        prior_masses_[block][k] = static_cast<float>(words.per_word(k) * size);
      }
    });
    for (const WordId word : words.raised_words()) {
      for (Index k = 0; k < words.components(); ++k) {
        prior_masses_[grid.block_of(word)][k] += static_cast<float>(words.extra(word, k));
      }
    }
  }

  /// The block's part of the next `normalise`. Blocks may be drawn on different threads.
  void draw(Index block, Rng& rng) {
    for (Index k = 0; k < totals_.columns(); ++k) {
      const double shape = totals_[block][k] + static_cast<double>(prior_masses_[block][k]);
      // A block without words has no mass.
      log_draws_(k, block) = shape > 0 ? draw_log_gamma(shape, rng) : -1e300;
    }
  }

  void normalise() {
    // Smaller masses would make subnormal weights, which are slow and never drawn.
    constexpr double negligible = 1e-20;
    const Eigen::ArrayXd peaks = log_draws_.rowwise().maxCoeff();
    const Eigen::ArrayXXd draws = (log_draws_.colwise() - peaks).max(-100).exp();
    const Eigen::ArrayXd sums = draws.rowwise().sum();
    for (Index block = 0; block < masses_.rows(); ++block) {
      const Eigen::ArrayXd masses = draws.col(block) / sums;
      masses_.assign(block, (masses < negligible).select(0, masses).eval());
    }
  }

  [[nodiscard]] Count* totals(Index block) { return totals_.padded(block); }
  [[nodiscard]] const float* prior_masses(Index block) const { return prior_masses_.padded(block); }
  [[nodiscard]] const float* masses(Index block) const { return masses_.padded(block); }

  /// Sets each component's total from those of the blocks.
  void write_totals(DirichletMultinomial& words) const {
    auto totals = as_array(words.totals());
    totals.setZero();
    for (Index block = 0; block < totals_.rows(); ++block) totals += as_array(totals_[block]);
  }

 private:
  Rows<Count> totals_;
  Rows<float> prior_masses_;
  Rows<float> masses_;
  Eigen::ArrayXXd log_draws_;
};

}  // namespace bayestext
