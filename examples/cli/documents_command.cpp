#include "commands.hpp"
#include "fit_job.hpp"

#include <bayestext/analysis/held_out_documents.hpp>
#include <bayestext/io/read_counts.hpp>
#include <bayestext/io/read_documents.hpp>
#include <bayestext/models/jti.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/text/tokenizer.hpp>

#include <optional>
#include <string>

namespace bayestext::cli {
namespace {

Corpus read_documents(const std::string& path, const DocumentSettings& settings) {
  const std::string& format = settings.fit.format;
  std::optional<Vocabulary> vocabulary;
  if (const auto& words = settings.vocabulary) vocabulary = io::read_vocabulary(*words);
  if (format == "uci") return io::read_uci(path, vocabulary);
  if (format == "ldac") return io::read_ldac(path, vocabulary);
  if (vocabulary) fail("--vocab came with the format ", format, "; expected uci or ldac");
  if (format == "tokens") return io::read_tokens(path);
  return io::read_document_table(path, text::Tokenizer(),
                                 {settings.id_column, settings.text_column});
}

template <class MakeModel>
int fit_documents(const DocumentSettings& settings, const MakeModel& make_model) {
  FitJob job(settings.fit, {settings.file, settings.fit.heldout, settings.vocabulary});
  const Corpus corpus = read_documents(settings.file, settings);
  if (corpus.tokens() == 0) fail(settings.file, ": has no tokens; expected at least one");
  std::optional<Corpus> heldout;
  if (const auto& path = settings.fit.heldout) heldout = read_documents(*path, settings);

  auto chains = job.chains([&](const ChainOptions& chain) { return make_model(corpus, chain); });
  const PooledFit result = job.run(chains);
  io::write_documents(job.folder() / "documents.tsv", result.posterior());
  if (heldout) {
    // The pooled components are numbered as in this chain.
    const auto& prior = chains.models[result.modes.front().chains.front()].prior();
    job.add_heldout(complete_documents(prior, result.posterior(), *heldout,
                                       {.seed = settings.fit.seed, .threads = job.threads()}),
                    "document completion");
  }
  return job.finish(result);
}

}  // namespace

int fit_lda(const DocumentSettings& settings) {
  return fit_documents(settings, [&](const Corpus& corpus, const ChainOptions& chain) {
    return make_lda(corpus, {settings.topics, settings.alpha, settings.beta}, chain);
  });
}

int fit_jti(const DocumentSettings& settings) {
  const JtiOptions options{.topics = settings.topics,
                           .intentions = settings.intentions,
                           .alpha_per_topic = settings.alpha,
                           .alpha_per_intention = settings.intention_alpha,
                           .topic_beta_per_word = settings.beta,
                           .intention_beta_per_word = settings.intention_beta,
                           .gamma_a = settings.gamma_a,
                           .gamma_b = settings.gamma_b};
  return fit_documents(settings, [&](const Corpus& corpus, const ChainOptions& chain) {
    return make_jti(corpus, options, chain);
  });
}

}  // namespace bayestext::cli
