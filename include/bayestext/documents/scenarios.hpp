#pragma once

#include <bayestext/models/stm.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// What if all documents had other values in one term of a design, and kept everything else?
struct Scenario {
  /// A variable, and its level or step. A number gets that many standard deviations more instead.
  struct Setting {
    Index variable;
    Index value;
  };

  std::vector<Setting> settings;
};

namespace detail {

/// Adds up the shares that some documents would have in a scenario.
class ScenarioSum {
 public:
  ScenarioSum(const StructuralPrior& prior, const Rows<float>& coefficients,
              const Scenario& scenario)
      : prior_(&prior),
        coefficients_(&coefficients),
        scenario_(&scenario),
        supposed_(design().variables().size()),
        weights_(1, prior.components()) {
    for (const Design::Term& term : design().terms()) {
      const auto is_set = [&](Scenario::Setting own) {
        return std::ranges::contains(term.variables, own.variable);
      };
      if (std::ranges::none_of(scenario.settings, is_set)) continue;
      changed_.push_back(&term);
      read_.append_range(term.variables);
    }
    moves_.resize(2 * changed_.size());
  }

  [[gnu::flatten]] void add(Index document, float* sums) {
    const std::span<const Variable::Value> actual = prior_->mean_process().values()[document];
    for (const Index v : read_) supposed_[v] = actual[v];
    for (const auto [variable, value] : scenario_->settings) {
      if (design().variables()[variable].kind == Variable::number) {
        supposed_[variable].weight += static_cast<double>(value);
      } else {
        supposed_[variable].level = value;
      }
    }
    for (Index i = 0; const Design::Term* term : changed_) {
      moves_[i++] = move_by(design().entry(*term, actual), -1);
      moves_[i++] = move_by(design().entry(*term, supposed_), 1);
    }
    // Eta's level is that of its mean, which is far from overflow.
    const std::span<const float> eta = prior_->eta(document);
    simd::Floats total{};
    for (Index v = 0; v < weights_.vectors(); ++v) {
      simd::Floats logits = simd::load(eta, v);
      for (const auto& [row, weight] : moves_) logits += weight * simd::load(row, v);
      weights_.store(0, v, simd::keep_within(weights_.columns(), v, simd::exp(logits)));
      total += weights_.load(0, v);
    }
    const float scale = 1 / simd::sum(total);
    for (Index v = 0; v < weights_.vectors(); ++v)
      simd::store(sums, v, simd::load(sums, v) + (scale * weights_.load(0, v)));
  }

 private:
  struct Move {
    const float* row;
    float weight;
  };

  [[nodiscard]] const Design& design() const { return prior_->mean_process().design(); }

  [[nodiscard]] Move move_by(Design::Entry entry, float sign) const {
    return {coefficients_->padded(entry.row), sign * static_cast<float>(entry.weight)};
  }

  const StructuralPrior* prior_;
  const Rows<float>* coefficients_;
  const Scenario* scenario_;
  std::vector<const Design::Term*> changed_;
  std::vector<Index> read_;  // Their variables.
  std::vector<Variable::Value> supposed_;
  std::vector<Move> moves_;
  Rows<float> weights_;
};

}  // namespace detail

/// The mean shares of the documents with tokens in each scenario, a row for each, given the
/// sampler's state. Where that would take long, it follows a sample of them, and corrects it by how
/// the sample differs from all.
BAYESTEXT_BULK Rows<float> shares_in(std::vector<Scenario> scenarios, const StructuralPrior& prior,
                                     const Corpus& corpus, StreamKey key, Index threads) {
  const Index wanted = std::ssize(scenarios);
  const Index sample = std::max<Index>(1000, 100'000 / (wanted + 1));
  std::vector<Index> all = indices_in({0, corpus.contexts()});
  std::erase_if(all, [&](Index d) { return corpus.words(d).empty(); });
  const Index stride = std::max<Index>(corpus.reduce(std::ssize(all)) / sample, 1);
  std::vector<Index> chosen = all;
  std::erase_if(chosen, [&](Index d) {
    return key.child(corpus.own_contexts().begin + d).value() % stride != 0;
  });
  scenarios.resize(wanted + 2);  // Things as they are: in the sample, and in all.
  const Rows<float> coefficients = rows_in(prior.mean_process().coefficients());
  Rows<float> sums(wanted + 2, prior.components(), 0, true);
  const auto add_own = [&] {
    parallel_for(sums.rows(), threads, [&](Index s) {
      detail::ScenarioSum sum(prior, coefficients, scenarios[s]);
      for (const Index d : s <= wanted ? chosen : all) sum.add(d, sums.padded(s));
    });
  };
  std::span<float> cells = sums.cells();
  corpus.reduce(add_own, cells);
  for (Index s = 0; s < wanted; ++s) {
    as_array(sums[s]) *= as_array(sums[wanted + 1]) / as_array(sums[wanted]);
    normalise(sums[s]);
  }
  return sums;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
