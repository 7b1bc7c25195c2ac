#pragma once

#include <bayestext/models/lda.hpp>
#include <bayestext/report/document_pages.hpp>
#include <bayestext/workflow/document_chains.hpp>
#include <bayestext/workflow/document_reports.hpp>
#include <bayestext/workflow/effect_reports.hpp>
#include <bayestext/workflow/jobs.hpp>
#include <bayestext/workflow/saved_documents.hpp>
#include <bayestext/workflow/stance_reports.hpp>
#include <bayestext/workflow/structure_options.hpp>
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
  DocumentFit(const std::string& command, Documents& documents, DocumentOptions& options,
              const Host& host)
      : DocumentFit(command, documents.files, settled(command, documents, options),
                    files_read(documents, options), host,
                    [&](DocumentInputs& inputs) { inputs.read(documents); }) {}

  /// Goes on from an `earlier` fit, with `more` documents.
  DocumentFit(SavedDocuments& earlier, const Documents& more, const UpdateOptions& update,
              const Host& host)
      : DocumentFit(earlier.command(), earlier.files, earlier.options,
                    {more.files.begin(), more.files.end()}, host,
                    [&](DocumentInputs& inputs) { earlier.add_to(inputs, more); }) {
    earlier_ = &earlier;
    const double kept = static_cast<double>(earlier.corpus.tokens()) /
                        static_cast<double>(inputs_->corpus().tokens());
    job_.plan().follow_earlier_fit(earlier.chains(), 1 - kept, update.sweeps);
  }

  Result run() {
    const JtiOptions& model = recipe_.options;
    if (recipe_.structural) return run_structural();
    if (options_.learn_topics) {
      return choose_and_fit<Hdp>([&](const Corpus& corpus, const ChainOptions& chain) {
        return make_hdp(corpus, {model.topics, model.topic_beta_per_word, model.topic_guidance},
                        chain);
      });
    }
    if (is_lda()) {
      return choose_and_fit<Lda>([&](const Corpus& corpus, const ChainOptions& chain) {
        return make_lda(
            corpus,
            {model.topics, model.alpha_per_topic, model.topic_beta_per_word, model.topic_guidance},
            chain);
      });
    }
    const bool logistic = has_logistic_switch();
    job_.summary()["switch"] = logistic ? "logistic" : "beta";
    if (!logistic)
      return choose_and_fit<Jti>([&](const Corpus& corpus, const ChainOptions& chain) {
        return make_jti(corpus, model, chain);
      });
    const LogisticGateOptions gate =
        recipe_.logistic.emplace(named_switch()).options(inputs_->intentions);
    return choose_and_fit<LogisticJti>([&](const Corpus& corpus, const ChainOptions& chain) {
      return make_logistic_jti(corpus, model, gate, chain);
    });
  }

 private:
  DocumentFit(const std::string& command, std::vector<std::string>& files, DocumentOptions& options,
              const InputFiles& read_now, const Host& host, FunctionRef<void(DocumentInputs&)> read)
      : options_(options),
        job_(command, options.job, values_of(named(files, options, command)), read_now, host),
        recipe_{.options = options.model, .structural = command == "stm"},
        inputs_(std::make_shared<DocumentInputs>(options, recipe_.structural, host)) {
    const Stopwatch watch;
    job_.once("inputs", *inputs_, [&] { read(*inputs_); });
    job_.summary()["reading_seconds"] = watch.seconds();
    job_.set_interval(options.interval);
    report_data(job_, *inputs_, options.drop_duplicates);
    recipe_.options.topic_guidance = inputs_->topics;
    recipe_.options.intention_guidance = inputs_->intentions;
  }

  /// It reads the number of topics from the recipe.
  template <class Model>
  using Make = FunctionRef<Model(const Corpus&, const ChainOptions&)>;

  [[nodiscard]] bool is_lda() const { return options_.model.intentions == 0; }

  Result run_structural() {
    const Structure structure = structure_of(options_.structure);
    report_design(job_, Design(inputs_->corpus(), structure), inputs_->files.structure);
    const auto options = [&, &model = recipe_.options] {
      return StmOptions{model.topics, structure, model.topic_beta_per_word, model.topic_guidance};
    };
    const WordVariation variation = variation_of(options_.structure);
    if (!variation.group && !variation.time) {
      return choose_and_fit<Stm>([&](const Corpus& corpus, const ChainOptions& chain) {
        return make_stm(corpus, options(), chain);
      });
    }
    return choose_and_fit<VaryingStm>([&](const Corpus& corpus, const ChainOptions& chain) {
      return make_varying_stm(corpus, options(), variation, chain);
    });
  }

  static DocumentOptions& settled(const std::string& command, const Documents& documents,
                                  DocumentOptions& options) {
    require_options_suit(command, options);
    if (options.learn_topics) options.topics = {options.most_topics};
    if (documents.corpus && options.format == "table") options.format = "tokens";
    require_document_format(options.format);
    if (options.topics.empty()) options.topics = {options.model.topics};
    for (const Index topics : options.topics) require_components("the number of topics", topics);
    std::ranges::sort(options.topics);
    options.topics.erase(std::ranges::unique(options.topics).begin(), options.topics.end());
    require_between("--interval", options.interval, 0.01, 0.999);
    return options;
  }

  static InputFiles files_read(const Documents& documents, const DocumentOptions& options) {
    InputFiles files{options.heldout, options.vocabulary, options.seeds, options.term_features,
                     options.stop_words};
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
  Result choose_and_fit(Make<Model> make) {
    require_room(options_.topics.back(), Model::bytes);
    std::optional<TopicComparison> comparison;
    if (options_.topics.size() > 1) comparison = compare(make);
    recipe_.options.topics = options_.topics[comparison ? comparison->chosen : 0];
    DocumentModel model = fit(make);
    if (comparison) report_comparison(job_, *comparison);
    return finish(std::move(model));
  }

  /// On the held-out file, or else on every tenth document.
  template <class Model>
  TopicComparison compare(Make<Model> make) {
    const auto [training, heldout] = parts_to_compare();
    // The checkpoint refers to its entries, which must not move.
    trials_.reserve(options_.topics.size());
    for (const Index topics : options_.topics) {
      TopicTrial& trial = trials_.emplace_back(recipe_.options.topics = topics);
      const std::string name = concat(topics, "_topics");
      job_.once(name, trial, [&] {
        DocumentChains<Model> own{chains_of(training, make)};
        std::vector<Fit> fits = own.with_observers([&](Chains<Model>& chains, auto&... observers) {
          return job_.side_run(name, chains, job_.plan().run_options(), observers...);
        });
        own.settle(fits);
        const PooledFit fit = pool(std::move(fits));
        trial.measure(fit, own.completion(fit, heldout, inference()));
      });
    }
    return compare_topics(trials_);
  }

  [[nodiscard]] std::pair<Corpus, Corpus> parts_to_compare() const {
    const auto parts = inputs_->heldout ? std::pair(inputs_->corpus(), *inputs_->heldout)
                                        : hold_out_documents(inputs_->corpus());
    Index scored = 0;
    for (Index d = 0; d < parts.second.contexts(); ++d)
      scored += parts.second.tokens(d).size() > 1 ? 1 : 0;
    if (scored < 2) {
      fail("comparing numbers of topics has ", counted(scored, "document"),
           " to score; expected 2 or more of several terms, in a --heldout file or as every tenth "
           "document");
    }
    return parts;
  }

  template <class Model>
  DocumentModel fit(Make<Model> make) {
    const Index topics = recipe_.options.topics;
    if (options_.topics.size() > 1)
      inputs_->follow(Lda::placed(inputs_->corpus(), topics + options_.model.intentions));
    DocumentChains<Model> own{chains_of(inputs_->corpus(), make), intervals_for(topics)};
    for (Index i = 0; earlier_ != nullptr && i < own.chains.size(); ++i)
      own.chains.models[i].continue_from(earlier_->start(i, inputs_->corpus()), earlier_->sweeps());
    if constexpr (DocumentChains<Model>::structural)
      own.effects.assign(own.chains.size(), EffectDraws(own.chains.models.front().prior()));
    job_.judge_too([&](const PooledFit& fit) {
      std::vector all =
          own.effects.empty() ? std::vector<Published>() : published_effects(own.effects, fit);
      all.push_back(published_named_shares(own.intervals, fit));
      return all;
    });
    job_.before_pooling([&](std::vector<Fit>& fits, bool last) {
      if (last) own.settle(fits);
      if (!last && options_.learn_topics) keep_used_components(fits);
    });
    const auto fit = own.with_observers([&](auto&... all) { return job_.run(all...); });
    // The pooled components are numbered as in this chain.
    const auto& prior = own.priors[fit->best_chain()];

    if (options_.learn_topics)
      report_learned_topics(job_, own.used, std::exchange(recipe_.options.topics, own.used.count));
    add_tables(std::move(own.intervals), [prior, fit, threads = job_.threads()] {
      return label_tokens(prior, fit->posterior(), threads);
    });
    job_.report()["documents"] =
        document_pages(fit->posterior(), inputs_->table.texts, inputs_->documents.spans,
                       [&](Index d) { return label_document(prior, fit->posterior(), d); });
    if constexpr (DocumentChains<Model>::structural)
      report_structure(job_, own.effects, prior.mean_process().design(), inputs_->files.structure);
    if (const auto& heldout = inputs_->heldout) {
      report_heldout(job_, own.completion(*fit, *heldout, inference()).total(),
                     own.left_to_right(*fit, *heldout, inference()));
    }
    VariantMeans variants =
        own.variants.empty() ? VariantMeans() : pooled(std::move(own.variants), *fit);
    if (!variants.empty()) report_variants(job_, variants, inputs_->files.structure);
    return {recipe_, Inferrer(prior, fit->posterior()).with(std::move(variants))};
  }

  template <class Model>
  [[nodiscard]] Chains<Model> chains_of(const Corpus& corpus, Make<Model> make) const {
    Chains<Model> chains =
        job_.chains([&](const ChainOptions& chain) { return make(corpus, chain); });
    check_names(chains.models.front().families());
    return chains;
  }

  [[nodiscard]] InferenceOptions inference() const {
    return {.seed = options_.job.seed, .threads = job_.threads()};
  }

  /// One for each chain, or none.
  [[nodiscard]] std::vector<ShareIntervals> intervals_for(Index topics) const {
    const Range own{options_.intervals == IntervalsFor::all ? 0 : topics,
                    topics + options_.model.intentions};
    if (options_.intervals == IntervalsFor::none || own.size() == 0) return {};
    const Index chains = job_.plan().chains();
    std::vector all(chains, ShareIntervals(inputs_->corpus(), own, chains));
    return all;
  }

  /// What one chain needs for its effects and for words that vary.
  [[nodiscard]] double structure_bytes(const Corpus& corpus, Index topics) const {
    const WordVariation variation = variation_of(options_.structure);
    return EffectDraws(structural_prior(corpus, {topics, structure_of(options_.structure)}))
               .bytes() +
           (variation.group || variation.time ? VaryingWords::bytes(corpus, variation, topics) : 0);
  }

  [[gnu::noinline]] void require_room(Index topics, double (*model_bytes)(const Corpus&, Index)) {
    const Index components = topics + options_.model.intentions;
    // With the documents where the chains will want them.
    inputs_->follow(Lda::placed(inputs_->corpus(), components));
    const Corpus& corpus = inputs_->corpus();
    const double more = recipe_.structural ? structure_bytes(corpus, topics) : 0;
    const auto chain_bytes = [&] {
      const std::vector<ShareIntervals> intervals = intervals_for(topics);
      return model_bytes(corpus, components) + more +
             (intervals.empty() ? 0 : intervals.front().bytes());
    };
    job_.require_room(
        corpus, components, chain_bytes,
        static_cast<double>(corpus.tokens() * Index{sizeof(TokenLabel) + sizeof(TextSpan)}));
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
    const auto all = intervals.empty()
                         ? nullptr
                         : std::make_shared<ShareIntervals>(pooled(std::move(intervals), *fit));
    if (all) {
      job_.add_table("intervals.tsv", [=, interval = options_.interval](To to) {
        io::write_intervals(to, fit->posterior(), *all, interval);
      });
    }
    const std::vector<Stance> stances = report_stance(job_, all.get(), stance_);
    if (const auto& group = options_.columns.group) {
      job_.add_table("groups.tsv", [=](To to) {
        io::write_groups(to, fit->posterior(), inputs->table.groups, stances);
      });
      report_groups(job_, *inputs, *group, options_.structure.cluster);
      report_stance_groups(job_, *inputs, stances, options_.structure.cluster);
    }
    report_seeds(job_, *inputs);
    report_keywords(job_, inputs->topics);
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
        std::move(fitted), inputs_->documents.extractor, inputs_->files, stance_);
    if (const OutputFolder* folder = job_.folder()) model->save(*folder / "model.bin");
    return job_.finish();
  }

  DocumentOptions options_;
  Job job_;
  DocumentRecipe recipe_;
  std::shared_ptr<DocumentInputs> inputs_;
  std::vector<TopicTrial> trials_;
  const SavedDocuments* earlier_ = nullptr;
  StanceModel stance_;
};

inline Result fit_documents(const std::string& command, Documents& documents,
                            DocumentOptions& options, const Host& host) try {
  return DocumentFit(command, documents, options, host).run();
} catch (const Stopped&) {
  return {.finished = false};
}

}  // namespace detail

BAYESTEXT_API Result lda(Documents documents, DocumentOptions options, const Host& host) {
  require_between("the number of LDA's intentions", options.model.intentions, 0, 0);
  return detail::fit_documents("lda", documents, options, host);
}

BAYESTEXT_API Result stm(Documents documents, DocumentOptions options, const Host& host) {
  require_between("the number of STM's intentions", options.model.intentions, 0, 0);
  return detail::fit_documents("stm", documents, options, host);
}

BAYESTEXT_API Result jti(Documents documents, DocumentOptions options, const Host& host) {
  require_components("the number of intentions", options.model.intentions);
  return detail::fit_documents("jti", documents, options, host);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
