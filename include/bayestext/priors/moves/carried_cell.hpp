#pragma once

// Where counts are small, eta mostly repeats its walk, and neither can move far without the other.
// So the moves of a walk carry eta along: fully where the count is 0, and hardly where it is large.

#include <bayestext/components/per_cell_laplace.hpp>
#include <bayestext/priors/moves/exposure.hpp>
#include <bayestext/priors/walk_states.hpp>

#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A vector of components at one node, in Poisson form.
struct CarriedCell {
  using Floats = simd::Floats;

  struct Moved {
    Floats rate;
    Floats residual;
    /// Of the counts' likelihood and the residual's prior.
    Floats log_ratio;
  };

  Floats count;
  Floats log_rate;
  Floats rate;
  Floats state;
  Floats residual;
  /// The share of the state's move that eta follows.
  Floats carried;

  /// It must not depend on the state or on eta.
  static Floats share_carried(Floats count, Floats noise_precision) {
    return count > 0 ? noise_precision / (noise_precision + count) : simd::all(1);
  }

  [[nodiscard, gnu::always_inline]] Moved moved_to(Floats new_state, Floats noise_precision) const {
    const Floats step = carried * (new_state - state);
    const Floats slip = step - (new_state - state);
    const Floats gain = rate_gain(rate, step, log_rate + step);
    return {rate + gain, residual + slip,
            (count * step) - gain - (noise_precision * slip * (residual + (slip / 2)))};
  }
};

/// The cells of a run of nodes. One object serves one thread.
class CarriedCells {
 public:
  CarriedCells(const Update& update, const Walk& walk, Logits& logits)
      : update_(&update), states_(walk.states), logits_(&logits), precision_(logits.precision()) {}

  /// Draws each context's u afresh.
  void gather(Range nodes, Rng& rng) {
    const Index vectors = precision_.vectors();
    size_ = nodes.size() * vectors;
    make_room(cells_, size_);
    if (std::ssize(scratch_) < size_) scratch_.resize(size_);
    const Range contexts = states_->contexts(nodes);
    log_exposures_.resize(contexts.size());
    draw_log_exposures(contexts, *update_, *logits_, rng, log_exposures_);
    for (Index t = 0; t < nodes.size(); ++t) {
      const Index c = states_->node(nodes.begin + t).context;
      const bool observed = c != WalkStates::no_context;
      const Context context = observed ? update_->context(c) : Context();
      const float log_exposure = observed ? log_exposures_[c - contexts.begin] : no_exposure<float>;
      for (Index v = 0; v < vectors; ++v) {
        CarriedCell& cell = cells_[(t * vectors) + v];
        cell.state = states_->values.load(nodes.begin + t, v);
        const simd::Floats eta = observed ? logits_->eta.load(c, v) : cell.state;
        cell.count = observed ? simd::load_as<float>(context.counts, v) : simd::Floats{};
        cell.carried = CarriedCell::share_carried(cell.count, precision(v));
        cell.residual = eta - cell.state;
        cell.log_rate = eta + log_exposure;
      }
    }
    for (CarriedCell& cell : std::span(cells_).first(size_)) cell.rate = simd::exp(cell.log_rate);
  }

  [[nodiscard]] std::span<const CarriedCell> all() const { return std::span(cells_).first(size_); }
  [[nodiscard]] const CarriedCell& operator()(Index t, Index v) const {
    return cells_[(t * precision_.vectors()) + v];
  }
  [[nodiscard]] simd::Floats precision(Index v) const { return precision_.load(0, v); }
  /// Room for one vector for each cell.
  [[nodiscard]] std::vector<simd::Floats>& scratch() { return scratch_; }

  /// Sets a node's state, and carries its eta along. It needs no `gather`.
  void move(Index node, Index v, simd::Floats state) const {
    const simd::Floats step =
        simd::keep_within(precision_.columns(), v, state - states_->values.load(node, v));
    states_->values.store(node, v, simd::keep_within(precision_.columns(), v, state));
    const Index c = states_->node(node).context;
    if (c == WalkStates::no_context) return;
    const simd::Floats count = simd::load_as<float>(update_->context(c).counts, v);
    logits_->eta.store(
        c, v, logits_->eta.load(c, v) + (CarriedCell::share_carried(count, precision(v)) * step));
  }

 private:
  const Update* update_;
  WalkStates* states_;
  Logits* logits_;
  Rows<float> precision_;
  TableVector<CarriedCell> cells_;
  std::vector<simd::Floats> scratch_;
  std::vector<float> log_exposures_;
  Index size_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
