#pragma once

#include <bayestext/models/lda.hpp>
#include <bayestext/report/document_pages.hpp>
#include <bayestext/workflow/document_reports.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/text_model.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

class DocumentFit {
 public:
  DocumentFit(Documents& documents, DocumentOptions& options, const Host& host)
      : options_(settled(documents, options)),
        job_(is_lda() ? "lda" : "jti", options.job,
             values_of(named(documents.files, options, !is_lda())), files_read(documents), host),
        inputs_(std::make_shared<DocumentInputs>(options, host)) {
    const Stopwatch watch;
    job_.once("inputs", *inputs_, [&] { inputs_->read(documents); });
    job_.summary()["reading_seconds"] = watch.seconds();
    report_data(job_, *inputs_, options.drop_duplicates);
    recipe_.options.topic_guidance = inputs_->topics;
    recipe_.options.intention_guidance = inputs_->intentions;
  }

  Result run() {
    const JtiOptions& model = recipe_.options;
    const Corpus& corpus = inputs_->corpus();
    if (is_lda()) {
      const LdaOptions options{model.topics, model.alpha_per_topic, model.topic_beta_per_word,
                               model.topic_guidance};
      return fit<Lda>([&](const ChainOptions& chain) { return make_lda(corpus, options, chain); });
    }
    const bool logistic = has_logistic_switch();
    job_.summary()["switch"] = logistic ? "logistic" : "beta";
    if (!logistic)
      return fit<Jti>([&](const ChainOptions& chain) { return make_jti(corpus, model, chain); });
    const LogisticGateOptions gate =
        recipe_.logistic.emplace(named_switch()).options(inputs_->intentions);
    return fit<LogisticJti>(
        [&](const ChainOptions& chain) { return make_logistic_jti(corpus, model, gate, chain); });
  }

 private:
  [[nodiscard]] bool is_lda() const { return options_.model.intentions == 0; }

  static const DocumentOptions& settled(const Documents& documents, DocumentOptions& options) {
    if (documents.corpus && options.format == "table") options.format = "tokens";
    if (!std::ranges::contains(document_formats(), options.format))
      fail("the format is ", io::shown(options.format), "; expected one of ",
           joined(document_formats()));
    require_components("the number of topics", options.model.topics);
    require_between("--interval", options.interval, 0.01, 0.999);
    return options;
  }

  [[nodiscard]] InputFiles files_read(const Documents& documents) const {
    InputFiles files{options_.heldout, options_.vocabulary, options_.seeds, options_.term_features,
                     options_.stop_words};
    // A folder that has the name of a built-in list is not read.
    for (auto& path : std::span(files).subspan(1)) {
      if (path && std::filesystem::is_directory(*path)) path.reset();
    }
    files.insert(files.end(), documents.files.begin(), documents.files.end());
    return files;
  }

  [[nodiscard]] NamedSwitch named_switch() const {
    NamedSwitch named{.tables = inputs_->term_features};
    for (const std::string& text : options_.switch_features) {
      const std::size_t equals = text.find('=');
      auto& [name, coefficient] =
          named.features.emplace_back(ascii_lower(text.substr(0, equals)), std::nullopt);
      if (equals == std::string::npos) continue;
      coefficient = io::parse_number<double>(text.substr(equals + 1));
      if (!coefficient)
        fail("--switch-feature is ", io::shown(text), "; expected NAME or NAME=NUMBER");
    }
    return named;
  }

  [[nodiscard]] bool has_logistic_switch() const {
    const bool features = !options_.switch_features.empty() || options_.term_features;
    if (options_.switch_kind == SwitchKind::beta) {
      if (features) fail("features came with --switch beta; expected --switch logistic");
      return false;
    }
    if (options_.switch_kind == SwitchKind::logistic || features) {
      if (inputs_->files.has_word_order()) return true;
      fail("the logistic switch came with the format ", options_.format,
           ", which has no word order; expected table or tokens");
    }
    const bool guided = !inputs_->intentions.seeds.empty() || !inputs_->label_counts.empty();
    return guided && inputs_->files.has_word_order() && !options_.model.gamma_a &&
           !options_.model.gamma_b;
  }

