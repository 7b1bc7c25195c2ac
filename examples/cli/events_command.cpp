#include "commands.hpp"
#include "fit_job.hpp"

#include <bayestext/io/read_events.hpp>
#include <bayestext/models/events.hpp>

#include <map>
#include <string>
#include <vector>

namespace bayestext::cli {
namespace {

EventLog read_events(const std::vector<std::string>& files, const EventSettings& settings) {
  return io::read_events(
      {files.begin(), files.end()},
      {.format = settings.fit.format == "acl" ? io::EventFormat::acl : io::EventFormat::table,
       .date_column = settings.date_column,
       .source_column = settings.source_column,
       .target_column = settings.target_column,
       .word_column = settings.word_column,
       .date_format = settings.date_format,
       .skip_bad_rows = settings.skip_bad_rows});
}

TimeStep time_step(const std::string& name) {
  using enum TimeStep;
  return std::map<std::string, TimeStep>{
      {"day", day}, {"week", week}, {"month", month}, {"year", year}}
      .at(name);
}

template <class Model>
int fit_model(Model model, FitJob& job, const EventCorpus& events, const EventSettings& settings) {
  const auto& path = settings.fit.heldout;
  HeldOutTokens heldout(events, path ? read_events({*path}, settings) : EventLog());
  const Fit result = job.run(model, heldout);
  io::write_contexts(job.folder() / "contexts.tsv", events, result.posterior);
  job.summary()["dyads"] = events.dyads.size();
  job.summary()["steps"] = events.panel().steps();
  job.add_dropped(events.dropped);
  if (path) job.add_heldout(heldout.score(), "events whose word and context occur in training");
  return job.finish(result);
}

}  // namespace

int fit_events(const EventSettings& settings) {
  if (settings.model == "vanilla" && (settings.tau2 || settings.tau2_start)) {
    fail("tau2 came with the vanilla model; expected --model smoothed");
  }
  FitJob job(settings.fit, settings.files);
  const EventCorpus events =
      make_event_corpus(read_events(settings.files, settings), time_step(settings.step));
  EventOptions options{.frames = settings.frames,
                       .b_total = settings.b,
                       .sigma2 = settings.sigma2,
                       .tau2 = settings.tau2};
  options.tau2_start = settings.tau2_start.value_or(options.tau2_start);
  if (settings.model == "vanilla") {
    return fit_model(make_vanilla_events(events.corpus, options, job.chain()), job, events,
                     settings);
  }
  return fit_model(make_smoothed_events(events.corpus, options, job.chain()), job, events,
                   settings);
}

}  // namespace bayestext::cli
