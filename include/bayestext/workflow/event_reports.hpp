#pragma once

// What each of the event model's analyses adds to the files, the summary and the terminal.

#include <bayestext/events/frame_comparison.hpp>
#include <bayestext/events/impurity.hpp>
#include <bayestext/workflow/event_inputs.hpp>
#include <bayestext/workflow/job.hpp>

#include <cmath>
#include <iomanip>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

inline void report_data(Job& job, const EventInputs& inputs, const EventCorpus& events,
                        const std::string& step) {
  const auto [first, last] = period(inputs.log);
  Index rows = events.corpus.all_tokens();
  for (const auto& [reason, count] : events.dropped) rows += count;
  job.summary()["dyads"] = events.dyads.size();
  job.summary()["steps"] = events.panel().steps();
  job.summary()["period"] = {to_string(first), to_string(last)};
  job.summary()["dropped_rows"] = events.dropped;
  job.note("Read ", counted(rows, "event"), ", and kept ", events.corpus.all_tokens(), " in ",
           counted(std::ssize(events.dyads), "dyad"), ", from ", to_string(first), " to ",
           to_string(last), " (", counted(events.panel().steps(), step.c_str()), ").");
  for (const auto& [reason, count] : events.dropped)
    job.note("Rows dropped (", reason, "): ", count, '.');
  job.add_remarks(inputs.reading.remarks());
  std::set<std::string> actors;
  for (const auto& [source, target] : events.dyads) {
    for (const std::string& actor : {source, target}) {
      if (io::needs_guard(actor)) actors.insert(io::shown(actor));
    }
  }
  if (!actors.empty())
    job.note("Actors", guarded, ": ", some_of({actors.begin(), actors.end()}), '.');
}

inline void report_heldout(Job& job, const EventLog& log, const NewEvents& scores) {
  job.add_table("heldout.tsv", [log, scores](const io::TableTarget& to) {
    io::write_event_scores(to, log, scores);
  });
  job.add_heldout(scores.score(), "events whose word and context occur in training");
  const HeldOutScore others = scores.score(NewEvents::Kind::new_context);
  job.summary()["heldout"]["new_contexts"] = {{"log_likelihood_per_token", others.per_token()},
                                              {"tokens", others.tokens}};
  job.summary()["heldout"]["dropped_rows"] = log.dropped;
  if (others.tokens > 0) {
    job.note("Held-out log likelihood in steps without training events: ", others.per_token(),
             " for each of ", others.tokens, " tokens.");
  }
  if (const Index rest = std::ssize(log.events) - scores.score().tokens - others.tokens; rest > 0)
    job.note("Held-out events that training saw too little of to score: ", rest, '.');
  for (const auto& [reason, count] : log.dropped)
    job.note("Held-out rows dropped (", reason, "): ", count, '.');
}

inline void report_curves(Job& job, const EventCorpus& events,
                          const std::shared_ptr<const std::vector<Curve>>& all,
                          std::span<const CurveDraws> chains, double interval) {
  job.add_table("curves.tsv",
                [events, all](const io::TableTarget& to) { io::write_curves(to, events, *all); });
  const std::vector<Curve>& curves = *all;
  job.summary()["curves"] = {{"interval", interval}, {"draws_per_chain", chains.front().draws()}};
  const WordScale* scale = chains.front().plan().scale();
  if (scale == nullptr || events.corpus.reduce(std::ssize(curves)) == 0) return;
  const double unscored = scale->unscored_share(events.corpus);
  const double settled = share_below_rhat(curves, "score", converged_rhat, events.corpus);
  job.summary()["score"] = {{"unscored_share", unscored}, {"share_of_steps_converged", settled}};
  job.note("Events without a score: ", std::round(1000 * unscored) / 10, "%.");
}

inline void report_impurity(Job& job, const Impurity& impurity,
                            const ImpurityBaselines& baselines) {
  job.summary()["impurity"] = {{"value", impurity.value()},
                               {"of_mean_counts", impurity.of_mean_counts()},
                               {"one_frame", baselines.one_frame},
                               {"random", baselines.random}};
  if (std::isnan(impurity.value())) return;
  job.note("Scale impurity: ", impurity.value(), " (one frame: ", baselines.one_frame,
           "; random frames: ", baselines.random, ").");
}

inline void report_conflict(Job& job, const EventCorpus& events,
                            std::span<const ConflictDraws> chains) {
  if (!job.result().finished) {
    job.note("Conflict detection was skipped.");
    return;
  }
  const ConflictCases& cases = chains.front().cases();
  const double auc = conflict_auc(chains, job.threads());
  const double baseline = word_baseline_auc(events, cases);
  job.summary()["conflict"] = {{"auc", auc},
                               {"baseline_auc", baseline},
                               {"dyads", cases.series().size()},
                               {"steps", cases.steps().size()},
                               {"share_in_conflict", cases.labels().mean()}};
  job.note("Conflict detection AUC: ", auc, " (word baseline: ", baseline, ").");
}

inline void report_backtest(Job& job, const Backtest& test) {
  job.summary()["backtest"] = {{"model", test.model},
                               {"last_value", test.last_value},
                               {"average", test.average},
                               {"events", test.events},
                               {"skipped", test.skipped}};
  if (test.skipped > 0) {
    job.note("Backtest events with a word or dyad that its past lacks: ", test.skipped, '.');
  }
  if (test.events == 0) return;
  job.note("One-step log score over ", test.events, " events: ", test.model,
           " (last value: ", test.last_value, "; average: ", test.average, ").");
}

inline void report_comparison(Job& job, const std::vector<FrameComparison>& rows) {
  job.add_table("frames.tsv", [rows](const io::TableTarget& to) {
    io::TableWriter table(to);
    table.end_row("frames", "log_likelihood_per_token", "difference", "standard_error", "tokens");
    for (const auto& [frames, score, gap, error, tokens] : rows)
      table.end_row(frames, score, gap, error, tokens);
    table.finish();
  });
  for (const FrameComparison& row : rows) {
    job.note(row.frames, " frames: held-out ", row.log_likelihood_per_token,
             &row == rows.data() ? ", the best, and fitted here."
                                 : concat(std::setprecision(2), ", lower by ", -row.difference,
                                          " (standard error ", row.standard_error, ")."));
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
