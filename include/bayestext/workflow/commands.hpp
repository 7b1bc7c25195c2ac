#pragma once

#include <bayestext/workflow/curves.hpp>
#include <bayestext/workflow/fit_documents.hpp>
#include <bayestext/workflow/fit_events.hpp>
#include <bayestext/workflow/fit_pixels.hpp>
#include <bayestext/workflow/infer.hpp>
#include <bayestext/workflow/match.hpp>
#include <bayestext/workflow/simulate.hpp>
#include <bayestext/workflow/update.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

BAYESTEXT_API std::vector<Command> commands() {
  struct Given {
    Documents documents;
    Events events;
    std::string path;
    DocumentOptions lda, stm, jti;
    EventFitOptions event_fit;
    PixelOptions pixels;
    InferOptions infer;
    ResumeOptions resume;
    UpdateOptions update;
    DyadOptions curves;
    MatchOptions match;
    SimulationOptions simulation, lda_simulation{.intentions = 0};
  };
  const auto given = std::make_shared<Given>();
  OptionList resuming;
  detail::add_argument(resuming, "folder", given->path, "The --out of a fit");
  resuming.add("sweeps", given->resume.sweeps,
               "A new total; at twice the sweeps so far, half of it is warm-up");
  resuming.add("threads", given->resume.threads, "Default: as before");
  resuming.flag("saved-data", given->resume.saved_data,
                "Go on with the checkpoint's data, although an input file has changed");

  using detail::named;
  std::vector<Command> all;
  const auto add = [&](const char* name, const char* help, const char* example, OptionList options,
                       Result (*run)(Given&, const Host&), JobOptions* job = nullptr) {
    all.push_back({name, help, example, std::move(options),
                   [given, run](const Host& host) { return run(*given, host); }, job});
  };
  add(
      "events", "Fit the international-events model", "events.tsv --frames 16 --out results",
      named(given->events.files, given->event_fit),
      [](Given& g, const Host& host) { return events(g.events, g.event_fit, host); },
      &given->event_fit.job);
  add(
      "jti", "Fit the Joint Topic-Intention model",
      "posts.csv --topics 20 --intentions 2 --seeds english --out results",
      named(given->documents.files, given->jti, "jti"),
      [](Given& g, const Host& host) { return jti(g.documents, g.jti, host); }, &given->jti.job);
  add(
      "lda", "Fit latent Dirichlet allocation", "posts.csv --topics 20 --out results",
      named(given->documents.files, given->lda, "lda"),
      [](Given& g, const Host& host) { return lda(g.documents, g.lda, host); }, &given->lda.job);
  add(
      "stm", "Fit a structural topic model: how topics differ between groups and over time",
      "speeches.csv --topics 20 --covariates party --cluster-column speaker --out results",
      named(given->documents.files, given->stm, "stm"),
      [](Given& g, const Host& host) { return stm(g.documents, g.stm, host); }, &given->stm.job);
  add(
      "pixels", "Watch JTI find bars in a 5 by 5 grid", "--out bars", named(given->pixels),
      [](Given& g, const Host& host) { return fit_pixels(g.pixels, host); }, &given->pixels.job);
  add("infer", "Apply a fit to new documents or events", "results new_posts.csv --out new_results",
      named(given->path, given->documents.files, given->infer),
      [](Given& g, const Host&) { return infer(g.path, g.documents, g.infer); });
  add("update", "Add new events or documents to a fit, and go on from where it stands",
      "results this_week.tsv --out newer",
      named(given->path, given->documents.files, given->update),
      [](Given& g, const Host& host) { return update(g.path, g.documents, g.update, host); });
  add("curves", "Make any dyad's curves from a fit of events", "results --dyad IRQ:KWT --out iraq",
      named(given->path, given->curves),
      [](Given& g, const Host&) { return curves(g.path, g.curves); });
  add("resume", "Go on with a fit, or extend a finished one", "results --sweeps 20000", resuming,
      [](Given& g, const Host& host) { return resume(g.path, g.resume, host); });
  add("match", "Score dependency paths by a lexicon of verb patterns",
      "events.tsv --patterns verbs.tsv --scale cameo.tsv --out scored", named(given->match),
      [](Given& g, const Host&) { return match(g.match); });
  add("simulate events", "Write events.tsv", "--frames 5 --dyads 20 --out data",
      named(given->simulation, "events"),
      [](Given& g, const Host&) { return simulate_events(g.simulation); });
  add("simulate jti", "Write texts.tsv", "--topics 7 --out data", named(given->simulation, "jti"),
      [](Given& g, const Host&) {
        require_components("the number of intentions", g.simulation.intentions);
        return simulate_documents(g.simulation);
      });
  add("simulate lda", "Write texts.tsv", "--topics 7 --out data",
      named(given->lda_simulation, "lda"),
      [](Given& g, const Host&) { return simulate_documents(g.lda_simulation); });
  return all;
}

BAYESTEXT_API Result resume(const std::string& folder, const ResumeOptions& options,
                            const Host& host) {
  const std::vector<Command> all = commands();
  const Command* fit = [&] {
    const io::Path path = OutputFolder::latest_checkpoint(folder);
    SavedFit saved(path);
    const auto found = std::ranges::find(all, saved.command(), &Command::name);
    if (found == all.end() || found->job == nullptr) {
      fail(path.string(), ": is of the job ", io::shown(saved.command()),
           "; expected a built-in model's fit, or else its own call with job.resume");
    }
    saved.set(found->options);
    return &*found;
  }();
  JobOptions& job = *fit->job;
  job.out = folder;
  job.resume = true;
  job.threads = options.threads.value_or(job.threads);
  job.total_sweeps = options.sweeps;
  job.saved_data = options.saved_data;
  return fit->run(host);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
