#pragma once

#include <bayestext/documents/document_summaries.hpp>
#include <bayestext/documents/effects.hpp>
#include <bayestext/documents/group_effects.hpp>
#include <bayestext/documents/variant_means.hpp>
#include <bayestext/report/json.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// A report shows this many effects, groups or variants of words. The tables have all.
inline constexpr Index most_shown = 60;

inline Json as_page(const Estimate& own) {
  const auto rounded = [](double value) { return std::round(value * 1e5) / 1e5; };
  return {rounded(own.mean), rounded(own.lower), rounded(own.upper)};
}

inline Json as_page(const std::vector<Estimate>& estimates) {
  Json all = Json::array();
  for (const Estimate& own : estimates) all.push_back(as_page(own));
  return all;
}

/// `baseline(effect)` says what an effect compares with.
inline Json effect_pages(std::span<const Effect> effects,
                         FunctionRef<std::string(const Effect&)> baseline) {
  Json all = Json::array();
  for (const Effect& effect : effects.first(std::min(std::ssize(effects), most_shown))) {
    const std::string title = concat(effect.covariate, ": ", effect.level,
                                     effect.level.empty() ? "" : ", ", baseline(effect));
    all.push_back({{"title", start_of(title, 160)}, {"values", as_page(effect.changes)}});
  }
  return all;
}

/// Those with the most clusters.
inline Json group_pages(const GroupEstimates& estimates) {
  Eigen::ArrayXd sizes(std::ssize(estimates.groups));
  for (Index g = 0; double& size : sizes)
    size = static_cast<double>(estimates.groups[g++].clusters);
  Json all = Json::array();
  for (const Index g : highest(sizes, most_shown))
    all.push_back({{"title", start_of(estimates.groups[g].name, 80)},
                   {"values", as_page(estimates.groups[g].shares)}});
  return all;
}

/// At most 500 steps, each with the mean shares of its own documents, if it has any. `steps` has
/// each document's, and `day(step)` counts from 1970-01-01.
inline Json trend_pages(const StructuralEstimates& estimates, const Posterior& posterior,
                        const std::vector<double>& steps, FunctionRef<Index(Index)> day) {
  std::vector<std::string> places;
  places.reserve(steps.size());
  for (const double step : steps)
    places.push_back(std::to_string(std::lround(step) - estimates.steps.begin));
  std::vector<std::vector<double>> seen(estimates.steps.size());
  for (const GroupShares& own : shares_by_group(posterior, places)) {
    for (const double share : own.shares)
      seen[std::stol(own.group)].push_back(std::round(share * 1e4) / 1e4);
  }
  Json all = Json::array();
  for (Index t = 0; t < estimates.steps.size(); t += 1 + (estimates.steps.size() / 501))
    all.push_back({{"day", day(estimates.steps.begin + t)},
                   {"values", as_page(estimates.trends[t])},
                   {"seen", seen[t]}});
  return all;
}

/// For each component, each variant's name and terms.
inline Json variant_pages(std::span<const std::vector<VariantMeans::Term>> terms, Index variants,
                          const Vocabulary& vocabulary, FunctionRef<std::string(Index)> name) {
  Json all = Json::array();
  for (Index first = 0; first < std::ssize(terms); first += variants) {
    all.push_back(Json::array());
    for (Index variant = 0; variant < variants && std::ssize(all.back()) < most_shown; ++variant) {
      Json words = Json::array();
      for (const VariantMeans::Term& term : terms[first + variant]) {
        if (words.size() < 8) words.push_back(start_of(vocabulary[term.word], 80));
      }
      if (!words.empty())
        all.back().push_back({{"title", start_of(name(variant), 80)}, {"words", words}});
    }
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
