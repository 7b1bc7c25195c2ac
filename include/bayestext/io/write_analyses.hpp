#pragma once

#include <bayestext/analysis/convergence.hpp>
#include <bayestext/events/curves.hpp>
#include <bayestext/events/new_events.hpp>
#include <bayestext/events/surprises.hpp>
#include <bayestext/io/paths.hpp>
#include <bayestext/io/table_writer.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// `parameter mean sd mcse rhat bulk_ess tail_ess converged`
inline void write_diagnostics(const TableTarget& path, const Convergence& convergence) {
  TableWriter table(path);
  table.end_row("parameter", "mean", "sd", "mcse", "rhat", "bulk_ess", "tail_ess", "converged");
  for (const NamedDiagnostics& p : convergence.parameters) {
    table.end_row(p.name, p.mean, p.sd, p.mcse, p.rhat, p.bulk_ess, p.tail_ess,
                  p.converged() ? 1 : 0);
  }
  table.finish();
}

/// `component name share lower upper stability`: each component's share of all tokens, with its
/// central interval over the chains that found it.
inline void write_overall_shares(const TableTarget& path, const PooledFit& fit,
                                 double interval = 0.9) {
  TableWriter table(path, '\t', 5);
  table.end_row("component", "name", "share", "lower", "upper", "stability");
  const Eigen::ArrayXd shares = fit.posterior().overall_shares();
  for (Index k = 0; const double share : shares) {
    const Draws draws = fit.overall_share_draws(k);
    std::vector<double> sorted(draws.data(), draws.data() + draws.size());
    std::ranges::sort(sorted);
    if (sorted.empty()) sorted = {not_available};
    table.end_row(k, fit.posterior().name(k), share,
                  std::min(quantile(sorted, (1 - interval) / 2), share),
                  std::max(quantile(sorted, (1 + interval) / 2), share), fit.stability[k]);
    ++k;
  }
  table.finish();
}

/// `mode chains component share distance word probability`: each mode's top words. The distance is
/// the total variation from the first mode's component. With `labels`, a last column has those.
inline void write_modes(const TableTarget& path, const PooledFit& fit, Index top = 20,
                        const WordLabels& labels = {}) {
  TableWriter table(path);
  table << "mode" << "chains" << "component" << "share" << "distance" << "word" << "probability";
  (labels.empty() ? table : table << "label").end_row();
  for (Index number = 1; const Mode& mode : fit.modes) {
    const std::string chains =
        joined(mode.chains, " ", [](Index i) { return std::to_string(i + 1); });
    const Eigen::ArrayXd shares = mode.posterior.overall_shares();
    for (Index k = 0; k < shares.size(); ++k) {
      for (const auto& [word, probability] : mode.posterior.top_words(k, top)) {
        table << number << chains << k << shares[k] << mode.distances[k] << word << probability;
        (labels.empty() ? table : table << readable(word, labels)).end_row();
      }
    }
    ++number;
  }
  table.finish();
}

/// `source target date events quantity mean lower upper rhat ess forecast`
BAYESTEXT_BULK void write_curves(const TableTarget& path, const EventCorpus& events,
                                 std::span<const Curve> curves) {
  TableWriter table(path, '\t', 5);
  table.end_row("source", "target", "date", "events", "quantity", "mean", "lower", "upper", "rhat",
                "ess", "forecast");
  table.begin_own_rows(events.corpus);
  std::vector<std::string> dates;
  for (const auto& [series, quantity, points] : curves) {
    const Dyad& dyad = events.dyads[series];
    for (Index step = 0; const CurvePoint& p : points) {
      if (step == std::ssize(dates)) dates.push_back(to_string(events.calendar.first_day(step)));
      table.end_row(dyad.source, dyad.target, dates[step], events.events_at(series, step), quantity,
                    p.mean, p.lower, p.upper, p.rhat, std::round(p.ess),
                    step < events.panel().steps() ? 0 : 1);
      ++step;
    }
  }
  table.finish();
}

/// `source target events expected_events volume_surprise mix_surprise word label`
inline void write_surprises(const TableTarget& path, std::span<const DyadSurprise> surprises,
                            const WordLabels& labels = {}) {
  TableWriter table(path, '\t', 4);
  table.end_row("source", "target", "events", "expected_events", "volume_surprise", "mix_surprise",
                "word", "label");
  for (const auto& [dyad, events, expected, volume, mix, word] : surprises)
    table.end_row(dyad.source, dyad.target, events, expected, volume, mix, word,
                  readable(word, labels));
  table.finish();
}

/// `date source target word kind log_probability`, for the log that `scores` was made from.
inline void write_event_scores(const TableTarget& path, const EventLog& log,
                               const NewEvents& scores) {
  constexpr std::array kinds{"seen_context", "new_context", "unseen_word", "unseen_dyad",
                             "before_training"};
  const Eigen::ArrayXd logs = scores.log_probabilities();
  require_size("the log of scored events", std::ssize(log.events), logs.size());
  TableWriter table(path);
  table.end_row("date", "source", "target", "word", "kind", "log_probability");
  for (Index i = 0; const Event& event : log.events) {
    table.end_row(to_string(event.date), log.actors[event.source], log.actors[event.target],
                  log.words[event.word], kinds[static_cast<std::size_t>(scores.kinds()[i])],
                  logs[i]);
    ++i;
  }
  table.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
