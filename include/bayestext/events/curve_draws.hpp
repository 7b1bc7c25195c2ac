#pragma once

#include <bayestext/events/curve_choice.hpp>
#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/frame_scores.hpp>
#include <bayestext/events/series_draw.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/run/kept_draws.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct CurveOptions {
  /// Gives every dyad a score curve.
  std::optional<WordScale> scale = {};
  /// Those that get frame curves. Default: as many of the busiest as fit an eighth of the memory.
  std::vector<Dyad> dyads = {};
  /// Steps past the end of the data.
  Index forecast = 0;
  /// For the draws of all chains together. Fewer draws are kept if need be.
  double megabytes = 1024;
  /// What the plan allows for in each chain. Where there is room, it keeps up to four times as
  /// many.
  Index usual_draws = 256;
};

/// Which curves are kept, and where each lies in a draw.
class CurvePlan {
 public:
  static constexpr Index none = -1;

  /// It does not depend on the run's length, so that a run can be extended.
  CurvePlan(const EventCorpus& events, Index frames, Index chains, const CurveOptions& options)
      : scale_(options.scale),
        frames_(require_components("the number of frames", frames)),
        steps_(events.panel().steps() + require_forecast(events, options.forecast)),
        score_curves_(scale_ ? 2 * events.corpus.all_series() : 0),
        curves_(score_curves_),
        frame_curves_(events.corpus.all_series(), none),
        corpus_(events.corpus) {
    const Index usual_draws = require_at_least("the usual draws", options.usual_draws, 1);
    // In curves of one draw for every chain.
    const double room =
        require_positive("the memory for curves", options.megabytes) * 1e6 /
        static_cast<double>(Index{sizeof(float)} * steps_ *
                            require_between("the number of chains", chains, 1, limits::chains));
    for (const Dyad& dyad : options.dyads) add_frames(events.series_of(dyad));
    if (options.dyads.empty()) {
      const double fit = room / 8 / static_cast<double>(2 * frames * usual_draws);
      for (Index count = 0; const Index series : events.busiest_series()) {
        if (static_cast<double>(++count) <= std::max(fit, 1.0)) add_frames(series);
      }
    }
    draws_ = static_cast<Index>(std::min(4 * static_cast<double>(std::max<Index>(usual_draws, 16)),
                                         room / static_cast<double>(curves_)));
    const Index fewest = std::max<Index>(16, 64 / chains);
    if (draws_ < fewest) {
      fail(curves_, " curves of ", steps_, " steps need ",
           std::ceil(options.megabytes * static_cast<double>(fewest * curves_) / room),
           " MB and may use ", options.megabytes,
           "; expected more memory for curves, longer steps or fewer dyads");
    }
    // Curves that nobody asked for keep to their eighth, even if that is one dyad's.
    if (!scale_ && options.dyads.empty()) {
      draws_ =
          std::clamp(static_cast<Index>(std::min(room / 8 / static_cast<double>(curves_), 1e9)),
                     fewest, draws_);
    }
    number_rows();
  }

  [[nodiscard]] const WordScale* scale() const { return scale_ ? &*scale_ : nullptr; }
  [[nodiscard]] Index frames() const { return frames_; }
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  [[nodiscard]] Range own_series() const { return corpus_.own_series(); }
  /// Forecasts included.
  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] Index curves() const { return curves_; }
  /// A process keeps the curves of its own series, each in a row.
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index row(Index curve) const { return row_of_[curve]; }
  /// The most that each chain keeps.
  [[nodiscard]] Index draws() const { return draws_; }
  /// For that many draws of one chain.
  [[nodiscard]] double bytes(Index draws) const {
    return static_cast<double>(Index{sizeof(float)} * rows_ * steps_ * std::min(draws, draws_));
  }

  /// A quantity has two curves: this one for each step's own value, and the next for the trend.
  [[nodiscard]] Index score_curve(Index series) const {
    return score_curves_ > 0 ? 2 * series : none;
  }
  [[nodiscard]] Index frame_curve(Index series, Index k) const {
    return frame_curves_[series] == none ? none : frame_curves_[series] + (2 * k);
  }

 private:
  void add_frames(Index series) {
    if (frame_curves_[series] == none) {
      frame_curves_[series] = std::exchange(curves_, curves_ + (2 * frames_));
    }
  }

  void number_rows() {
    row_of_.assign(curves_, none);
    const auto add = [&](Index first, Index count) {
      for (Index i = 0; first != none && i < count; ++i) row_of_[first + i] = rows_++;
    };
    for (Index s = own_series().begin; s < own_series().end; ++s) {
      add(score_curve(s), 2);
      add(frame_curves_[s], 2 * frames_);
    }
  }

  std::optional<WordScale> scale_;
  Index frames_;
  Index steps_;
  Index score_curves_;
  Index curves_;
  std::vector<Index> frame_curves_;
  Corpus corpus_;
  std::vector<Index> row_of_;
  Index rows_ = 0;
  Index draws_ = 0;
};

