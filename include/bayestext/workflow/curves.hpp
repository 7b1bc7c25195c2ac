#pragma once

#include <bayestext/events/dyad_curves.hpp>
#include <bayestext/workflow/event_reports.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/saved_events.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

BAYESTEXT_API Result curves(const std::string& folder, const DyadOptions& options) {
  require_at_least("the number of dyads", std::ssize(options.dyads), 1);
  SavedFit saved = SavedFit::finished_in(folder);
  SavedEvents fitted(saved, {{"threads", {std::to_string(options.threads)}}});
  const EventCorpus& events = fitted.events;
  const DyadCurveOptions summary{options.forecast.value_or(fitted.options.forecast),
                                 options.interval.value_or(fitted.options.interval),
                                 fitted.options.job.seed, threads_or_all(options.threads)};
  const WordScale* scale = fitted.draws.front().scale();
  const std::vector<WantedCurves> wanted =
      choose_curves(events, {fitted.frames, scale != nullptr,
                             EventInputs::dyads(events, options.dyads), summary.forecast, 0});
  require_no_fit_in(options.out);
  Output output("curves", options.out, options.overwrite);
  const PooledFit fit = pool(std::move(fitted.fits), saved.leader());
  const auto all = std::make_shared<const std::vector<Curve>>(
      make_curves(events, fitted.draws, fit, wanted, summary));
  output.summary()["fit"] = folder;
  output.note("Made ", counted(std::ssize(*all), "curve"), " of ",
              counted(std::ssize(wanted), "dyad"), '.');
  report_curves(output, events, all, scale, fitted.draws.front().draws(), summary.interval);
  return output.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
