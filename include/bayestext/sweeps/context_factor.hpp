#pragma once

// A prior's weights in vector lanes, by the quickest route that its refinements allow. A factor is
// a small view that each cell copies. `add` changes a count, and `lanes` returns a function from a
// vector's number to its weights, which need only be finite in the padding.

#include <bayestext/components/beta_switch.hpp>
#include <bayestext/core/parallel.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/priors/switch.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace bayestext::detail {

/// A context's tokens and pseudo-counts in each family of a switch.
struct FamilyTotals {
  FamilyCounts counts;
  float first_mass = 0;
  float second_mass = 0;
};

/// What the factors compute once a sweep. The sweep keeps it, so that its memory is reused.
struct FactorTables {
  Rows<float> weights;
  std::vector<FamilyTotals> families;
  std::vector<float> second_odds;  // By slot.

  void shape(Index rows, Index columns) {
    if (weights.rows() != rows || weights.columns() != columns) {
      weights = Rows<float>(rows, columns);
    }
  }
};

template <class Visit>
void for_each_context(const Assignments& assignments, Index threads, const Visit& visit) {
  const Rows<Count>& counts = assignments.context_counts;
  parallel_ranges(counts.rows(), counts.stride() / 4, threads, [&](Range part) {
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
  UrnWeights first;  // Serves the vectors that lie wholly in the first family.
  UrnWeights rest;
  Index split;
  float second_scale;

  simd::Floats operator()(Index v) const {
    if ((v + 1) * simd::width <= split) return first(v);
    return simd::within(split, v) ? rest(v) : rest(v) * second_scale;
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
class AskingFactor : public CountingFactor {
 public:
  AskingFactor(const Prior& prior, Assignments& assignments)
      : CountingFactor(assignments), prior_(&prior), assignments_(&assignments) {}

  [[nodiscard]] auto lanes(Index /*context*/, Index /*row*/, Index slot, float* scratch) const {
    const Context context = assignments_->drawing(slot);
    prior_->weights(context, {scratch, context.counts.size()});
    return StoredWeights{scratch};
  }

 private:
  const Prior* prior_;
  const Assignments* assignments_;
};

class FixedFactor : public CountingFactor {
 public:
  template <FixedWeights Prior>
  FixedFactor(const Prior& prior, Assignments& assignments, FactorTables& tables, Index threads)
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

  [[nodiscard]] auto lanes(Index /*context*/, Index row, Index /*slot*/, float* /*scratch*/) const {
    return StoredWeights{weights_ + row};
  }

 private:
  const float* weights_ = nullptr;
};

/// One family's pseudo-counts.
struct Urn {
  template <PseudoCounts Prior>
  explicit Urn(const Prior& prior)
      : shared(prior.pseudo_counts().template cast<float>()),
        shared_mass(shared.sum()),
        guides(guides_of(prior)) {}

  void write(Index context, std::span<float> out) const {
    as_array(out) = shared;
    if (guides != nullptr) as_array(out) += as_array((*guides)[context]);
  }

  [[nodiscard]] float mass(Index context) const {
    if (guides == nullptr) return shared_mass;
    return std::accumulate((*guides)[context].begin(), (*guides)[context].end(), shared_mass);
  }

  Eigen::ArrayXf shared;
  float shared_mass;
  const Rows<float>* guides;
};

class PseudoCountFactor : public CountingFactor {
 public:
  /// The urns' components lie side by side.
  PseudoCountFactor(const std::vector<Urn>& urns, Assignments& assignments, FactorTables& tables,
                    Index threads)
      : CountingFactor(assignments) {
    const bool guided = std::ranges::any_of(urns, [](const Urn& u) { return u.guides != nullptr; });
    const Rows<Count>& counts = assignments.context_counts;
    tables.shape(guided ? counts.rows() : 1, counts.columns());
    const auto write = [&](const Context& context) {
      for (Index first = 0; const Urn& urn : urns) {
        urn.write(context.index, tables.weights[context.index].subspan(first, urn.shared.size()));
        first += urn.shared.size();
      }
    };
    guided ? for_each_context(assignments, threads, write) : write({});
    pseudo_counts_ = tables.weights.padded(0);
    row_mask_ = guided ? -1 : 0;
  }

  [[nodiscard]] auto lanes(Index /*context*/, Index row, Index /*slot*/, float* /*scratch*/) const {
    return urn(row, row_mask_);
  }

 protected:
  [[nodiscard]] UrnWeights urn(Index row, Index mask) const {
    return {counts(row), pseudo_counts_ + (row & mask)};
  }

 private:
  const float* pseudo_counts_ = nullptr;
  Index row_mask_ = 0;  // Without guides, all contexts read row 0.
};

/// Each family's weights carry the gate's weight over (n_family + sum of alphas). Only the ratio of
/// the two matters, so the second family alone is scaled.
class SwitchedFactor : public PseudoCountFactor {
 public:
  template <class GatePolicy>
  SwitchedFactor(const GatePolicy& gate, const std::vector<Urn>& urns, Assignments& assignments,
                 FactorTables& tables, Index threads)
      : PseudoCountFactor(urns, assignments, tables, threads),
        split_(urns[0].shared.size()),
        first_mask_(urns[0].guides != nullptr ? -1 : 0) {
    tables.families.resize(assignments.context_counts.rows());
    totals_ = tables.families.data();
    for_each_context(assignments, threads, [&](const Context& context) {
      totals_[context.index] = {family_counts(context.counts, split_), urns[0].mass(context.index),
                                urns[1].mass(context.index)};
    });
    if constexpr (UsesTokens<GatePolicy>) {
      const std::vector<std::int32_t>& tokens = assignments.token_numbers;
      tables.second_odds.resize(tokens.size());
      parallel_ranges(std::ssize(tokens), 1, threads, [&](Range slots) {
        for (Index slot = slots.begin; slot < slots.end; ++slot) {
          tables.second_odds[slot] = gate.second_odds(tokens[slot]);
        }
      });
      second_odds_ = tables.second_odds.data();
    } else {
      gamma_first_ = static_cast<float>(gate.beta_switch().a());
      gamma_second_ = static_cast<float>(gate.beta_switch().b());
    }
  }

  void add(Index context, Index row, Index k, Count change) const {
    CountingFactor::add(context, row, k, change);
    const Count first_change = change * static_cast<Count>(k < split_);
    totals_[context].counts.first += first_change;
    totals_[context].counts.second += change - first_change;
  }

  [[nodiscard]] auto lanes(Index context, Index row, Index slot, float* scratch) const {
    const FamilyTotals& totals = totals_[context];
    const auto first = static_cast<float>(totals.counts.first);
    const auto second = static_cast<float>(totals.counts.second);
    const bool by_token = second_odds_ != nullptr;
    const float to_first = by_token ? 1 : first + gamma_first_;
    const float to_second = by_token ? second_odds_[slot] : second + gamma_second_;
    const float ratio =
        to_second * (first + totals.first_mass) / (to_first * (second + totals.second_mass));
    return SwitchedWeights{urn(row, first_mask_),
                           PseudoCountFactor::lanes(context, row, slot, scratch), split_, ratio};
  }

 private:
  FamilyTotals* totals_ = nullptr;
  const float* second_odds_ = nullptr;
  Index split_;
  Index first_mask_;
  float gamma_first_ = 0;
  float gamma_second_ = 0;
};

template <ContextPrior Prior>
auto make_factor(const Prior& prior, Assignments& assignments, FactorTables& tables,
                 Index threads) {
  if constexpr (SwitchedPseudoCounts<Prior>) {
    return SwitchedFactor(prior.gate(), {Urn(prior.first()), Urn(prior.second())}, assignments,
                          tables, threads);
  } else if constexpr (PseudoCounts<Prior>) {
    return PseudoCountFactor({Urn(prior)}, assignments, tables, threads);
  } else if constexpr (FixedWeights<Prior>) {
    return FixedFactor(prior, assignments, tables, threads);
  } else {
    return AskingFactor<Prior>(prior, assignments);
  }
}

}  // namespace bayestext::detail
