#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/priors/learned_variance.hpp>
#include <bayestext/priors/moves/carried_cell.hpp>
#include <bayestext/priors/moves/tuned_step.hpp>
#include <bayestext/priors/walk_states.hpp>

#include <array>
#include <cmath>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Moves tau2 together with every path, and carries eta along: Murray and Adams's (2010) surrogate
/// data move. It draws noisy copies of the walk, about as informative as the counts are. Given
/// those, a path is FFBS's mean plus scaled innovations, and the innovations are held fixed. So the
/// walk stretches where the counts leave it free, and stays where they pin it down.
class WalkScaleMove {
 public:
  WalkScaleMove() = default;
  explicit WalkScaleMove(TunedStep step) : step_(step) {}

  Acceptance operator()(double& tau2, Update& update, const Walk& walk, Logits& logits,
                        const LearnedVariance& rule) {
    const double log_factor = step_.propose(update.rng());
    const double proposed = tau2 * std::exp(log_factor);
    Walk other = walk;
    other.tau2 = static_cast<float>(proposed);
    Rows<float>& values = walk.states->values;
    if (paths_.rows() != values.rows()) paths_ = Rows<float>(values.rows(), values.columns());

    const auto propose = [&](const Block& block, Rng& rng, Eigen::ArrayXd& ratio) {
      Proposer proposer{{walk, other}, CarriedCells(update, walk, logits), &paths_};
      for (Index s = block.series.begin; s < block.series.end; ++s) ratio[0] += proposer(s, rng);
    };
    const double log_ratio =
        update.sum(1, propose)[0] + rule.log_prior_ratio(proposed, tau2) + log_factor;
    if (!step_.decide(log_ratio, update)) return {0, 1};

    update.sum(0, [&](const Block& block, Rng&, Eigen::ArrayXd&) {
      const CarriedCells cells(update, walk, logits);
      const Range nodes = walk.states->nodes(block.series);
      for (Index n = nodes.begin; n < nodes.end; ++n) {
        for (Index v = 0; v < values.vectors(); ++v) cells.move(n, v, paths_.load(n, v));
      }
    });
    tau2 = proposed;
    return {1, 1};
  }

  void state(State& state) { state("step", step_); }

 private:
  using Floats = simd::Floats;

  struct Proposer {
    /// Under the current tau2 and the proposed one.
    std::array<Walk, 2> walks;
    CarriedCells cells;
    Rows<float>* paths;
    std::array<KalmanPasses<Floats>, 2> passes = {};
    TableVector<Observation<Floats>> surrogates = {};

    /// Writes the series' new path, and returns its part of the log acceptance ratio.
    [[gnu::flatten]] double operator()(Index series, Rng& rng) {
      const Range nodes = walks[0].states->nodes(series);
      const Index vectors = paths->vectors();
      cells.gather(nodes, rng);
      make_room(surrogates, std::ssize(cells.all()));
      for (Index i = 0; const CarriedCell& cell : cells.all()) {
        const Floats precision = cell.count * cell.carried;
        const Floats noise =
            draw_normal<Floats>(rng) * simd::sqrt(1 / simd::max(precision, simd::all(1e-12F)));
        copy_pair({cell.state + (precision > 0 ? noise : Floats{}), precision}, surrogates[i++]);
      }
      const auto observe = [&](Index node, Index v) {
        return copy_pair(surrogates[((node - nodes.begin) * vectors) + v]);
      };

      // Each term stays in its cell until the two filters' have cancelled, for a float's sake.
      std::vector<Floats>& terms = cells.scratch();
      for (const Index side : {0, 1}) {
        passes[side].filter(
            series_model(walks[side], series, observe),
            [&](Index t, Index v, const Normal<Floats>& state, const Observation<Floats>& seen) {
              Floats& term = terms[(t * vectors) + v];
              const Floats evidence = Innovation(state, seen).log_evidence();
              term = side == 0 ? evidence : evidence - term;
            });
      }
      for (Index t = nodes.size() - 1; t >= 0; --t) {
        for (Index v = 0; v < vectors; ++v) {
          paths->store(nodes.begin + t, v, transport(nodes, t, v));
        }
      }
      Floats sum{};
      for (Index t = 0; t < nodes.size(); ++t) {
        for (Index v = 0; v < vectors; ++v) {
          const Floats change =
              cells(t, v).moved_to(paths->load(nodes.begin + t, v), cells.precision(v)).log_ratio;
          sum += simd::keep_within(paths->columns(), v, terms[(t * vectors) + v] + change);
        }
      }
      return simd::sum(sum);
    }

    /// The new state, as many deviations from its backward mean as the old one is from its own.
    [[nodiscard]] Floats transport(Range nodes, Index t, Index v) const {
      Normal<Floats> from = copy_pair(passes[0].filtered(t, v));
      Normal<Floats> to = copy_pair(passes[1].filtered(t, v));
      if (const Index next = nodes.begin + t + 1; next < nodes.end) {
        from = walks[0].transition(next).look_back(from, {cells(t + 1, v).state, Floats{}});
        to = walks[1].transition(next).look_back(to, {paths->load(next, v), Floats{}});
      }
      const Floats scale = from.variance > 0 ? simd::sqrt(to.variance / from.variance) : Floats{};
      return to.mean + (scale * (cells(t, v).state - from.mean));
    }
  };

  TunedStep step_;
  Rows<float> paths_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
