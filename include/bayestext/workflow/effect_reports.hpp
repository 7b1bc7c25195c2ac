#pragma once

// What covariates, groups, keywords and a learned number of topics add to a fit's results.

#include <bayestext/analysis/used_components.hpp>
#include <bayestext/io/write_effects.hpp>
#include <bayestext/report/effect_pages.hpp>
#include <bayestext/workflow/document_inputs.hpp>
#include <bayestext/workflow/job.hpp>

#include <algorithm>
#include <array>
#include <format>
#include <iomanip>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

/// Tells of the largest effects whose intervals leave out zero.
inline void note_effects(Job& job, std::span<const Effect> effects) {
  const PooledFit& fit = *job.result().fit;
  std::vector<std::pair<const Effect*, Estimate>> clear;
  Index all = 0;
  // Their shares mostly tell how long a group's posts are.
  const auto pair = stance_pair(fit.posterior().families());
  for (const Effect& effect : effects) {
    for (const Estimate& change : effect.changes) {
      if (pair && (change.component == pair->agree || change.component == pair->disagree)) continue;
      all += std::isnan(change.lower) ? 0 : 1;
      if (change.lower > 0 || change.upper < 0) clear.emplace_back(&effect, change);
    }
  }
  if (all == 0) return;
  const double chance = (1 - job.interval()) * static_cast<double>(all);
  job.note("Of ", counted(all, "effect"), " in effects.tsv, ", clear.size(),
           " have intervals that leave out zero. Chance alone would give about ",
           std::lround(chance), '.');
  sort_by(clear, [](const auto& own) {
    return std::pair(-std::abs(own.second.mean), own.second.component);
  });
  for (const auto& [effect, change] : clear | std::views::take(3)) {
    job.note("  ", effect->covariate, effect->level.empty() ? "" : " " + io::shown(effect->level),
             ": ", fit.posterior().name(change.component),
             std::format(" {:+.2f} percentage points ({:+.2f} to {:+.2f}).", 100 * change.mean,
                         100 * change.lower, 100 * change.upper));
  }
}

inline std::string baseline_of(const Design& design, const Effect& effect) {
  const auto variable = std::ranges::find(design.variables(), effect.covariate, &Variable::name);
  if (variable == design.variables().end()) return "how the first's effect changes with the second";
  return variable->kind == Variable::number
             ? concat(std::setprecision(3), "one standard deviation (", variable->extent, ") more")
             : "against " + variable->levels.front();
}

}  // namespace detail

/// Says how each column was read.
inline void report_design(Job& job, const Design& design, const DocumentColumns& columns) {
  Json& described = job.summary()["structure"] = Json::object();
  for (const Design::Term& term : design.terms()) {
    if (term.variables.size() != 1) continue;
    const auto& [name, kind, levels, origin, extent] = design.variables()[term.variables.front()];
    if (term.kind == Design::Term::cluster) {
      described[name] = {{"clusters", levels.size()}};
      job.note("Clusters: ", levels.size(), " of ", name, '.');
    } else if (kind == Variable::category) {
      described[name] = {{"levels", levels}};
      job.note("The covariate ", name, " has ", levels.size(), " levels. Effects are against ",
               io::shown(levels.front()), '.');
    } else if (kind == Variable::number) {
      described[name] = {{"mean", origin}, {"standard_deviation", extent}};
      job.note("The covariate ", name,
               " is a number. Effects are for one standard deviation more: ", extent, '.');
    } else {
      const char* unit =
          std::array{"day", "week", "month", "year"}.at(std::to_underlying(columns.step()));
      described[name] = {{"step", unit}, {"steps", term.rows.size()}};
      job.note("Time: ", counted(term.rows.size(), unit), " from ",
               to_string(columns.date_of(std::lround(origin))), '.');
    }
  }
}

inline void report_structure(Job& job, std::span<const EffectDraws> draws, const Design& design,
                             const DocumentColumns& columns) {
  using To = const io::TableTarget&;
  const auto all = std::make_shared<const StructuralEstimates>(
      structural_estimates(draws, *job.result().fit, job.interval()));
  job.add_table("correlations.tsv", [all](To to) { io::write_correlations(to, *all); });
  if (!all->effects.empty())
    job.add_table("effects.tsv", [all](To to) { io::write_effects(to, all->effects); });
  if (!all->trends.empty()) {
    if (design.variables().size() > 1)
      job.note(
          "The trends hold covariates and clusters fixed, and so leave out what their changing mix "
          "explains.");
    job.add_table("trends.tsv", [all, columns](To to) {
      io::write_trends(to, *all, [&](Index step) { return to_string(columns.date_of(step)); });
    });
  }
  if (draws.front().draws() == 0) return;
  detail::note_effects(job, all->effects);
  job.report()["effects"] = effect_pages(
      all->effects, [&](const Effect& own) { return detail::baseline_of(design, own); });
  if (all->trends.empty()) return;
  const Posterior& posterior = job.result().fit->posterior();
  const std::vector<double>& steps =
      posterior.corpus().columns().numbers(design.variables().back().name);
  job.report()["trends"] = trend_pages(*all, posterior, steps, [&](Index step) -> Index {
    return columns.date_of(step).time_since_epoch().count();
  });
}

