#pragma once

// A prior's weights in vector lanes, by the quickest route that its refinements allow. A factor is
// a small view that each cell copies. `add` changes a count, and `lanes` returns a function from a
// vector's number to its weights, which need only be finite in the padding. There are four kinds,
// and none names its prior, so a new model adds no new copy of the sweeps.

#include <bayestext/sweeps/urns.hpp>

#include <algorithm>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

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

/// What all factors but a switch's say of a second family.
struct OneFamily {
  /// Rows of up to this many vectors get a sweep of their own.
  static constexpr Index unrolled = 4;

  static float second_scale(Index /*context*/, Index /*slot*/) { return 1; }
};

class CountingFactor : public OneFamily {
 public:
  static constexpr bool keeps_counts = true;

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
class AskingFactor : public CountingFactor {
 public:
  static constexpr Index unrolled = 0;

  template <class Prior>
  AskingFactor(const Prior& prior, Assignments& assignments)
      : CountingFactor(assignments),
        prior_(&prior),
        assignments_(&assignments),
        ask_([](const void* own, const Assignments& all, Index slot, float* out) {
          const Context context = all.drawing(slot);
          static_cast<const Prior*>(own)->weights(context, {out, context.counts.size()});
        }) {}

  [[nodiscard]] auto lanes(Index /*row*/, Index slot, float /*second_scale*/,
                           float* scratch) const {
    ask_(prior_, *assignments_, slot, scratch);
    return StoredWeights{scratch};
  }

 private:
  const void* prior_;
  const Assignments* assignments_;
  void (*ask_)(const void*, const Assignments&, Index, float*);
};

/// It reads no count, and so leaves them to `Assignments::count`: their rows would double the
/// memory that a token waits for.
class FixedFactor : public OneFamily {
 public:
  static constexpr bool keeps_counts = false;

  template <FixedWeights Prior>
  FixedFactor(const Prior& prior, Assignments& assignments, FactorTables& tables, Index threads) {
    tables.shape(assignments.context_counts.rows(), prior.components());
    for_each_context(assignments, threads, [&](const Context& context) {
      prior.weights(context, tables.weights[context.index]);
    });
    weights_ = tables.weights.padded(0);
  }

  void add(Index /*context*/, Index /*row*/, Index /*k*/, Count /*change*/) const {}
  void prefetch(Index row, Index v) const { simd::prefetch(weights_ + row + (v * simd::width)); }

  [[nodiscard]] auto lanes(Index row, Index /*slot*/, float /*second_scale*/,
                           float* /*scratch*/) const {
    return StoredWeights{weights_ + row};
  }

 private:
  const float* weights_ = nullptr;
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

  [[nodiscard]] auto lanes(Index row, Index /*slot*/, float /*second_scale*/,
                           float* /*scratch*/) const {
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

class SwitchedFactor : public PseudoCountFactor {
 public:
  SwitchedFactor(const SwitchBalance& balance, const std::vector<Urn>& urns,
                 Assignments& assignments, FactorTables& tables, Index threads)
      : PseudoCountFactor(urns, assignments, tables, threads),
        balance_(balance),
        first_mask_(urns[0].guides != nullptr ? -1 : 0) {}

  void add(Index context, Index row, Index k, Count change) const {
    CountingFactor::add(context, row, k, change);
    balance_.add(context, k, change);
  }

  [[nodiscard]] float second_scale(Index context, Index slot) const {
    return balance_.second_scale(context, slot);
  }

  [[nodiscard]] auto lanes(Index row, Index slot, float second_scale, float* scratch) const {
    return SwitchedWeights{urn(row, first_mask_), PseudoCountFactor::lanes(row, slot, 1, scratch),
                           balance_.split(), second_scale};
  }

 private:
  SwitchBalance balance_;
  Index first_mask_;
};

template <ContextPrior Prior>
auto make_factor(const Prior& prior, Assignments& assignments, FactorTables& tables,
                 Index threads) {
  if constexpr (SwitchedPseudoCounts<Prior>) {
    const std::vector<Urn> urns = urns_of(prior);
    return SwitchedFactor(balance_of(prior, urns, assignments, tables, threads), urns, assignments,
                          tables, threads);
  } else if constexpr (PseudoCounts<Prior>) {
    return PseudoCountFactor(urns_of(prior), assignments, tables, threads);
  } else if constexpr (FixedWeights<Prior>) {
    return FixedFactor(prior, assignments, tables, threads);
  } else {
    return AskingFactor(prior, assignments);
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
