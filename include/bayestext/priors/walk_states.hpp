#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/corpus/panel.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/mean_process.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The steps at which a random walk keeps its state. Both give the same posterior.
enum class WalkSteps : std::uint8_t {
  /// The first step and those with a context. A gap of g steps is one move of variance g tau2.
  observed,
  /// All of them, as in O'Connor, Stewart and Smith's appendix.
  every
};

/// The states of a random walk for each series of a panel, and where they lie in time.
class WalkStates {
 public:
  static constexpr Index no_context = -1;

  struct Node {
    Index context;
    Index step;
    /// Steps since the series' previous node.
    float gap;
  };

  WalkStates() = default;
  WalkStates(const Panel& panel, Index components, WalkSteps kept) : node_of_(panel.contexts()) {
    for (Index s = 0; s < panel.series(); ++s) {
      Index reached = -1;
      const auto add = [&](Index context, Index step) {
        const Index gap = reached < 0 ? 0 : step - reached;
        nodes_.push_back({context, step, static_cast<float>(gap)});
        reached = step;
      };
      const auto fill_before = [&](Index step) {
        while (reached + 1 < step && (reached < 0 || kept == WalkSteps::every)) {
          add(no_context, reached + 1);
        }
      };
      for (Index c = panel.contexts(s).begin; c < panel.contexts(s).end; ++c) {
        fill_before(panel.step(c));
        node_of_[c] = std::ssize(nodes_);
        add(c, panel.step(c));
      }
      fill_before(panel.steps());
      starts_.push_back(std::ssize(nodes_));
    }
    values = Rows<float>(std::ssize(nodes_), components);
  }

  [[nodiscard]] Index series() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] Range nodes(Index series) const { return {starts_[series], starts_[series + 1]}; }
  [[nodiscard]] Range nodes(Range series) const {
    return {starts_[series.begin], starts_[series.end]};
  }
  [[nodiscard]] const Node& node(Index index) const { return nodes_[index]; }
  [[nodiscard]] Index node_of(Index context) const { return node_of_[context]; }

  /// Those of a run of nodes.
  [[nodiscard]] Range contexts(Range nodes) const {
    const auto first_from = [&](Index node) {
      return std::ranges::lower_bound(node_of_, node) - node_of_.begin();
    };
    return {first_from(nodes.begin), first_from(nodes.end)};
  }

  /// alpha + beta, a row for each node.
  Rows<float> values;

 private:
  std::vector<Node> nodes_;
  std::vector<Index> starts_ = {0};
  std::vector<Index> node_of_;
};

/// The states together with their prior, as the moves see them.
struct Walk {
  WalkStates* states;
  const Rows<float>* alpha;
  float first_variance;
  float tau2;

  /// The prior of a series' first node.
  [[nodiscard]] Normal<simd::Floats> first(Index v) const {
    return {alpha->load(0, v), simd::all(first_variance)};
  }
  /// From the node before.
  [[nodiscard]] Transition<simd::Floats> transition(Index node) const {
    return {.variance = simd::all(states->node(node).gap * tau2)};
  }
};

/// What eta says about each node.
class EtaObservations {
 public:
  EtaObservations(const WalkStates& states, const Logits& logits)
      : states_(&states), eta_(&logits.eta), precision_(logits.precision()) {}

  Observation<simd::Floats> operator()(Index node, Index v) const {
    const Index context = states_->node(node).context;
    if (context == WalkStates::no_context) return {};
    return {eta_->load(context, v), precision_.load(0, v)};
  }

 private:
  const WalkStates* states_;
  const Rows<float>* eta_;
  Rows<float> precision_;
};

/// A run of nodes as a `KalmanModel`, with the components in vector lanes.
/// `start(v)` is the first node's prior and `observe(node, v)` is a node's observation.
template <class Start, class Observe>
struct WalkModel {
  Walk walk;
  Range nodes;
  Start start;
  Observe observe;

  [[nodiscard]] Index steps() const { return nodes.size(); }
  [[nodiscard]] Index columns() const { return walk.states->values.vectors(); }
  [[nodiscard]] Normal<simd::Floats> first(Index v) const { return start(v); }
  [[nodiscard]] Transition<simd::Floats> transition(Index t, Index /*v*/) const {
    return walk.transition(nodes.begin + t);
  }
  [[nodiscard]] Observation<simd::Floats> observation(Index t, Index v) const {
    return observe(nodes.begin + t, v);
  }
};

template <class Start, class Observe>
WalkModel(Walk, Range, Start, Observe) -> WalkModel<Start, Observe>;

/// A whole series as a `KalmanModel`.
template <class Observe>
auto series_model(const Walk& walk, Index series, const Observe& observe) {
  return WalkModel{walk, walk.states->nodes(series), [walk](Index v) { return walk.first(v); },
                   std::cref(observe)};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
