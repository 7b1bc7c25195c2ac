#pragma once

#include <bayestext/documents/effects.hpp>
#include <bayestext/documents/group_effects.hpp>
#include <bayestext/documents/keywords.hpp>
#include <bayestext/documents/variant_means.hpp>
#include <bayestext/io/table_writer.hpp>

#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Spells a value of the time column, for example as a date.
using StepName = FunctionRef<std::string(Index)>;

/// `component covariate level mean lower upper`
inline void write_effects(const TableTarget& path, std::span<const Effect> effects) {
  TableWriter table(path, '\t', 5);
  table.end_row("component", "covariate", "level", "mean", "lower", "upper");
  for (const Effect& effect : effects) {
    for (const auto [k, mean, lower, upper] : effect.changes)
      table.end_row(k, effect.covariate, effect.level, mean, lower, upper);
  }
  table.finish();
}

/// `component date mean lower upper`
inline void write_trends(const TableTarget& path, const StructuralEstimates& estimates,
                         StepName date) {
  TableWriter table(path, '\t', 5);
  table.end_row("component", "date", "mean", "lower", "upper");
  for (Index k = 0; k < std::ssize(estimates.correlations); ++k) {
    for (Index step = estimates.steps.begin; const std::vector<Estimate>& shares : estimates.trends)
      table.end_row(k, date(step++), shares[k].mean, shares[k].lower, shares[k].upper);
  }
  table.finish();
}

/// `component other mean lower upper`, for each pair once.
inline void write_correlations(const TableTarget& path, const StructuralEstimates& estimates) {
  TableWriter table(path, '\t', 4);
  table.end_row("component", "other", "mean", "lower", "upper");
  for (Index k = 0; const std::vector<Estimate>& earlier : estimates.correlations) {
    for (const auto [other, mean, lower, upper] : earlier)
      table.end_row(k, other, mean, lower, upper);
    ++k;
  }
  table.finish();
}

/// `group clusters component mean lower upper`
inline void write_group_shares(const TableTarget& path, const GroupEstimates& estimates) {
  TableWriter table(path, '\t', 5);
  table.end_row("group", "clusters", "component", "mean", "lower", "upper");
  for (const auto& [name, clusters, shares] : estimates.groups) {
    for (const auto [k, mean, lower, upper] : shares)
      table.end_row(name, clusters, k, mean, lower, upper);
  }
  table.finish();
}

/// `group clusters stance lower upper effect effect_lower effect_upper`, from `group_stances`. An
/// effect is the difference from the first group.
inline void write_group_stances(const TableTarget& path, const GroupEstimates& estimates) {
  TableWriter table(path, '\t', 5);
  table.end_row("group", "clusters", "stance", "lower", "upper", "effect", "effect_lower",
                "effect_upper");
  for (Index g = 0; const auto& [name, clusters, means] : estimates.groups) {
    const Estimate effect =
        g == 0 ? Estimate{0, NAN, NAN, NAN} : estimates.effects[g - 1].changes.front();
    table.end_row(name, clusters, means[0].mean, means[0].lower, means[0].upper, effect.mean,
                  effect.lower, effect.upper);
    ++g;
  }
  table.finish();
}

/// `component group date rank word probability average`, from `VariantMeans::distinctive_terms`.
inline void write_varying_words(const TableTarget& path, const Vocabulary& vocabulary,
                                const WordVariants& variants,
                                std::span<const std::vector<VariantMeans::Term>> terms,
                                StepName date) {
  TableWriter table(path, '\t', 4);
  table.end_row("component", "group", "date", "rank", "word", "probability", "average");
  for (Index i = 0; i < std::ssize(terms); ++i) {
    const std::string group = variants.group_of(i % variants.size());
    const auto step = variants.step_of(i % variants.size());
    for (Index rank = 1; const auto [word, probability, average] : terms[i])
      table.end_row(i / variants.size(), group, step ? date(*step) : "", rank++, vocabulary[word],
                    probability, average);
  }
  table.finish();
}

/// `component name explained captured`
inline void write_keywords(const TableTarget& path, const Posterior& posterior,
                           std::span<const KeywordFit> fits) {
  TableWriter table(path, '\t', 4);
  table.end_row("component", "name", "explained", "captured");
  for (const auto [k, explained, captured] : fits)
    table.end_row(k, posterior.name(k), explained, captured);
  table.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
