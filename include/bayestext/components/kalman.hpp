#pragma once

// The scalar Kalman recursions. `Value` is a number, or a vector with one series in each lane.

#include <bayestext/components/conjugate.hpp>
#include <bayestext/core/table_allocator.hpp>
#include <bayestext/math/simd.hpp>

#include <concepts>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// next = coefficient * state + offset + N(0, variance)
template <class Value>
struct Transition {
  Value variance{};
  Value coefficient = simd::all<Value>(1);
  Value offset{};

  [[nodiscard]] Normal<Value> predict(const Normal<Value>& state) const {
    return {(coefficient * state.mean) + offset,
            (coefficient * coefficient * state.variance) + variance};
  }

  /// The state before this transition, given its filtered distribution and that of the state after.
  /// In this product form nothing cancels, and a variance of 0 repeats the next state exactly.
  [[nodiscard]] Normal<Value> look_back(const Normal<Value>& state,
                                        const Normal<Value>& next) const {
    const Value spread = predict(state).variance;
    const Value kept = spread > 0 ? variance / spread : simd::all<Value>(1);
    const Value gain = spread > 0 ? coefficient * state.variance / spread : Value{};
    return {(kept * state.mean) + (gain * (next.mean - offset)),
            (kept * state.variance) + (gain * gain * next.variance)};
  }
};

/// value = state + N(0, 1 / precision). Precision 0 marks a missing value.
template <class Value>
struct Observation {
  Value value{};
  Value precision{};
};

/// Copies a pair of vectors. g++ would move the struct in halves of vectors, and the next whole
/// load would stall.
template <class Pair>
[[gnu::always_inline]] inline void copy_pair(const Pair& from, Pair& to) {
  const auto& [first, second] = from;
  auto& [to_first, to_second] = to;
  to_first = first;
  to_second = second;
}

template <class Pair>
[[gnu::always_inline]] inline Pair copy_pair(const Pair& from) {
  const auto& [first, second] = from;
  return {first, second};
}

/// The two terms of -2 log p(observation | earlier ones) that depend on the predicted state:
/// `misfit + log(widening)`. The rest is log(2 pi / precision).
template <class Value>
struct Innovation {
  Value misfit;
  Value widening;

  Innovation(const Normal<Value>& predicted, const Observation<Value>& seen)
      : misfit(seen.value - predicted.mean), widening(1 + (predicted.variance * seen.precision)) {
    misfit *= misfit * seen.precision / widening;
  }

  /// log p(observation | earlier ones), without the term that ignores the state.
  [[nodiscard]] Value log_evidence() const { return (misfit + simd::log(widening)) / -2; }
};

/// Independent scalar state-space models of equal length, one for each column.
/// `transition(t, column)` leads from step t - 1 into step t.
template <class Model, class Value>
concept KalmanModel = requires(const Model& model, Index t, Index column) {
  { model.steps() } -> std::convertible_to<Index>;
  { model.columns() } -> std::convertible_to<Index>;
  { model.first(column) } -> std::same_as<Normal<Value>>;
  { model.transition(t, column) } -> std::same_as<Transition<Value>>;
  { model.observation(t, column) } -> std::same_as<Observation<Value>>;
};

/// The forward and backward passes over any `KalmanModel`. Reusing one object reuses its memory.
template <class Value>
class KalmanPasses {
 public:
  /// Calls `visit(t, column, predicted, observation)` along the way, for likelihoods. If those are
  /// all that is wanted, `Keep` may be false, and each step's states replace the last.
  template <bool Keep = true, KalmanModel<Value> Model, class Visit>
  [[gnu::flatten]] void filter(const Model& model, const Visit& visit) {
    columns_ = model.columns();
    make_room(states_, (Keep ? model.steps() : 1) * columns_);
    Normal<Value>* state = states_.data();
    const Index columns = columns_;
    const auto take = [&](Index t, Index j, const Normal<Value>& predicted) {
      const Observation<Value> seen = model.observation(t, j);
      visit(t, j, predicted, seen);
      copy_pair(predicted.observe(seen.value, seen.precision), *state++);
    };
    for (Index j = 0; j < columns; ++j) take(0, j, model.first(j));
    for (Index t = 1, steps = model.steps(); t < steps; ++t) {
      if (!Keep) state -= columns;
      for (Index j = 0; j < columns; ++j)
        take(t, j, model.transition(t, j).predict(state[Keep ? -columns : 0]));
    }
  }

  template <KalmanModel<Value> Model>
  void filter(const Model& model) {
    filter(model, [](Index, Index, const auto&, const auto&) {});
  }

  [[nodiscard]] const Normal<Value>& filtered(Index t, Index column) const {
    return states_[(t * columns_) + column];
  }

  /// After `filter`: one more observation of the last state, such as a known successor.
  void observe_at_end(Index last, Index column, const Observation<Value>& seen) {
    Normal<Value>& state = states_[(last * columns_) + column];
    state = state.observe(seen.value, seen.precision);
  }

  /// After `filter`: calls `out(t, column, state)` for a joint draw of all states, last step first.
  template <KalmanModel<Value> Model, class Engine, class Out>
  void sample(const Model& model, Engine& engine, const Out& out) const {
    backward(model, [&](Index t, Index j, const Normal<Value>& state) {
      const Value draw = state.draw(engine);
      out(t, j, draw);
      return Normal<Value>{draw, Value{}};
    });
  }

  /// After `filter`: calls `out(t, column, distribution)` for each state given all observations.
  template <KalmanModel<Value> Model, class Out>
  void smooth(const Model& model, const Out& out) const {
    backward(model, [&](Index t, Index j, const Normal<Value>& state) {
      out(t, j, state);
      return copy_pair(state);
    });
  }

 private:
  template <class Model, class Settle>
  [[gnu::flatten]] void backward(const Model& model, const Settle& settle) const {
    const Index last = model.steps() - 1;
    const Index columns = columns_;
    std::vector<Normal<Value>> next(columns);
    for (Index j = 0; j < columns; ++j) copy_pair(settle(last, j, filtered(last, j)), next[j]);
    for (Index t = last - 1; t >= 0; --t) {
      const Normal<Value>* states = &filtered(t, 0);
      for (Index j = 0; j < columns; ++j) {
        copy_pair(settle(t, j, model.transition(t + 1, j).look_back(states[j], next[j])), next[j]);
      }
    }
  }

  TableVector<Normal<Value>> states_;
  Index columns_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
