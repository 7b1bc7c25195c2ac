#include "commands.hpp"
#include "document_inputs.hpp"
#include "document_reports.hpp"
#include "fit_job.hpp"
#include "switch_options.hpp"

#include <bayestext/models/jti.hpp>
#include <bayestext/models/lda.hpp>

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace bayestext::cli {
namespace {

class DocumentsCommand {
 public:
  explicit DocumentsCommand(const DocumentSettings& settings) : settings_(settings) {
 job_.summary()["reading_seconds"] = std::chrono::duration<double>(Clock::now() - start_).count();
}

  int lda() {
    const LdaOptions options{settings_.topics, settings_.alpha, settings_.beta, inputs_.topics};
    return fit(
        [&](const ChainOptions& chain) { return make_lda(inputs_.corpus(), options, chain); });
  }

  int jti() {
    const JtiOptions options{.topics = settings_.topics,
                             .intentions = settings_.intentions,
                             .alpha_per_topic = settings_.alpha,
                             .alpha_per_intention = settings_.intention_alpha,
                             .topic_beta_per_word = settings_.beta,
                             .intention_beta_per_word = settings_.intention_beta,
                             .gamma_a = settings_.gamma_a,
                             .gamma_b = settings_.gamma_b,
                             .topic_guidance = inputs_.topics,
                             .intention_guidance = inputs_.intentions,
                             .relabel = {.every = settings_.relabel_every}};
    const bool logistic = has_logistic_switch();
    job_.summary()["switch"] = logistic ? "logistic" : "beta";
    if (!logistic) {
      return fit(
          [&](const ChainOptions& chain) { return make_jti(inputs_.corpus(), options, chain); });
    }
    const LogisticGateOptions gate =
        switch_options(settings_, read_term_values(settings_, inputs_), inputs_.intentions);
    return fit([&](const ChainOptions& chain) {
      return make_logistic_jti(inputs_.corpus(), options, gate, chain);
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool has_logistic_switch() const {
    const bool features = !settings_.switch_features.empty() || settings_.term_features;
    if (settings_.switch_policy == "beta") {
      if (features) fail("features came with --switch beta; expected --switch logistic");
      return false;
    }
    if (settings_.switch_policy == "logistic" || features) {
      if (inputs_.has_word_order()) return true;
      fail("the logistic switch came with the format ", settings_.fit.format,
           ", which has no word order; expected table or tokens");
    }
    const bool guided = !inputs_.intentions.seeds.empty() || !inputs_.label_counts.empty();
    return guided && inputs_.has_word_order() && !settings_.gamma_a && !settings_.gamma_b;
  }

  [[nodiscard]] std::vector<ShareIntervals> interval_observers() const {
    const Range components{settings_.intervals == "all" ? 0 : settings_.topics,
                           settings_.topics + settings_.intentions};
    if (settings_.intervals == "none" || components.size() == 0) return {};
    const ShareIntervals one(inputs_.corpus().contexts(), components,
                             {settings_.interval, settings_.fit.chains});
    return {static_cast<std::size_t>(settings_.fit.chains), one};
  }

  template <class MakeModel>
  int fit(const MakeModel& make_model) {
    auto chains = job_.chains(make_model);
    check_names(chains.models.front().families());
    std::vector<ShareIntervals> intervals = interval_observers();
    const PooledFit result = job_.run(chains, intervals);
    const Posterior& posterior = result.posterior();
    // The pooled components are numbered as in this chain.
    const auto& prior = chains.models[result.modes.front().chains.front()].prior();
    write_results(result, std::move(intervals));
    if (settings_.token_labels && inputs_.is_text()) {
      io::write_token_labels(job_.folder() / "tokens.tsv", inputs_.corpus(), inputs_.table.texts,
                             inputs_.documents.spans,
                             label_tokens(prior, posterior, job_.threads()));
    }
    if (const auto& heldout = inputs_.heldout) {
      const Inferrer inferrer(prior, posterior);
      const InferenceOptions options{.seed = settings_.fit.seed, .threads = job_.threads()};
      report_heldout(job_, inferrer.completion(*heldout, options),
                     inferrer.left_to_right(*heldout, options));
    }
    return job_.finish(result);
  }

  /// Names head the columns of the tables.
  static void check_names(const std::vector<Family>& families) {
    std::set<std::string> taken{"id", "tokens", "group", "documents", "unknown"};
    for (Index k = 0; k < families.back().components.end; ++k) {
      const std::string name = component_name(families, k);
      if (!taken.insert(name).second)
        fail("the name ", io::shown(name), " is taken by another column; expected a different one");
    }
  }

  void write_results(const PooledFit& result, std::vector<ShareIntervals> intervals) {
    const Posterior& posterior = result.posterior();
    io::write_documents(job_.folder() / "documents.tsv", posterior);
    if (!intervals.empty()) {
      io::write_intervals(job_.folder() / "intervals.tsv", posterior,
                          pooled(std::move(intervals), result));
    }
    if (settings_.group_column)
      io::write_groups(job_.folder() / "groups.tsv", posterior, inputs_.table.groups);
    report_terms(job_, inputs_);
    report_seeds(job_, inputs_);
    report_labels(job_, inputs_);
    report_components(job_, inputs_, posterior);
  }

  DocumentSettings settings_;
  FitJob job_{settings_.fit,
              {settings_.file, settings_.fit.heldout, settings_.vocabulary, settings_.seeds,
               settings_.term_features, settings_.text.stop_words}};
  Clock::time_point start_ = Clock::now();
  DocumentInputs inputs_{settings_};
};

}  // namespace

int fit_lda(const DocumentSettings& settings) { return DocumentsCommand(settings).lda(); }
int fit_jti(const DocumentSettings& settings) { return DocumentsCommand(settings).jti(); }

}  // namespace bayestext::cli
