#pragma once

#include <bayestext/io/write_document_results.hpp>
#include <bayestext/io/write_effects.hpp>
#include <bayestext/report/effect_pages.hpp>
#include <bayestext/workflow/document_inputs.hpp>
#include <bayestext/workflow/job.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Returns each post's stance, or none if the fit has no two intentions to compare. It leaves in
/// `model` what new posts need. `draws` may be null.
inline std::vector<Stance> report_stance(Job& job, const ShareIntervals* draws,
                                         StanceModel& model) {
  const Posterior& posterior = job.result().fit->posterior();
  const Corpus& corpus = posterior.corpus();
  const auto pair = stance_pair(posterior.families());
  if (!pair) return {};
  const auto [agree, disagree] = *pair;
  std::vector<Stance> balances(corpus.contexts());
  Eigen::ArrayX2f shares(draws != nullptr ? draws->draws() : 0, 2);
  for (Index d = 0; d < corpus.contexts(); ++d) {
    for (Index i = 0; draws != nullptr && i < shares.rows(); ++i)
      shares.row(i) << draws->share(i, d, agree), draws->share(i, d, disagree);
    balances[d] = balance_of(posterior.shares()(d, agree), posterior.shares()(d, disagree), shares,
                             job.interval());
  }
  model = StanceModel(corpus, balances, {posterior.name(agree), posterior.name(disagree)});
  const std::vector<Stance> stances = model.stances(corpus, std::move(balances), job.interval());
  job.add_table("stance.tsv", [corpus, stances](const io::TableTarget& to) {
    io::write_stances(to, corpus, stances);
  });

  std::vector<Index> histogram(20);
  for (const Stance& own : stances) {
    if (!std::isnan(own.score))
      ++histogram[std::clamp<Index>(static_cast<Index>(10 * (own.score + 1)), 0, 19)];
  }
  corpus.reduce(histogram);
  job.summary()["stance"] = {{"from", posterior.name(disagree)},
                             {"to", posterior.name(agree)},
                             {"cross_validated_auc", model.cross_validated_auc()},
                             {"histogram", histogram}};
  job.note("stance.tsv places each post between -1 for ", io::shown(posterior.name(disagree)),
           " and 1 for ", io::shown(posterior.name(agree)),
           ". Compare posts by that, since the two shares also depend on a post's length.");
  if (model.has_labels())
    job.note(std::format("On labelled posts that it was not fitted to, its AUC is {:.2f}.",
                         model.cross_validated_auc()));
  return stances;
}

inline void report_stance_groups(Job& job, const DocumentInputs& inputs,
                                 std::span<const Stance> stances,
                                 const std::optional<std::string>& cluster) {
  if (!stance_pair(job.result().fit->posterior().families())) return;
  const GroupEstimates all =
      group_stances(inputs.corpus(), stances, inputs.table.groups,
                    io::column_as_texts(inputs.table.columns, cluster), job.interval());
  job.add_table("stance_groups.tsv",
                [all](const io::TableTarget& to) { io::write_group_stances(to, all); });
  job.report()["stance_groups"] = group_pages(all);
  std::vector<Effect> clear = all.effects;
  std::erase_if(clear, [](const Effect& own) {
    return !(own.changes[0].lower > 0) && !(own.changes[0].upper < 0);
  });
  if (all.effects.empty()) return;
  sort_by(clear,
          [](const Effect& own) { return std::pair(-std::abs(own.changes[0].mean), own.level); });
  job.note("Groups whose mean stance differs from that of ", io::shown(all.groups.front().name),
           " by more than its interval: ", clear.size(), " of ", all.effects.size(),
           ", in stance_groups.tsv.");
  for (const auto& [column, level, changes] :
       std::span(clear).first(std::min<std::size_t>(clear.size(), 3)))
    job.note("  ", io::shown(level),
             std::format(": {:+.3f} ({:+.3f} to {:+.3f}).", changes[0].mean, changes[0].lower,
                         changes[0].upper));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
