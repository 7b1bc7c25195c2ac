#pragma once

#include <bayestext/documents/inferrer.hpp>
#include <bayestext/report/pictures.hpp>
#include <bayestext/workflow/job.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/option_names.hpp>
#include <bayestext/workflow/reading.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {
namespace detail {

/// An observer that keeps the chain's word distributions and held-out perplexity, at intervals.
class Snapshots {
 public:
  struct Snapshot {
    Index sweep = 0;
    ComponentTable phi;
    double perplexity = 0;

    void state(State& state) {
      state("sweep", sweep);
      state("phi", phi);
      state("perplexity", perplexity);
      require_size("a picture", phi.rows(), pixels::side * pixels::side);
    }
  };

  /// So a longer warm-up leaves them as they are.
  static constexpr bool watches_warmup = true;

  Snapshots(Corpus heldout, Index every, std::function<void(std::string_view)> say = {})
      : heldout_(std::move(heldout)), every_(every), say_(std::move(say)) {}

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (every_ == 0 || (progress.sweep % every_ != 0 && progress.sweep > 1)) return;
    Posterior state(model);
    state.add(model);
    const HeldOutScore score =
        Inferrer(model.prior(), state)
            .query_sampler(heldout_, {.sweeps = 10, .threads = model.threads()});
    all_.push_back({progress.sweep, state.phi().cast<double>(), score.perplexity()});
    if (progress.sweep % 50 != 0) return;
    const double log_joint =
        model.log_joint();  // All processes take part, also those that say nothing.
    if (say_)
      say_(std::format("sweep {}: log likelihood {:.0f}, held-out perplexity {:.4g}",
                       progress.sweep, log_joint, score.perplexity()));
  }

  [[nodiscard]] const std::vector<Snapshot>& all() const { return all_; }
  void state(State& state) { state("all", all_); }

 private:
  Corpus heldout_;
  Index every_;
  std::function<void(std::string_view)> say_;
  std::vector<Snapshot> all_;
};

inline void add_pictures(Job& job, const PooledFit& fit, const Snapshots& snapshots) {
  const Posterior& posterior = fit.posterior();
  const Index split = posterior.families().front().components.end;
  job.add_file("truth.png", tiles_png(pixels::bars(posterior.components()), split));
  job.add_file("posterior.png", tiles_png(posterior.phi().cast<double>(), split));
  Eigen::ArrayXd sweeps(std::ssize(snapshots.all()));
  Eigen::ArrayXd perplexities = sweeps.setZero();
  for (Index i = 0; const auto& [sweep, phi, perplexity] : snapshots.all()) {
    job.add_file(std::format("states/sweep_{:06}.png", sweep), tiles_png(phi, split));
    sweeps[i] = static_cast<double>(sweep);
    perplexities[i++] = perplexity;
  }
  job.add_table("perplexity.tsv", [=](const io::TableTarget& to) {
    io::TableWriter table(to);
    table.end_row("sweep", "query_sampler_perplexity");
    for (Index i = 0; i < sweeps.size(); ++i)
      table.end_row(std::lround(sweeps[i]), perplexities[i]);
    table.finish();
  });
  job.add_file("perplexity.svg",
               plot_svg("Held-out perplexity, by the query sampler", sweeps, perplexities));
  const Eigen::ArrayXd log_joint = fit.traces.front()["log_joint"];
  std::ranges::iota(sweeps.setZero(log_joint.size()), 1);
  job.add_file("log_likelihood.svg",
               plot_svg("Log likelihood of the words and their assignments", sweeps, log_joint));
}

inline Json pixel_pages(const Posterior& posterior, const Snapshots& snapshots) {
  const auto picture = [](const ComponentTable& phi) {
    return packed(phi.reshaped().cast<float>(), 0, 1.0F / pixels::side);
  };
  Json states = Json::array();
  for (const auto& [sweep, phi, perplexity] : snapshots.all()) {
    states.push_back({{"sweep", sweep}, {"phi", picture(phi)}, {"perplexity", perplexity}});
  }
  return {{"truth", picture(pixels::bars(posterior.components()))},
          {"posterior", picture(posterior.phi().cast<double>())},
          {"states", states}};
}

