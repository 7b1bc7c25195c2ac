#pragma once

// What each of the event model's analyses adds to the files, the summary and the terminal.

#include <bayestext/events/frame_comparison.hpp>
#include <bayestext/events/impurity.hpp>
#include <bayestext/workflow/event_inputs.hpp>
#include <bayestext/workflow/job.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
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
  job.labels() = inputs.labels(events);
  if (const CodeNames scheme = inputs.scheme(events); scheme != CodeNames::none)
    job.note("The event codes are taken to be ", scheme == CodeNames::cameo ? "CAMEO" : "WEIS",
             "'s; --code-names changes that.");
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

/// What a fit made of events before it had seen them.
inline void report_news(Output& output, const EventNews& news, const WordLabels& labels) {
  output.add_table("surprises.tsv", [all = news.surprises, labels](const io::TableTarget& to) {
    io::write_surprises(to, all, labels);
  });
  Json& summary = output.summary()["news"] = {{"events", news.events},
                                              {"dropped_rows", news.dropped},
                                              {"log_likelihood_per_token", news.score.per_token()},
                                              {"tokens", news.score.tokens},
                                              {"surprises", Json::array()}};
  output.note("New events: ", news.events, '.');
  for (const auto& [reason, count] : news.dropped)
    output.note("New rows dropped (", reason, "): ", count, '.');
  if (news.score.tokens > 0)
    output.note("Before it saw them, the fit gave the ", news.score.tokens,
                " with a known word and dyad a log likelihood of ", news.score.per_token(),
                " each.");
  const auto shown =
      std::min<Index>(std::ranges::count_if(
                          news.surprises, [](const DyadSurprise& own) { return own.size() >= 2; }),
                      10);
  output.note(shown > 0 ? "The dyads that surprised it most, of those in surprises.tsv:"
                        : "No dyad surprised it.");
  for (const DyadSurprise& own : std::span(news.surprises).first(shown)) {
    std::vector<std::string> reasons;
    if (std::abs(own.volume) >= 2)
      reasons.push_back(std::format("{} where {:.1f} were expected", counted(own.events, "event"),
                                    own.expected_events));
    if (own.mix >= 2)
      reasons.push_back("an unusual mix, with more of " +
                        io::shown(io::readable(own.word, labels)));
    const std::string line =
        one_line(std::format("{}:{}: {} ({:.1f} standard deviations).", own.dyad.source,
                             own.dyad.target, joined(reasons, ", and "), own.size()));
    output.note("  ", line);
    summary["surprises"].push_back(line);
  }
}

inline void report_curves(Output& output, const EventCorpus& events,
                          const std::shared_ptr<const std::vector<Curve>>& all,
                          const WordScale* scale, Index draws, double interval) {
  output.add_table("curves.tsv", [events, all](const io::TableTarget& to) {
    io::write_curves(to, events, *all);
  });
  output.summary()["curves"] = {{"interval", interval}, {"draws_per_chain", draws}};
  if (scale == nullptr || events.corpus.reduce(std::ssize(*all)) == 0) return;
  const double unscored = scale->unscored_share(events.corpus);
  const double settled = share_below_rhat(*all, "score", converged_rhat, events.corpus);
  output.summary()["score"] = {{"unscored_share", unscored},
                               {"share_of_steps_converged", settled},
                               {"lowest", scale->entries().front().score},
                               {"highest", scale->entries().back().score}};
  output.note("Events without a score: ", std::round(1000 * unscored) / 10, "%.");
}

/// Says which curves were left out.
inline void report_choice(Job& job, const EventCorpus& events,
                          std::span<const WantedCurves> wanted) {
  const auto count = [&](bool WantedCurves::* kind) { return std::ranges::count_if(wanted, kind); };
  const Index scores = count(&WantedCurves::score);
  const Index rates = count(&WantedCurves::rate);
  const Index frames = count(&WantedCurves::frames);
  job.summary()["curves"]["dyads"] = {{"score", scores}, {"rate", rates}, {"frames", frames}};
  if (frames == std::ssize(events.dyads)) return;
  job.note("Of the ", events.dyads.size(), " dyads, curves.tsv has ",
           scores > 0 ? concat("the score of ", scores, ", ") : "", "the rate of ", rates,
           " and the frames of ", frames, ": those asked for, and the busiest.",
           job.keeps_checkpoint()
               ? " For any other: bayestext curves FOLDER --dyad SOURCE:TARGET --out ANOTHER"
               : "");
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

inline void report_backtest(Job& job, const RateBacktest& test) {
  const auto named = [](const std::array<double, 3>& own) {
    return Json{{"model", own[0]}, {"last_value", own[1]}, {"average", own[2]}};
  };
  const auto& [absolute, squared, forecasts] = test;
  job.summary()["backtest"]["rate"] = {{"mean_absolute_error", named(absolute)},
                                       {"root_mean_squared_error", named(squared)},
                                       {"forecasts", forecasts}};
  job.note("One-step forecasts of a dyad's number of events miss by ", absolute[0],
           " on average (last value: ", absolute[1], "; average: ", absolute[2], ").");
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
