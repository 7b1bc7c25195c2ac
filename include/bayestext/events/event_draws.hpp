#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/events/frame_scores.hpp>
#include <bayestext/events/packed_logits.hpp>
#include <bayestext/events/series_draw.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/run/run.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An observer that keeps some of an event model's draws in compact form, from which any dyad's
/// curves can be made later. It keeps eta and the variances; the walks follow from those.
class EventDraws {
 public:
  /// Of one draw, in all processes together.
  static double bytes(const Corpus& corpus, Index frames) {
    return static_cast<double>(
        detail::PackedLogits::bytes(corpus.all_contexts(), corpus.all_series(), frames) +
        (28 * frames) + 1000);
  }

  /// `corpus` must be the model's own. It keeps up to `most` draws, spread over the run.
  EventDraws(Corpus corpus, Index most, std::optional<WordScale> scale = {})
      : corpus_(std::move(corpus)),
        most_(require_at_least("the draws to keep", most, 1)),
        scale_(std::move(scale)) {}

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (progress.is_draw) add(model, progress.draw);
  }

  /// Offers the model's state as the run's draw of that `number`.
  template <class Model>
  void add(const Model& model, Index number) {
    if (model.corpus().own_series() != corpus_.own_series() ||
        model.corpus().contexts() != corpus_.contexts())
      fail(
          "a model has other contexts than its EventDraws; expected those to be made with the "
          "model's corpus");
    if (!make_room(number)) return;
    const auto& prior = model.prior();
    Draw& draw = draws_.emplace_back(number, prior.mean_process().tau2());
    draw.sigma2 = prior.sigma2();
    draw.alpha = prior.mean_process().alpha();
    if constexpr (requires { prior.mean_process().first_variance(); })
      draw.first_variance = prior.mean_process().first_variance();
    Rng rng(model.observer_key(purpose::score_weights));
    if (scale_) draw.scores = FrameScores(*scale_, model.words().counts(), rng).table();
    pack(draw, [&](Index context) { return prior.eta(context); }, model.threads());
  }

  [[nodiscard]] Index draws() const { return std::ssize(draws_); }
  [[nodiscard]] Index most() const { return most_; }
  [[nodiscard]] const WordScale* scale() const { return scale_ ? &*scale_ : nullptr; }
  /// It needs a scale.
  [[nodiscard]] FrameScores scores(Index draw) const { return FrameScores(draws_[draw].scores); }

  /// As the function `draw_series` does for a model, with the walk drawn given eta.
  [[gnu::noinline]] void draw_series(Index number, Index series, std::span<const Index> steps,
                                     Rng& rng,
                                     FunctionRef<void(Index, const StepShares&)> visit) const {
    const Draw& draw = draws_[number];
    const SeriesWalk walk = walk_of(draw, series - corpus_.own_series().begin, steps);
    Rows<float> means(walk.steps(), draw.alpha.columns());
    KalmanPasses<simd::Floats> passes;
    passes.filter(walk);
    passes.sample(walk, rng, [&](Index t, Index v, simd::Floats mean) { means.store(t, v, mean); });
    StepSharesDrawer shares(draw.sigma2);
    for (Index i = 0, t = 0; i < std::ssize(steps); ++i) {
      while (walk.nodes[t].step < steps[i]) ++t;
      const Index row = walk.nodes[t].row;
      visit(i, shares(means[t], row == none ? std::span<const float>() : walk.eta[row], rng));
    }
  }

  void state(State& state) {
    Index count = draws();
    state("size", count);
    if (state.loading())
      draws_.assign(require_between("the number of kept draws", count, 0, most_), {});
    for (Index i = 0; Draw& draw : draws_) {
      state.within(std::to_string(i++), [&] {
        state("number", draw.number);
        state("tau2", draw.tau2);
        state("first_variance", draw.first_variance);
        state("sigma2", draw.sigma2);
        state("alpha", draw.alpha);
        if (scale_) state("scores", draw.scores);
        if (state.loading()) draw.eta.resize(start_of(draw, corpus_.series()));
        state.spread("eta", std::span(draw.eta));
      });
    }
  }

 private:
  static constexpr Index none = -1;

  struct Draw {
    Index number = 0;
    double tau2 = 0;
    double first_variance = 0;
    Eigen::ArrayXd sigma2 = {};
    Rows<float> alpha = {};
    Rows<float> scores = {};
    std::vector<std::int8_t> eta = {};
  };

  /// A `KalmanModel` of the steps that have events or are asked for.
  struct SeriesWalk {
    struct Node {
      Index step;
      /// Of `eta`.
      Index row;
    };

    const Draw* draw;
    Rows<float> eta;
    Rows<float> precision;
    std::vector<Node> nodes = {};

    [[nodiscard]] Index steps() const { return std::ssize(nodes); }
    [[nodiscard]] Index columns() const { return eta.vectors(); }
    [[nodiscard]] Normal<simd::Floats> first(Index v) const {
      return {draw->alpha.load(0, v),
              simd::all(static_cast<float>(draw->first_variance) + variance_over(nodes[0].step))};
    }
    [[nodiscard]] Transition<simd::Floats> transition(Index t, Index /*v*/) const {
      return {.variance = simd::all(variance_over(nodes[t].step - nodes[t - 1].step))};
    }
    [[nodiscard]] Observation<simd::Floats> observation(Index t, Index v) const {
      if (nodes[t].row == none) return {};
      return {eta.load(nodes[t].row, v), precision.load(0, v)};
    }
    [[nodiscard]] float variance_over(Index gap) const {
      return static_cast<float>(draw->tau2) * static_cast<float>(gap);
    }
  };

  /// Multiples of the golden ratio pick draws that lie about evenly in a run of any length, so an
  /// extended run keeps just what an unbroken one would.
  static std::uint64_t rank_of(Index number) {
    return static_cast<std::uint64_t>(number) * 0x9e3779b97f4a7c15ULL;
  }

  bool make_room(Index number) {
    if (draws() < most_) return true;
    const auto last =
        std::ranges::max_element(draws_, {}, [](const Draw& draw) { return rank_of(draw.number); });
    if (rank_of(last->number) < rank_of(number)) return false;
    draws_.erase(last);
    return true;
  }

  /// In `eta`, for one of this process's series or for their end.
  [[nodiscard]] Index start_of(const Draw& draw, Index series) const {
    const Index contexts =
        series < corpus_.series() ? corpus_.panel()->contexts(series).begin : corpus_.contexts();
    return detail::PackedLogits::bytes(contexts, series, draw.sigma2.size());
  }

  [[gnu::noinline]] void pack(Draw& draw, FunctionRef<std::span<const float>(Index)> eta,
                              Index threads) const {
    draw.eta.resize(start_of(draw, corpus_.series()));
    parallel_for(corpus_.series(), threads, [&](Index series) {
      detail::PackedLogits packed(draw.sigma2.size());
      std::int8_t* out = &draw.eta[start_of(draw, series)];
      const Range own = corpus_.panel()->contexts(series);
      for (Index c = own.begin; c < own.end; ++c) packed.pack(eta(c), out);
    });
  }

  [[nodiscard]] SeriesWalk walk_of(const Draw& draw, Index series,
                                   std::span<const Index> steps) const {
    const Panel& panel = *corpus_.panel();
    const Range own = panel.contexts(series);
    SeriesWalk walk{&draw, {own.size(), draw.sigma2.size()}, {1, draw.sigma2.size()}};
    walk.precision.assign(0, draw.sigma2.inverse().eval());
    detail::PackedLogits packed(draw.sigma2.size());
    const std::int8_t* in = &draw.eta[start_of(draw, series)];
    auto asked = steps.begin();
    for (Index row = 0; row < own.size(); ++row) {
      const Index step = panel.step(own.begin + row);
      for (; asked != steps.end() && *asked <= step; ++asked) {
        if (*asked < step) walk.nodes.push_back({*asked, none});
      }
      walk.nodes.push_back({step, row});
      std::ranges::copy(packed.unpack(in), walk.eta.padded(row));
    }
    for (; asked != steps.end(); ++asked) walk.nodes.push_back({*asked, none});
    return walk;
  }

  Corpus corpus_;
  Index most_;
  std::optional<WordScale> scale_;
  std::vector<Draw> draws_;  // In the run's order.
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