inline void report_variants(Job& job, const VariantMeans& means, const DocumentColumns& columns) {
  const auto fit = job.result().fit;
  const auto terms = std::make_shared<const std::vector<std::vector<VariantMeans::Term>>>(
      means.distinctive_terms(fit->posterior().phi(), 20));
  const auto date = [columns](Index step) { return to_string(columns.date_of(step)); };
  const WordVariants& variants = means.variants();
  job.add_table("varying_words.tsv", [=](const io::TableTarget& to) {
    io::write_varying_words(to, fit->posterior().corpus().vocabulary(), variants, *terms, date);
  });
  job.report()["variants"] = variant_pages(
      *terms, variants.size(), fit->posterior().corpus().vocabulary(), [&](Index variant) {
        const auto step = variants.step_of(variant);
        return concat(variants.group_of(variant), step ? " " + date(*step) : "");
      });
}

inline void report_groups(Job& job, const DocumentInputs& inputs, const std::string& column,
                          const std::optional<std::string>& cluster) {
  using To = const io::TableTarget&;
  const io::TextTable& table = inputs.table;
  const auto all = std::make_shared<const GroupEstimates>(
      group_estimates(*job.result().fit, column, table.groups,
                      io::column_as_texts(table.columns, cluster), job.interval()));
  job.add_table("group_shares.tsv", [all](To to) { io::write_group_shares(to, *all); });
  job.add_table("effects.tsv", [all](To to) { io::write_effects(to, all->effects); });
  if (const Index blank = inputs.corpus().reduce(std::ranges::count(table.groups, "")); blank > 0)
    job.note("Documents with no ", column, ", which its intervals leave out: ", blank, '.');
  if (all->groups.empty()) return;
  job.note(counted(std::ssize(all->groups), "group"), " of ", column, ". Effects are against ",
           io::shown(all->groups.front().name),
           cluster ? concat(", and intervals are clustered by ", *cluster, '.')
                   : ". Intervals take the documents as independent; if some share an author or a "
                     "source, give --cluster-column.");
  if (const auto lone = std::ranges::count(all->groups, 1, &GroupEstimates::Group::clusters);
      lone > 0)
    job.note("Groups with only one ", cluster.value_or("document"), ", and so no interval: ", lone,
             '.');
  detail::note_effects(job, all->effects);
  job.report()["groups"] = group_pages(*all);
  job.report()["effects"] = effect_pages(
      all->effects, [&](const Effect&) { return "against " + all->groups.front().name; });
}

inline void report_keywords(Job& job, const Guidance& topics) {
  if (topics.seeds.empty()) return;
  const auto fit = job.result().fit;
  const std::vector<KeywordFit> fits = keyword_fits(fit->posterior(), topics);
  job.add_table("keywords.tsv",
                [=](const io::TableTarget& to) { io::write_keywords(to, fit->posterior(), fits); });
  for (const auto [k, explained, captured] : fits) {
    job.note(
        "Its seeds are ", std::format("{:.1f}%", 100 * explained), " of the topic ",
        io::shown(fit->posterior().name(k)), ", which has ", std::lround(100 * captured),
        "% of their tokens.",
        captured < 0.5 || explained < 0.005 ? " Read its words before you trust its name." : "");
  }
}

inline void report_learned_topics(Job& job, const UsedComponents& used, Index most) {
  const bool binds = 10 * used.count >= 9 * most;
  job.summary()["learned_topics"] = {
      {"topics", used.count}, {"most", most}, {"binds", binds}, {"dropped_share", used.dropped}};
  job.note(
      "Learned ", counted(used.count, "topic"), ". ",
      binds ? concat("The limit of ", most, " binds, so raise --max-topics to let the data decide.")
            : concat("The limit of ", most, " does not bind."),
      used.dropped > 0 ? std::format(" Tiny topics that are left out have {:.2g}% of the tokens.",
                                     100 * used.dropped)
                       : "");
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
