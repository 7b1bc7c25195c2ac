#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/priors/moves/carried_cell.hpp>
#include <bayestext/priors/walk_states.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Redraws segments of a walk, and carries eta along. The proposal is FFBS on the Newton
/// approximation of the likelihood at the current path, and each component accepts or rejects by
/// itself. One object serves one thread.
class PathMove {
 public:
  PathMove(const Update& update, const Walk& walk, Logits& logits)
      : walk_(walk), cells_(update, walk, logits), ratios_(logits.eta.vectors()) {}

  /// The approximation's error grows with the variance that a segment spans. Short segments are
  /// accepted more often and long ones move further, so that variance is random, from 3 to 60.
  Acceptance operator()(Index series, Rng& rng) {
    const Range nodes = walk_.states->nodes(series);
    const double span = 3 * std::pow(20, draw_uniform(rng)) / walk_.tau2;
    double left = span * draw_uniform(rng);
    Acceptance acceptance;
    for (Index begin = nodes.begin, end = begin + 1; end <= nodes.end; ++end) {
      if (end < nodes.end) {
        const float gap = walk_.states->node(end).gap;
        left -= gap;
        if (left > 0 || gap == 0) continue;
      }
      propose({begin, end}, nodes, rng);
      acceptance += settle({begin, end}, rng);
      begin = end;
      left = span;
    }
    return acceptance;
  }

 private:
  using Floats = simd::Floats;

  [[nodiscard]] Index vectors() const { return std::ssize(ratios_); }

  /// The cell's log density near the state `at`, as an observation of the state.
  static Observation<Floats> approximate(const CarriedCell& cell, Floats noise_precision,
                                         Floats rate, Floats residual, Floats at) {
    const Floats left = 1 - cell.carried;
    const Floats gradient =
        (cell.carried * (cell.count - rate)) + (left * noise_precision * residual);
    const Floats precision =
        (cell.carried * cell.carried * rate) + (left * left * noise_precision) + 1e-12F;
    return {at + (gradient / precision), precision};
  }

  static Floats log_fit(const Observation<Floats>& seen, Floats at) {
    return seen.precision * (seen.value - at) * (seen.value - at) / -2;
  }

  /// Leaves the new path in the cells' scratch space, and its log acceptance ratios in `ratios_`.
  /// A proposal's density is prior x approximation / evidence, so the priors cancel.
  [[gnu::flatten]] void propose(Range segment, Range nodes, Rng& rng) {
    cells_.gather(segment, rng);
    make_room(seen_, std::ssize(cells_.all()));
    for (Index t = 0; t < segment.size(); ++t) {
      for (Index v = 0; v < vectors(); ++v) {
        const CarriedCell& cell = cells_(t, v);
        copy_pair(approximate(cell, cells_.precision(v), cell.rate, cell.residual, cell.state),
                  seen_[(t * vectors()) + v]);
      }
    }
    const Rows<float>& values = walk_.states->values;
    const auto start = [&](Index v) {
      if (segment.begin == nodes.begin) return walk_.first(v);
      return walk_.transition(segment.begin).predict({values.load(segment.begin - 1, v), Floats{}});
    };
    const auto observe = [&](Index node, Index v) {
      return copy_pair(seen_[((node - segment.begin) * vectors()) + v]);
    };
    const WalkModel model{walk_, segment, start, observe};
    const auto filter = [&](float sign) {
      const auto add_evidence = [&](Index, Index v, const Normal<Floats>& state,
                                    const Observation<Floats>& seen) {
        ratios_[v] += sign * Innovation(state, seen).log_evidence();
      };
      passes_.filter(model, add_evidence);
      for (Index v = 0; v < vectors() && segment.end < nodes.end; ++v) {
        const Observation<Floats> next{values.load(segment.end, v),
                                       1 / walk_.transition(segment.end).variance};
        add_evidence(0, v, passes_.filtered(segment.size() - 1, v), next);
        passes_.observe_at_end(segment.size() - 1, v, next);
      }
    };

    std::ranges::fill(ratios_, Floats{});
    filter(+1);
    Floats* path = cells_.scratch().data();
    passes_.sample(model, rng,
                   [&](Index t, Index v, Floats draw) { path[(t * vectors()) + v] = draw; });
    for (Index t = 0, i = 0; t < segment.size(); ++t) {
      for (Index v = 0; v < vectors(); ++v, ++i) {
        const CarriedCell& cell = cells_(t, v);
        const auto [rate, residual, log_ratio] = cell.moved_to(path[i], cells_.precision(v));
        const Observation<Floats> back =
            approximate(cell, cells_.precision(v), rate, residual, path[i]);
        ratios_[v] += log_ratio + log_fit(back, cell.state) - log_fit(seen_[i], path[i]);
        copy_pair(back, seen_[i]);
      }
    }
    filter(-1);
  }

  [[gnu::flatten]] Acceptance settle(Range segment, Rng& rng) {
    const Index size = walk_.states->values.columns();
    Floats accepted{};
    for (Index v = 0; v < vectors(); ++v) {
      ratios_[v] = accept(ratios_[v], rng) ? simd::all(1) : Floats{};
      accepted += simd::keep_within(size, v, ratios_[v]);
    }
    const Floats* path = cells_.scratch().data();
    for (Index t = 0, i = 0; t < segment.size(); ++t) {
      for (Index v = 0; v < vectors(); ++v, ++i) {
        cells_.move(segment.begin + t, v, ratios_[v] > 0 ? path[i] : cells_(t, v).state);
      }
    }
    return {simd::sum(accepted), static_cast<double>(size)};
  }

  Walk walk_;
  CarriedCells cells_;
  std::vector<Floats> ratios_;
  TableVector<Observation<Floats>> seen_;
  KalmanPasses<Floats> passes_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
