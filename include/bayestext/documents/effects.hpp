#pragma once

#include <bayestext/analysis/verdict.hpp>
#include <bayestext/documents/estimates.hpp>
#include <bayestext/documents/scenarios.hpp>
#include <bayestext/run/kept_draws.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An observer that draws a structural topic model's effects, trends and correlations. The first
/// two are on the scale of shares, and are means over the documents, which keep their other values.
class EffectDraws {
 public:
  explicit EffectDraws(const StructuralPrior& prior) : components_(prior.components()) {
    const Design& design = prior.mean_process().design();
    for (const Design::Term& term : design.terms()) {
      if (term.kind == Design::Term::covariate) add_effects(design, term);
      if (term.kind != Design::Term::walk) continue;
      first_step_ = std::lround(design.variables()[term.variables.front()].origin);
      for (; steps_ < term.rows.size(); ++steps_)
        scenarios_.push_back({{{term.variables.front(), steps_}}});
    }
  }

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    const std::span<float> draw = draws_.next(progress, most_draws(), size());
    if (!draw.empty())
      measure(model.prior(), model.corpus(), model.observer_key(purpose::effects), model.threads(),
              draw);
  }

  [[nodiscard]] double bytes() const {
    return static_cast<double>(Index{sizeof(float)} * most_draws() * size());
  }

  /// Without their numbers.
  [[nodiscard]] const std::vector<Effect>& effects() const { return effects_; }
  /// The values of the time column.
  [[nodiscard]] Range steps() const { return {first_step_, first_step_ + steps_}; }

  /// A draw has a row for each effect, step and component, in that order. The last hold
  /// correlations.
  [[nodiscard]] Range effect_rows() const { return {0, std::ssize(effects_)}; }
  [[nodiscard]] Range step_rows() const { return {effect_rows().end, effect_rows().end + steps_}; }
  [[nodiscard]] Index draws() const { return draws_.size(); }
  [[nodiscard]] float value(Index draw, Index row, Index k) const {
    return draws_[draw][(row * components_) + k];
  }

  void state(State& state) {
    draws_.state(state, size(),
                 [&](const std::string& name, std::span<float> draw) { state(name, draw); });
  }

 private:
  /// Scenarios, and the sign with which each counts.
  using Contrast = std::vector<std::pair<Index, float>>;

  [[nodiscard]] Index size() const { return (step_rows().end + components_) * components_; }
  [[nodiscard]] Index most_draws() const { return std::clamp<Index>(4'000'000 / size(), 32, 128); }

  static Index settings_of(const Variable& variable) {
    return variable.kind == Variable::number ? 2 : variable.size();
  }
  static std::string level_of(const Variable& variable, Index setting) {
    return variable.kind == Variable::number ? "" : variable.levels[setting];
  }

  /// An interaction's effect is how the first variable's effect changes with the second.
  void add_effects(const Design& design, const Design::Term& term) {
    const Variable& first = design.variables()[term.variables.front()];
    const Variable& second = design.variables()[term.variables.back()];
    const bool alone = term.variables.size() == 1;
    const Index width = alone ? 1 : settings_of(second);
    const auto at = [&, start = std::ssize(scenarios_)](Index a, Index b) {
      return start + (a * width) + b;
    };
    for (Index i = 0; i < settings_of(first) * width; ++i) {
      const Index a = i / width;
      const Index b = i % width;
      scenarios_.push_back({{{term.variables.front(), a}}});
      if (!alone) scenarios_.back().settings.push_back({term.variables.back(), b});
      if (a == 0 || (!alone && b == 0)) continue;
      effects_.push_back({design.name(term), level_of(first, a)});
      contrasts_.push_back({{at(a, b), 1}, {at(0, b), -1}});
      if (alone) continue;
      std::string& level = effects_.back().level;
      (level += level.empty() || second.kind == Variable::number ? "" : ":") += level_of(second, b);
      contrasts_.back().insert(contrasts_.back().end(), {{at(a, 0), -1}, {at(0, 0), 1}});
    }
  }

  [[gnu::noinline]] void measure(const StructuralPrior& prior, const Corpus& corpus, StreamKey key,
                                 Index threads, std::span<float> draw) const {
    const Rows<float> shares = shares_in(scenarios_, prior, corpus, key, threads);
    auto next_row = [&, row = Index{0}] mutable {
      return as_array(draw.subspan(components_ * row++, components_));
    };
    for (const Contrast& contrast : contrasts_) {
      auto row = next_row();
      for (const auto& [scenario, sign] : contrast) row += sign * as_array(shares[scenario]);
    }
    for (Index t = 0; t < steps_; ++t)
      next_row() = as_array(shares[std::ssize(scenarios_) - steps_ + t]);
    const RowMatrix covariance = prior.covariance();
    const Eigen::ArrayXd spreads = covariance.diagonal().array().sqrt();
    for (Index k = 0; k < components_; ++k)
      next_row() = (covariance.col(k).array() / spreads / spreads[k]).cast<float>();
  }

  Index components_;
  std::vector<Scenario> scenarios_;  // Those of the steps come last.
  std::vector<Effect> effects_;
  std::vector<Contrast> contrasts_;
  Index first_step_ = 0;
  Index steps_ = 0;
  KeptDraws draws_;
};

