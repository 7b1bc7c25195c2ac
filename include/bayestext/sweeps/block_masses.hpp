#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/sweeps/grid.hpp>

#include <Eigen/Core>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// What makes the cells of a round independent. They share no context and no word, but would share
/// each component's total. So before each round, component k's mass on each word block B is drawn:
///
///     pi_k ~ Dirichlet(n_kB + prior mass of B, for each B)
///     word factor = pi_kB (n_kw + prior_kw) / (n_kB + prior mass of B)
///
/// By the Dirichlet's aggregation property, the posterior stays exactly invariant.
class BlockMasses {
 public:
  /// `add_word(word, totals)` adds a word's counts to its block's padded row.
  [[gnu::noinline]] BlockMasses(const Grid& grid, const DirichletMultinomial& words, Index threads,
                                FunctionRef<void(WordId, Count*)> add_word)
      : totals_(grid.blocks(), words.components(), 0, true),
        prior_masses_(grid.blocks(), words.components()),
        masses_(grid.blocks(), words.components()),
        log_draws_(grid.blocks(), words.components()) {
    parallel_for(grid.blocks(), threads, [&](Index block) {
      for (const WordId word : grid.words_in(block)) add_word(word, totals(block));
      const auto size = static_cast<double>(grid.words_in(block).size());
      for (Index k = 0; k < words.components(); ++k) {
        prior_masses_[block][k] = static_cast<float>(words.per_word(k) * size);
      }
    });
    for (const WordId word : words.seeded_words()) {
      for (Index k = 0; k < words.components(); ++k) {
        prior_masses_[grid.block_of(word)][k] += static_cast<float>(words.extra(word, k));
      }
    }
  }

  /// The block's part of the next `normalise`. Blocks may be drawn on different threads.
  void draw(Index block, Rng& rng) {
    for (Index v = 0; v < totals_.vectors(); ++v) {
      const simd::Floats shapes =
          simd::to_floats(totals_.load(block, v)) + prior_masses_.load(block, v);
      // A block without words has no mass.
      const simd::Floats draws = draw_log_gammas(shapes > 0 ? shapes : simd::all(1), rng);
      log_draws_.store(block, v, shapes > 0 ? draws : simd::all(-1e30F));
    }
  }

  /// Each block's last draw, a row for each.
  [[nodiscard]] Rows<float>& log_draws() { return log_draws_; }

  void normalise() {
    for (Index v = 0; v < masses_.vectors(); ++v) {
      simd::Floats peak = log_draws_.load(0, v);
      for (Index block = 1; block < masses_.rows(); ++block)
        peak = simd::max(peak, log_draws_.load(block, v));
      simd::Floats sum{};
      for (Index block = 0; block < masses_.rows(); ++block) {
        masses_.store(block, v, simd::exp(log_draws_.load(block, v) - peak));
        sum += masses_.load(block, v);
      }
      for (Index block = 0; block < masses_.rows(); ++block) {
        const simd::Floats mass = masses_.load(block, v) / sum;
        // Smaller masses would make subnormal weights, which are slow and never drawn.
        masses_.store(block, v, mass < 1e-20F ? simd::Floats{} : mass);
      }
    }
  }

  [[nodiscard]] Index components() const { return totals_.columns(); }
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
  Rows<float> log_draws_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