/// An observer that keeps one chain's draws of the planned curves.
class CurveDraws {
 public:
  explicit CurveDraws(CurvePlan plan) : plan_(std::move(plan)) {}

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    const std::span<float> draw =
        draws_.next(progress, plan_.draws(), plan_.rows() * plan_.steps());
    if (const Range own = model.corpus().own_series(); own != plan_.own_series()) {
      fail("a model has the series from ", own.begin, " up to ", own.end,
           "; expected a CurvePlan made with that model's corpus");
    }
    if (draw.empty()) return;
    require_size("the curves' list of frames", plan_.frames(), model.components());
    std::optional<FrameScores> scores;
    Rng score_rng(model.observer_key(purpose::score_weights));
    if (plan_.scale() != nullptr) scores.emplace(*plan_.scale(), model.words().counts(), score_rng);

    const std::vector<Index> steps = indices_in({0, plan_.steps()});
    for_each_series(model, [&](Index series) {
      const bool frames = plan_.frame_curve(series, 0) != CurvePlan::none;
      if (!scores && !frames) return;
      Rng rng(model.observer_key(purpose::curves).child(series));
      draw_series(model, series, steps, rng, [&](Index step, const StepShares& shares) {
        const auto put = [&](Index curve, float actual, float trend) {
          draw[start(curve) + step] = actual;
          draw[start(curve + 1) + step] = trend;
        };
        if (scores) {
          put(plan_.score_curve(series), (*scores)(shares.actual), (*scores)(shares.trend));
        }
        for (Index k = 0; frames && k < plan_.frames(); ++k) {
          put(plan_.frame_curve(series, k), shares.actual[k], shares.trend[k]);
        }
      });
    });
  }

  [[nodiscard]] const CurvePlan& plan() const { return plan_; }
  [[nodiscard]] Index draws() const { return draws_.size(); }
  [[nodiscard]] float value(Index draw, Index curve, Index step) const {
    return values(draw, curve)[step];
  }
  [[nodiscard]] std::span<const float> values(Index draw, Index curve) const {
    return draws_[draw].subspan(start(curve), plan_.steps());
  }

  /// A saved draw has the curves of all processes, in the order of their numbers.
  void state(State& state) {
    draws_.state(
        state, plan_.rows() * plan_.steps(), [&](const std::string& name, std::span<float> own) {
          std::vector<float> all(plan_.curves() * plan_.steps());
          const auto for_each_row = [&](const auto& copy) {
            for (Index curve = 0; curve < plan_.curves(); ++curve) {
              if (plan_.row(curve) != CurvePlan::none)
                copy(&own[start(curve)], &all[curve * plan_.steps()]);
            }
          };
          for_each_row(
              [&](const float* row, float* saved) { std::copy_n(row, plan_.steps(), saved); });
          plan_.corpus().reduce(all);
          state(name, std::span(all));
          if (!state.loading()) return;
          for_each_row(
              [&](float* row, const float* saved) { std::copy_n(saved, plan_.steps(), row); });
        });
  }

 private:
  [[nodiscard]] Index start(Index curve) const { return plan_.row(curve) * plan_.steps(); }

  CurvePlan plan_;
  KeptDraws draws_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