/// What the draws of all chains say. Each topic's come from the chains that found it.
struct StructuralEstimates {
  std::vector<Effect> effects;
  /// The values of the time column, and for each of them each topic's expected share.
  Range steps;
  std::vector<std::vector<Estimate>> trends = {};
  /// For each topic, those with each of the topics before it.
  std::vector<std::vector<Estimate>> correlations = {};
};

namespace detail {

/// With a column for each of `finders`. `row(chain)` is the row in that chain's draws.
inline Draws effect_draws(std::span<const EffectDraws> chains, const PooledFit& fit,
                          const std::vector<Index>& finders, FunctionRef<Index(Index)> row,
                          Index k) {
  Draws draws(std::ranges::min_element(chains, {}, &EffectDraws::draws)->draws(),
              std::ssize(finders));
  for (Index i = 0; const Index chain : finders) {
    const Index own = row(chain);
    for (Index d = 0; d < draws.rows(); ++d)
      draws(d, i) = chains[chain].value(d, own, fit.orders[chain][k]);
    ++i;
  }
  return draws;
}

}  // namespace detail

/// `chains` has each chain's draws, and `interval` is the probability within each interval.
BAYESTEXT_BULK StructuralEstimates structural_estimates(std::span<const EffectDraws> chains,
                                                        const PooledFit& fit,
                                                        double interval = 0.9) {
  require_size("the list of effects' draws", std::ssize(chains), fit.chains());
  require_between("the interval's probability", interval, 0.01, 0.999);
  const EffectDraws& layout = chains.front();
  StructuralEstimates all{layout.effects(), layout.steps()};
  all.trends.resize(all.steps.size());
  for (Index k = 0; k < fit.posterior().components(); ++k) {
    const auto estimate = [&](Index row) {
      return estimate_from(k,
                           detail::effect_draws(
                               chains, fit, fit.finders[k], [row](Index) { return row; }, k),
                           interval);
    };
    Index row = 0;
    for (Effect& effect : all.effects) effect.changes.push_back(estimate(row++));
    for (std::vector<Estimate>& step : all.trends) step.push_back(estimate(row++));
    all.correlations.emplace_back();
    for (Index j = 0; j < k; ++j) {
      std::vector<Index> both = fit.finders[k];
      std::erase_if(both,
                    [&](Index chain) { return !std::ranges::contains(fit.finders[j], chain); });
      const auto own_row = [&](Index chain) { return row + fit.orders[chain][k]; };
      all.correlations.back().push_back(
          estimate_from(j, detail::effect_draws(chains, fit, both, own_row, j), interval));
    }
  }
  return all;
}

/// The stable topics' effects and trends, for the verdict.
BAYESTEXT_BULK std::vector<Published> published_effects(std::span<const EffectDraws> chains,
                                                        const PooledFit& fit) {
  std::vector<Published> all;
  for (const auto& [what, rows] : {std::pair("effects", chains.front().effect_rows()),
                                   std::pair("trends", chains.front().step_rows())}) {
    Published& own = all.emplace_back(of_stable_components(fit, what));
    own.pools_chains = true;
    for (Index k = 0; k < fit.posterior().components(); ++k) {
      for (Index row = rows.begin; row < rows.end && (fit.is_stable(k) || fit.chains() == 1);
           ++row) {
        own.error.add(detail::effect_draws(
                          chains, fit, fit.finders[k], [row](Index) { return row; }, k),
                      std::ssize(fit.finders[k]));
      }
    }
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
