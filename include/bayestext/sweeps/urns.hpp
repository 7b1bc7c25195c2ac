#pragma once

// A prior in count + pseudo-count form, as the sweeps see it: an urn for each family, and their
// balance.

#include <bayestext/components/beta_switch.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/sweeps/sweep.hpp>

#include <array>
#include <numeric>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// A context's tokens and pseudo-counts in each family of a switch.
struct FamilyTotals {
  std::array<Count, 2> counts;
  std::array<float, 2> masses;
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

template <CountsPlusPseudoCounts Prior>
std::vector<Urn> urns_of(const Prior& prior) {
  if constexpr (SwitchedPseudoCounts<Prior>) {
    return {Urn(prior.first()), Urn(prior.second())};
  } else {
    return {Urn(prior)};
  }
}

/// Each family's weights carry the gate's weight over (n_family + sum of alphas). Only the ratio of
/// the two matters, so the second family alone is scaled.
class SwitchBalance {
 public:
  static constexpr bool switches = true;

  template <class GatePolicy>
  SwitchBalance(const GatePolicy& gate, const std::vector<Urn>& urns,
                const Assignments& assignments, FactorTables& tables, Index threads)
      : split_(urns[0].shared.size()) {
    tables.families.resize(assignments.context_counts.rows());
    totals_ = tables.families.data();
    for_each_context(assignments, threads, [&](const Context& context) {
      const auto [first, second] = family_counts(context.counts, split_);
      totals_[context.index] = {{first, second},
                                {urns[0].mass(context.index), urns[1].mass(context.index)}};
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
      gammas_ = {static_cast<float>(gate.beta_switch().a()),
                 static_cast<float>(gate.beta_switch().b())};
    }
  }

  [[nodiscard]] Index split() const { return split_; }

  void add(Index context, Index k, Count change) const {
    totals_[context].counts[k < split_ ? 0 : 1] += change;
  }

  [[nodiscard]] float second_scale(Index context, Index slot) const {
    const auto& [counts, masses] = totals_[context];
    const auto first = static_cast<float>(counts[0]);
    const auto second = static_cast<float>(counts[1]);
    if (second_odds_ != nullptr)
      return second_odds_[slot] * (first + masses[0]) / (second + masses[1]);
    return (second + gammas_[1]) * (first + masses[0]) /
           ((first + gammas_[0]) * (second + masses[1]));
  }

 private:
  FamilyTotals* totals_ = nullptr;
  const float* second_odds_ = nullptr;
  Index split_;
  std::array<float, 2> gammas_{};
};

/// The same for one family.
struct NoBalance {
  static constexpr bool switches = false;
  static constexpr Index split() { return limits::components; }
  static void add(Index /*context*/, Index /*k*/, Count /*change*/) {}
  static float second_scale(Index /*context*/, Index /*slot*/) { return 0; }
};

template <CountsPlusPseudoCounts Prior>
auto balance_of(const Prior& prior, const std::vector<Urn>& urns, const Assignments& assignments,
                FactorTables& tables, Index threads) {
  if constexpr (SwitchedPseudoCounts<Prior>) {
    return SwitchBalance(prior.gate(), urns, assignments, tables, threads);
  } else {
    return NoBalance();
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
