#pragma once

// A prior's weights in vector lanes, by the quickest route that its refinements allow. A factor is
// a small view that each cell copies. `add` changes a count, and `lanes` returns a function from a
// vector's number to its weights, which need only be finite in the padding.

#include <bayestext/components/beta_switch.hpp>
#include <bayestext/core/parallel.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/switch.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <span>
#include <vector>

namespace bayestext::detail {

/// What the factors compute once a sweep. The sweep keeps it, so that its memory is reused.
struct FactorTables {
  Rows<float> weights;
  std::vector<FamilyCounts> family_counts;

  void shape(Index rows, Index columns) {
    if (weights.rows() != rows || weights.columns() != columns) {
      weights = Rows<float>(rows, columns);
    }
  }
};

template <class Visit>
void for_each_context(const Assignments& assignments, Index threads, const Visit& visit) {
  const Rows<Count>& counts = assignments.context_counts;
  const Index tasks = task_count(counts.rows() * counts.stride() / 4);
  parallel_for(tasks, threads, [&](Index task) {
    const Range part = even_part(counts.rows(), tasks, task);
    for (Index c = part.begin; c < part.end; ++c) visit(assignments.context(c));
  });
}

struct StoredWeights {
  const float* weights;

  simd::Floats operator()(Index v) const { return simd::load(weights, v); }
};

struct UrnWeights {
  const Count* counts;
  const float* pseudo_counts;

  simd::Floats operator()(Index v) const {
    return simd::to_floats(simd::load(counts, v)) + simd::load(pseudo_counts, v);
  }
};

struct SwitchedWeights {
  UrnWeights urns;
  Index split;
  float second_scale;

  simd::Floats operator()(Index v) const {
    const simd::Floats weights = urns(v);
    if ((v + 1) * simd::width <= split) return weights;
    return simd::within(split, v) ? weights : weights * second_scale;
  }
};

class CountingFactor {
 public:
  explicit CountingFactor(Assignments& assignments)
      : counts_(assignments.context_counts.padded(0)) {}

  /// `row` is the context's offset in a table with a padded row for each.
  void add(Index /*context*/, Index row, Index k, Count change) const {
    counts_[row + k] += change;
  }
  void prefetch(Index row, Index v) const { simd::prefetch(counts_ + row + (v * simd::width)); }

 protected:
  [[nodiscard]] const Count* counts(Index row) const { return counts_ + row; }

 private:
  Count* counts_;
};

/// Any prior: asks it for each token.
template <class Prior>
class ContextFactor : public CountingFactor {
 public:
  ContextFactor(const Prior& prior, Assignments& assignments, FactorTables& /*tables*/,
                Index /*threads*/)
      : CountingFactor(assignments), prior_(&prior) {}

  [[nodiscard]] auto lanes(Index context, Index row, float* scratch) const {
    const auto size = static_cast<std::size_t>(prior_->components());
    prior_->weights(Context{context, {counts(row), size}}, {scratch, size});
    return StoredWeights{scratch};
  }

 private:
  const Prior* prior_;
};

template <FixedWeights Prior>
class ContextFactor<Prior> : public CountingFactor {
 public:
  ContextFactor(const Prior& prior, Assignments& assignments, FactorTables& tables, Index threads)
      : CountingFactor(assignments) {
    tables.shape(assignments.context_counts.rows(), prior.components());
    for_each_context(assignments, threads, [&](const Context& context) {
      prior.weights(context, tables.weights[context.index]);
    });
    weights_ = tables.weights.padded(0);
  }

  void prefetch(Index row, Index v) const {
    simd::prefetch(weights_ + row + (v * simd::width));
    CountingFactor::prefetch(row, v);
  }

  [[nodiscard]] auto lanes(Index /*context*/, Index row, float* /*scratch*/) const {
    return StoredWeights{weights_ + row};
  }

 private:
  const float* weights_ = nullptr;
};

class PseudoCountFactor : public CountingFactor {
 public:
  PseudoCountFactor(const Eigen::ArrayXd& pseudo_counts, Assignments& assignments,
                    FactorTables& tables)
      : CountingFactor(assignments) {
    tables.shape(1, pseudo_counts.size());
    tables.weights.assign(0, pseudo_counts);
    pseudo_counts_ = tables.weights.padded(0);
  }

  [[nodiscard]] auto lanes(Index /*context*/, Index row, float* /*scratch*/) const {
    return UrnWeights{counts(row), pseudo_counts_};
  }

 private:
  const float* pseudo_counts_ = nullptr;
};

template <PseudoCounts Prior>
class ContextFactor<Prior> : public PseudoCountFactor {
 public:
  ContextFactor(const Prior& prior, Assignments& assignments, FactorTables& tables,
                Index /*threads*/)
      : PseudoCountFactor(prior.pseudo_counts(), assignments, tables) {}
};

/// Each family's weights carry (n_family + gamma) / (n_family + sum of alphas). Only the ratio of
/// the two matters, so the second family alone is scaled.
template <SwitchedPseudoCounts Prior>
class ContextFactor<Prior> : public PseudoCountFactor {
 public:
  ContextFactor(const Prior& prior, Assignments& assignments, FactorTables& tables, Index threads)
      : PseudoCountFactor(side_by_side(prior), assignments, tables),
        split_(prior.first().components()),
        gamma_first_(static_cast<float>(prior.gate().beta_switch().a())),
        gamma_second_(static_cast<float>(prior.gate().beta_switch().b())),
        alpha_first_(static_cast<float>(prior.first().pseudo_counts().sum())),
        alpha_second_(static_cast<float>(prior.second().pseudo_counts().sum())) {
    tables.family_counts.resize(assignments.context_counts.rows());
    totals_ = tables.family_counts.data();
    for_each_context(assignments, threads, [&](const Context& context) {
      totals_[context.index] = family_counts(context.counts, split_);
    });
  }

  void add(Index context, Index row, Index k, Count change) const {
    CountingFactor::add(context, row, k, change);
    const Count first_change = change * static_cast<Count>(k < split_);
    totals_[context].first += first_change;
    totals_[context].second += change - first_change;
  }

  [[nodiscard]] auto lanes(Index context, Index row, float* scratch) const {
    const auto first = static_cast<float>(totals_[context].first);
    const auto second = static_cast<float>(totals_[context].second);
    const float ratio = (second + gamma_second_) * (first + alpha_first_) /
                        ((first + gamma_first_) * (second + alpha_second_));
    return SwitchedWeights{PseudoCountFactor::lanes(context, row, scratch), split_, ratio};
  }

 private:
  static Eigen::ArrayXd side_by_side(const Prior& prior) {
    Eigen::ArrayXd both(prior.components());
    both << prior.first().pseudo_counts(), prior.second().pseudo_counts();
    return both;
  }

  FamilyCounts* totals_ = nullptr;
  Index split_;
  float gamma_first_;
  float gamma_second_;
  float alpha_first_;
  float alpha_second_;
};

}  // namespace bayestext::detail