inline void report_bars(Job& job, const Posterior& posterior) {
  const std::vector<pixels::BarMatch> matches = pixels::match_bars(posterior);
  Index found = 0;
  Index filed = 0;
  double worst = 0;
  for (const pixels::BarMatch& match : matches) {
    found += match.found() ? 1 : 0;
    filed += match.found() && match.right_family ? 1 : 0;
    worst = std::max(worst, match.distance);
  }
  job.summary()["bars"] = {{"found", found}, {"in_right_family", filed}, {"worst_distance", worst}};
  job.note(
      "Found ", found, " of the ", matches.size(), " bars",
      posterior.families().size() > 1 ? concat(", ", filed, " of them in the right family") : "",
      ". The worst is ", worst, " from the truth, in total variation.");
}

template <class MakeModel>
Result fit_bars(PixelOptions& options, const Host& host, Corpus (*draw)(Rng&, Index),
                Index documents, const MakeModel& make_model) {
  JobOptions& fit = options.job;
  if (options.handout_priors) {
    fit.sweeps = fit.sweeps.value_or(2000);
    fit.warmup = fit.warmup.value_or(std::min<Index>(25, *fit.sweeps / 2));
    fit.thin = fit.thin.value_or(std::clamp<Index>(*fit.sweeps - *fit.warmup, 1, 10));
  }
  Job job("pixels", fit, values_of(named(options)), {}, host);
  job.plan().set_defaults({.chains = 1, .shortest = 1000, .longest = 1000});
  Corpus corpus;
  Corpus heldout;
  Rng rng(fit.seed);
  job.once("corpus", corpus, [&] { corpus = draw(rng, documents); });
  job.once("heldout", heldout, [&] { heldout = draw(rng, 100); });
  Corpus own;
  host.once([&] { own = corpus; });
  const Corpus joined = Reading({}, host).joined(own);
  auto chains = job.chains([&](const ChainOptions& chain) { return make_model(joined, chain); });
  // Only the first chain is pictured, and a very long run in at most 1,000 pictures.
  std::vector snapshots(chains.size(), Snapshots(heldout, 0));
  const Index every = 10 * (((job.plan().run_options().sweeps - 1) / 10'000) + 1);
  snapshots.front() = {heldout, every, options.handout_priors ? host.on_message : nullptr};
  const PooledFit& result = *job.run(chains, snapshots);
  job.add_table("documents.tsv", [fitted = job.result().fit](const io::TableTarget& to) {
    io::write_documents(to, fitted->posterior());
  });
  add_pictures(job, result, snapshots.front());
  job.report()["pixels"] = pixel_pages(result.posterior(), snapshots.front());
  report_bars(job, result.posterior());
  const Inferrer inferrer(chains.models[result.best_chain()].prior(), result.posterior());
  job.add_heldout(inferrer.completion(heldout, {.threads = job.threads()}), "document completion");
  job.summary()["heldout"]["query_sampler_perplexity"] =
      inferrer.query_sampler(heldout, {.threads = job.threads()}).perplexity();
  return job.finish();
}

}  // namespace detail

BAYESTEXT_API Result fit_pixels(PixelOptions settings, const Host& host) {
  if (settings.lda) {
    const LdaOptions options =
        settings.handout_priors ? pixels::handout_lda() : LdaOptions{pixels::lda_topics};
    return detail::fit_bars(settings, host, pixels::lda_corpus, pixels::lda_documents,
                            [&](const Corpus& corpus, const ChainOptions& chain) {
                              return make_lda(corpus, options, chain);
                            });
  }
  const JtiOptions options = settings.handout_priors
                                 ? pixels::handout_jti()
                                 : JtiOptions{pixels::topics, pixels::intentions};
  return detail::fit_bars(settings, host, pixels::jti_corpus, pixels::jti_documents,
                          [&](const Corpus& corpus, const ChainOptions& chain) {
                            return make_jti(corpus, options, chain);
                          });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
