#pragma once

#include <bayestext/io/write_results.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/output.hpp>

#include <memory>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

/// Fills the model's corpus with a draw from it. Adds the true word distributions and parameters,
/// and returns the truth.
template <class Model>
std::shared_ptr<const Posterior> simulate(Model model, Rng& rng, Output& output) {
  const Eigen::ArrayXXd phi = model.simulate(rng);
  auto truth = std::make_shared<const Posterior>(model, phi);
  output.add_table("true_components.tsv",
                   [truth](const io::TableTarget& to) { io::write_components(to, *truth); });
  const Parameters parameters = model.parameters().of_posterior();
  output.summary().clear();
  for (Index i = 0; const Parameter& own : parameters.all())
    output.summary()[own.name] = parameters.values()[i++];
  return truth;
}

inline Result finish_simulation(Output& output, const Posterior& truth, const char* file) {
  output.note("Drew ", truth.corpus().tokens(), " tokens for ", file,
              ", and kept the truth beside it.");
  return output.finish("true_parameters.json");
}

}  // namespace detail

BAYESTEXT_API Result simulate_events(SimulationOptions options) {
  options.events.words = options.words;
  options.planted.beta_per_word = options.beta;
  Rng rng(options.seed);
  EventCorpus events = blank_events(options.events, rng);
  Output output("simulate", options.out, options.overwrite, {}, {{"model", "events"}});
  const auto truth =
      options.kind == EventModel::vanilla
          ? detail::simulate(plant_vanilla_events(events.corpus, options.planted), rng, output)
          : detail::simulate(plant_smoothed_events(events.corpus, options.planted), rng, output);
  events.corpus = truth->corpus();
  output.add_table("events.tsv", [=](const io::TableTarget& to) { io::write_events(to, events); });
  output.add_table("true_contexts.tsv",
                   [=](const io::TableTarget& to) { io::write_contexts(to, events, *truth); });
  return detail::finish_simulation(output, *truth, "events.tsv");
}

BAYESTEXT_API Result simulate_documents(const SimulationOptions& options) {
  const Corpus blank = blank_documents(options.documents, options.length, options.words);
  const JtiOptions model{options.topics, options.intentions, options.alpha,   options.alpha,
                         options.beta,   options.beta,       options.gamma_a, options.gamma_b};
  Rng rng(options.seed);
  Output output("simulate", options.out, options.overwrite, {}, {{"model", "documents"}});
  const auto truth =
      options.intentions == 0
          ? detail::simulate(make_lda(blank, {options.topics, options.alpha, options.beta}), rng,
                             output)
          : detail::simulate(make_jti(blank, model), rng, output);
  output.add_table("texts.tsv",
                   [=](const io::TableTarget& to) { io::write_texts(to, truth->corpus()); });
  output.add_table("true_documents.tsv",
                   [=](const io::TableTarget& to) { io::write_documents(to, *truth); });
  return detail::finish_simulation(output, *truth, "texts.tsv");
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
