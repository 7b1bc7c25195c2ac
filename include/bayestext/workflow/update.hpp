#pragma once

#include <bayestext/workflow/fit_documents.hpp>
#include <bayestext/workflow/fit_events.hpp>

#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

inline void redirect(JobOptions& job, std::vector<std::string>& files, const Documents& more,
                     const UpdateOptions& update) {
  job.out = update.out;
  job.overwrite = update.overwrite;
  files.append_range(more.files);
}

inline Result update_events(SavedFit& saved, const Documents& more, const UpdateOptions& update,
                            const Host& host) {
  if (more.files.empty()) fail("documents came for a fit of events; expected files of events");
  SavedEvents earlier(saved, changed_values(update));
  EventFitOptions& options = earlier.options;
  redirect(options.job, earlier.files, more, update);
  options.frames = {earlier.frames};
  if (update.since) options.filter.since = update.since;
  options.filter.until = update.until;
  options.backtest.reset();
  // Those formats saved the default too.
  if (earlier.inputs.has_curve_draws) options.curve_megabytes.reset();
  return EventFit(earlier, more.files, update, host).run();
}

inline Result update_documents(SavedFit& saved, const Documents& more, const UpdateOptions& update,
                               const Host& host) {
  if (update.since || update.until)
    throw UsageError("a period came for a fit of documents; expected it for events");
  SavedDocuments earlier(saved, changed_values(update));
  redirect(earlier.options.job, earlier.files, more, update);
  return DocumentFit(earlier, more, update, host).run();
}

}  // namespace detail

BAYESTEXT_API Result update(const std::string& folder, const Documents& more,
                            const UpdateOptions& options, const Host& host) {
  SavedFit saved = SavedFit::finished_in(folder);
  const std::string& command = saved.command();
  if (command == "events") return detail::update_events(saved, more, options, host.alone());
  if (command != "lda" && command != "stm" && command != "jti")
    fail(folder, ": holds a fit of ", io::shown(command),
         "; expected one of events, lda, stm or jti");
  return detail::update_documents(saved, more, options, host.alone());
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