  template <class Model>
  Result fit(FunctionRef<Model(const ChainOptions&)> make_model) {
    std::vector<ShareIntervals> intervals = prepare(Model::bytes);
    Chains<Model> chains = job_.chains(make_model);
    check_names(chains.models.front().families());
    const auto fit = job_.run(chains, intervals);
    // The pooled components are numbered as in this chain.
    const auto prior = chains.models[fit->modes.front().chains.front()].prior();
    chains.models.clear();

    add_tables(std::move(intervals), [prior, fit, threads = job_.threads()] {
      return label_tokens(prior, fit->posterior(), threads);
    });
    job_.report()["documents"] =
        document_pages(fit->posterior(), inputs_->table.texts, inputs_->documents.spans,
                       [&](Index d) { return label_document(prior, fit->posterior(), d); });
    Inferrer inferrer(prior, fit->posterior());
    if (const auto& heldout = inputs_->heldout) {
      const InferenceOptions options{.seed = options_.job.seed, .threads = job_.threads()};
      report_heldout(job_, inferrer.completion(*heldout, options),
                     inferrer.left_to_right(*heldout, options));
    }
    return finish(DocumentModel(recipe_, std::move(inferrer)));
  }

  /// Puts the documents where the chains will want them, and checks that all fits in memory.
  [[gnu::noinline]] std::vector<ShareIntervals> prepare(double (*model_bytes)(const Corpus&,
                                                                              Index)) {
    const Index components = options_.model.topics + options_.model.intentions;
    inputs_->follow(Lda::placed(inputs_->corpus(), components));
    const Corpus& corpus = inputs_->corpus();
    const Range own{options_.intervals == IntervalsFor::all ? 0 : options_.model.topics,
                    components};
    std::vector<ShareIntervals> intervals;
    if (options_.intervals != IntervalsFor::none && own.size() > 0)
      intervals.emplace_back(corpus, own, options_.job.chains);
    job_.require_room(
        corpus, components,
        model_bytes(corpus, components) + (intervals.empty() ? 0 : intervals.front().bytes()),
        static_cast<double>(corpus.tokens() * Index{sizeof(TokenLabel) + sizeof(TextSpan)}));
    if (!intervals.empty()) intervals.resize(options_.job.chains, intervals.front());
    return intervals;
  }

  /// Names head the columns of the tables.
  static void check_names(const std::vector<Family>& families) {
    std::set<std::string> taken{"id", "tokens", "group", "documents"};
    for (Index k = 0; k < families.back().components.end; ++k) {
      const std::string name = component_name(families, k);
      if (!taken.insert(name).second)
        fail("the name ", io::shown(name), " is taken by another column; expected a different one");
    }
  }

  [[gnu::noinline]] void add_tables(std::vector<ShareIntervals> intervals,
                                    const std::function<std::vector<TokenLabel>()>& labels) {
    using To = const io::TableTarget&;
    const auto fit = job_.result().fit;
    const std::shared_ptr<const DocumentInputs> inputs = inputs_;
    job_.add_table("documents.tsv", [=](To to) { io::write_documents(to, fit->posterior()); });
    if (!intervals.empty()) {
      const auto all = std::make_shared<ShareIntervals>(pooled(std::move(intervals), *fit));
      job_.add_table("intervals.tsv", [=, interval = options_.interval](To to) {
        io::write_intervals(to, fit->posterior(), *all, interval);
      });
    }
    if (options_.columns.group)
      job_.add_table("groups.tsv",
                     [=](To to) { io::write_groups(to, fit->posterior(), inputs->table.groups); });
    report_seeds(job_, *inputs);
    report_labels(job_, *inputs);
    report_components(job_, inputs);
    if (!options_.token_labels.value_or(!is_lda()) || !inputs->is_text()) return;
    job_.add_table("tokens.tsv", [=](To to) {
      io::write_token_labels(to, inputs->corpus(), inputs->table.texts, inputs->documents.spans,
                             labels());
    });
  }

  [[gnu::noinline]] Result finish(DocumentModel fitted) {
    const auto model = job_.result().model = std::make_shared<const TextModel>(
        std::move(fitted), inputs_->documents.extractor, inputs_->files);
    if (const OutputFolder* folder = job_.folder()) model->save(*folder / "model.bin");
    return job_.finish();
  }

  DocumentOptions options_;
  Job job_;
  DocumentRecipe recipe_{options_.model};
  std::shared_ptr<DocumentInputs> inputs_;
};

}  // namespace detail

BAYESTEXT_API Result lda(Documents documents, DocumentOptions options, const Host& host) {
  require_between("the number of LDA's intentions", options.model.intentions, 0, 0);
  return detail::DocumentFit(documents, options, host).run();
}

BAYESTEXT_API Result jti(Documents documents, DocumentOptions options, const Host& host) {
  require_components("the number of intentions", options.model.intentions);
  return detail::DocumentFit(documents, options, host).run();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
