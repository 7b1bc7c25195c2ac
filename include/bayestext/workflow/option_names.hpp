#pragma once

// The name and the help of every option.

#include <bayestext/workflow/option_list.hpp>
#include <bayestext/workflow/options.hpp>

#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail {

inline void add_output(OptionList& list, std::string& out, bool& overwrite) {
  list.add("out", out, "Folder for the results").required = true;
  list.flag("overwrite", overwrite, "Replace earlier results in that folder");
}

template <class T>
void add_argument(OptionList& list, const char* name, T& value, const char* help) {
  Option& option = list.add(name, value, help);
  option.required = option.positional = true;
}

inline void add_encoding(OptionList& list, std::string& encoding) {
  list.add(
      "encoding", encoding,
      "Of all input files, such as windows-1252 (default: UTF-8, or as a byte-order mark says)");
}

inline constexpr const char* format_help = "Of the input, which may be compressed";
inline constexpr const char* header_help = "A table whose columns go by position has a header";
inline constexpr const char* heldout_help = "A file in the same format to score";
inline constexpr const char* bad_rows_help =
    "Count and drop events with a bad date or a blank field";
inline constexpr const char* seed_help = "The same seed gives the same results";
inline constexpr const char* threads_help = "0 for all cores; results do not depend on it";

inline std::vector<std::string> document_formats() {
  return {"table", "mallet", "tokens", "uci", "ldac", "mm"};
}

inline void require_document_format(const std::string& format) {
  if (!std::ranges::contains(document_formats(), format))
    fail("the format is ", io::shown(format), "; expected one of ", joined(document_formats()));
}

inline std::vector<std::string> event_formats() {
  return {"table", "acl", "icews", "gdelt", "keds", "polecat"};
}

inline void add_job(OptionList& list, JobOptions& job, const char* sweeps_help,
                    const char* chains_help =
                        "Independent runs, which show what depends on the seed (default: 4)") {
  add_output(list, job.out, job.overwrite);
  list.add("sweeps", job.sweeps, sweeps_help);
  list.add("chains", job.chains, chains_help);
  list.choice("start", job.start, {"search", "random"},
              "search looks for good components in warm-up");
  list.add("warmup", job.warmup, "Sweeps that are not averaged (default: half)");
  list.add("thin", job.thin, "Average one sweep in this many (default: by the run's length)");
  list.add("threads", job.threads, threads_help);
  list.add("seed", job.seed, seed_help);
  list.word_limit(
      "top-words", job.top_words,
      "Rows for each component in components.tsv (default: all, unless that is millions)");
  list.add("checkpoint-every", job.checkpoint_seconds,
           "Seconds between saves (default: 30, or more if saving is slow)");
  list.flag("no-checkpoint", job.checkpoint, "Save nothing to resume from", false);
}

inline void add_text(OptionList& list, DocumentOptions& options) {
  text::TextOptions& text = options.text;
  list.group = "From text to terms";
  list.add("language", text.language,
           "Such as german or de (default: the one whose stop list fits best)");
  list.choice(
      "terms-for", options.terms_for, {"stance", "topics"},
      "stance keeps pronouns, negations, numbers, ? and ! (default: stance for jti, else topics)");
  list.add("token-pattern", text.token_pattern,
           "A regular expression for a word, in place of the usual rules");
  list.flag("keep-numbers", text.keep_numbers, "Leave bare numbers among the terms for topics");
  list.flag("keep-markup", text.strip.markup, "Leave HTML and BBCode in the text", false);
  list.flag("keep-links", text.strip.links, "Leave web addresses in the text", false);
  list.flag("keep-quotes", text.strip.quotes, "Leave quoted replies in the text", false);
  list.add("phrase-words", text.phrases.max_words, "Most words in a learned phrase; 1 for none");
  list.add("phrase-count", text.phrases.min_count, "Least count of a learned phrase");
  list.add("phrase-npmi", text.phrases.min_npmi, "Lower gives more phrases");
  list.add("stop-words", options.stop_words,
           "A file, a language or none (default: the language's, from 1000 words on)");
  list.add("min-word-count", text.prune.min_count, "Drop rarer terms (default: 1 to 3, by size)");
  list.add("max-document-share", text.prune.max_document_share,
           "Drop terms that are in more of the documents");
  list.word_limit("max-terms", text.prune.max_terms, "Keep this many of the commonest terms");
}

inline void add_intentions(OptionList& list, DocumentOptions& options) {
  JtiOptions& model = options.model;
  list.add("intentions", model.intentions, "Number of intentions").required = true;
  list.add("intention-alpha", model.alpha_per_intention,
           "Prior of each intention in a document (with named intentions: 1)");
  list.add("intention-beta", model.intention_beta_per_word, "Prior of each word in an intention");
  list.add("gamma-a", model.gamma_a, "The switch's prior count for topics");
  list.add("gamma-b", model.gamma_b, "The switch's prior count for intentions");
  list.add("intention-names", model.intention_guidance.names, "Such as agree,disagree").kind =
      Option::Kind::comma_list;
  list.add("label-column", options.columns.label,
           "A value that names an intention labels its post");
  list.add("label-weight", model.intention_guidance.label_weight,
           "What a label adds to its post's prior");
  list.add("seed-decay", model.seed_decay,
           "How fast a seed's weight falls with its place in a post");
  list.choice("switch", options.switch_kind, {"auto", "beta", "logistic"},
              "auto is logistic if intentions have seeds or labels");
  list.add("switch-feature", options.switch_features,
           "NAME to learn or NAME=COEFFICIENT: intercept, position, phrase, mark, seed, "
           "previous_seed...")
      .kind = Option::Kind::comma_list;
  list.add("term-features", options.term_features,
           "The column phrase, and one for each feature of your own");
  list.add("relabel-every", model.relabel.every,
           "Warm-up sweeps between moves across the families; 0 for none");
  list.flag("relabel-after-warmup", model.relabel.after_warmup,
            "Go on with those moves, although they blur the means");
}

inline void add_structure(OptionList& list, StructureOptions& structure) {
  list.group = "Structure";
  list.add("covariates", structure.covariates,
           "Columns that shares depend on, such as party,age; A:B adds an interaction")
      .kind = Option::Kind::comma_list;
  list.add("categorical", structure.categorical, "Covariates whose numbers are only names").kind =
      Option::Kind::comma_list;
  list.add("date-column", structure.date, "Shares follow a trend over these dates");
  list.choice("step", structure.step, {"day", "week", "month", "year"},
              "Default: the finest that makes at most 200 steps");
  list.add("date-format", structure.date_format, "Such as %d/%m/%Y, or excel for day numbers");
  list.add("content-column", structure.content, "Each topic's words vary by this column");
  list.flag("drifting-words", structure.drifting_words, "Each topic's words change over the dates");
}

inline void add_topics(OptionList& list, DocumentOptions& options, bool can_learn) {
  Option& topics =
      list.add("topics", options.topics,
               can_learn ? "Number of topics; 10,20,40 compares them and fits one; auto learns it"
                         : "Number of topics; 10,20,40 compares them and fits one");
  topics.required = true;
  topics.kind = Option::Kind::comma_list;
  topics.set = [&options, numbers = topics.set](const OptionList::Texts& texts) {
    options.learn_topics = texts.size() == 1 && ascii_lower(texts.front()) == "auto";
    if (!options.learn_topics) numbers(texts);
  };
  topics.get = [&options, numbers = topics.get] {
    return options.learn_topics ? OptionList::Texts{"auto"} : numbers();
  };
  if (!can_learn) return;
  list.add("max-topics", options.most_topics, "The most that auto may learn");
}

/// `command` is lda, stm or jti.
inline OptionList named(std::vector<std::string>& files, DocumentOptions& options,
                        std::string_view command) {
  OptionList list;
  add_argument(list, "files", files,
               "Documents: tables with the columns id and text, or folders of .txt files");
  add_topics(list, options, command == "lda");
  add_job(list, options.job,
          "Of each chain, warm-up included (default: until the verdict is good, or 720)");
  list.choice("format", options.format, document_formats(), format_help);
  add_encoding(list, options.encoding);
  list.flag("header", options.columns.header, header_help);
  list.add("heldout", options.heldout, heldout_help);
  list.add("vocab", options.vocabulary, "One word a line, for uci, ldac and mm");
  list.add("id-column", options.columns.id,
           "Its name, or its position from 1 (default: id, if there is one)");
  list.add("text-column", options.columns.text, "Likewise");
  list.flag("drop-duplicates", options.drop_duplicates, "Keep only the first copy of a document");
  if (command != "stm")
    list.add("alpha", options.model.alpha_per_topic, "Prior of each topic in a document");
  list.add("beta", options.model.topic_beta_per_word, "Prior of each word in a topic");
  list.add("seeds", options.seeds,
           "Columns phrase, and intention or topic; or english, for agree and disagree");
  if (command != "stm")
    list.add("seed-weight", options.seed_weight,
             "What a seed adds to its document's prior (default: 5)");
  if (command == "jti") add_intentions(list, options);
  if (command == "stm") {
    add_structure(list, options.structure);
  } else {
    list.group = "Groups";
    list.add("group-column", options.columns.group,
             "Compare the mean shares of its values, such as party");
  }
  list.add("cluster-column", options.structure.cluster,
           "Documents with the same value, such as an author, are not independent");
  list.flag("drop-missing", options.structure.drop_missing,
            "Count and drop documents that lack a value that the fit needs");
  add_text(list, options);
  list.group = "Results";
  list.choice("intervals", options.intervals, {"intentions", "all", "none"},
              "The components whose shares get intervals");
  list.add("interval", options.interval, "Probability within all intervals");
  list.add("token-labels", options.token_labels,
           "Write each term's place and component (default: for jti)");
  return list;
}

inline OptionList named(std::vector<std::string>& files, EventFitOptions& options) {
  OptionList list;
  add_argument(list, "files", files, "Events, with the columns date, source, target and word");
  list.add("frames", options.frames,
           "Number of event classes; 8,16,32 compares them and fits the best")
      .required = true;
  list.back().kind = Option::Kind::comma_list;
  add_job(list, options.job,
          "Of each chain, warm-up included (default: until the verdict is good, or 900 and up)",
          "Independent runs to pool (default: 16, or 4 with --sweeps or above 100000 events)");
  list.choice("format", options.file.format, event_formats(), format_help);
  add_encoding(list, options.file.read.encoding);
  list.flag("header", options.file.header, header_help);
  list.add("heldout", options.heldout, heldout_help);
  list.choice("model", options.kind, {"smoothed", "vanilla"}, "With or without smoothing in time");
  list.choice("step", options.step, {"day", "week", "month", "year"}, "Weeks start on Monday");
  list.add("date-column", options.file.date_column, "Its name, or its position from 1");
  list.add("source-column", options.file.source_column, "Likewise");
  list.add("target-column", options.file.target_column, "Likewise");
  list.add("word-column", options.file.word_column, "Likewise");
  list.add("date-format", options.file.date_format, "Such as %d/%m/%Y, or excel for day numbers");
  list.flag("skip-bad-rows", options.file.skip_bad_rows, bad_rows_help);
  list.add("b", options.model.b_total, "Word prior, summed over the vocabulary");
  list.add("sigma2", options.model.sigma2, "Variance of a step's logits about their mean");
  list.add("tau2", options.model.tau2, "Variance of the mean's move in one step");
  list.add("tau2-start", options.model.tau2_start, "Where a learned tau2 starts");
  list.add("tau2-prior", options.model.tau2_prior.value, "Scale of its prior; the paper's is 1");
  list.add("tau2-strength", options.model.tau2_prior.strength,
           "Weight of that prior, in observed moves");
  list.add("moves-every", options.model.moves_every,
           "Sweeps between mixing moves; 0 for none (default: by size)");
  list.group = "Preparing data";
  list.add("actor-map", options.actor_map, "New names for actors, with the columns from and to");
  list.add("actor-letters", options.file.actor_letters,
           "Cut actors to this length, as 3 turns ISRGOV into ISR; 0 for none");
  list.add("since", options.filter.since, "First day to keep");
  list.add("until", options.filter.until, "Last day to keep");
  list.flag("drop-self-dyads", options.filter.drop_self_dyads,
            "Drop events whose source is their target");
  list.flag("drop-duplicates", options.filter.drop_duplicates,
            "Keep one event for each event id, and for each day, dyad and word");
  list.add("min-dyad-events", options.filter.min_dyad_events, "Drop dyads with fewer events");
  list.add("min-word-count", options.filter.min_word_count, "Drop words that occur less often");
  list.group = "Curves and evaluations";
  list.add("scale", options.scale,
           "Scores of words, with the columns word, score and perhaps label; conflict is below 0");
  list.choice("code-names", options.code_names, {"auto", "cameo", "weis", "none"},
              "Built-in labels for event codes");
  list.add("dyad", options.dyads, "SOURCE:TARGET to make every curve for (default: the busiest)");
  list.add("forecast", options.forecast, "Steps to extend the curves by");
  list.add("interval", options.interval, "Probability within the curves' intervals");
  list.add("curve-memory", options.curve_megabytes,
           "Megabytes for the curves' draws (default: 4 to 120, by size)");
  list.add("curve-rows", options.curve_rows,
           "Room in curves.tsv for dyads that are not asked for (default: 240000, and more if "
           "every score then fits)");
  list.add("backtest", options.backtest, "Forecast each of this many last steps from its past");
  list.add("disputes", options.disputes,
           "With the columns source, target, start, end and hostility; or MID's dyads");
  list.add("disputes-since", options.disputes_since,
           "First day that they cover (default: their first)");
  list.add("disputes-until", options.disputes_until,
           "Last day that they cover (default: their last)");
  return list;
}

inline OptionList named(std::string& model, std::vector<std::string>& files,
                        InferOptions& options) {
  OptionList list;
  add_argument(list, "model", model, "The --out of a fit, or its model.bin");
  add_argument(list, "files", files, "New documents or events");
  add_output(list, options.out, options.overwrite);
  std::vector formats = document_formats();
  formats.append_range(event_formats() | std::views::drop(1));
  list.choice("format", options.format, formats, "Default: as in training");
  list.add("vocab", options.vocabulary, "Likewise");
  list.add("id-column", options.id_column, "Likewise");
  list.add("text-column", options.text_column, "Likewise");
  list.add("date-format", options.date_format, "Likewise");
  add_encoding(list, options.encoding);
  list.flag("header", options.header, header_help);
  list.flag("skip-bad-rows", options.skip_bad_rows, bad_rows_help);
  list.add("sweeps", options.inference.sweeps, "For each document; the second half is averaged");
  list.add("threads", options.inference.threads, threads_help);
  list.add("seed", options.inference.seed, seed_help);
  return list;
}

inline OptionList named(std::string& folder, std::vector<std::string>& files,
                        UpdateOptions& options) {
  OptionList list;
  add_argument(list, "fit", folder, "The --out of events, lda, stm or jti");
  add_argument(list, "files", files, "New events or documents, laid out as the fit's were");
  add_output(list, options.out, options.overwrite);
  list.add("sweeps", options.sweeps,
           "Default: an eighteenth of a new fit's, or more if much is new");
  list.add("since", options.since, "First day of events to keep (default: as in the fit)");
  list.add("until", options.until, "Last day of events to keep");
  list.add("threads", options.threads, "Default: as in the fit");
  list.add("encoding", options.encoding, "Likewise");
  list.add("date-format", options.date_format, "Likewise");
  list.flag("skip-bad-rows", options.skip_bad_rows, bad_rows_help);
  return list;
}

inline OptionList named(std::string& folder, DyadOptions& options) {
  OptionList list;
  add_argument(list, "fit", folder, "The --out of events");
  list.add("dyad", options.dyads, "SOURCE:TARGET").required = true;
  add_output(list, options.out, options.overwrite);
  list.add("forecast", options.forecast, "Steps to extend the curves by (default: as in the fit)");
  list.add("interval", options.interval,
           "Probability within the intervals (default: as in the fit)");
  list.add("threads", options.threads, threads_help);
  return list;
}

inline OptionList named(PixelOptions& options) {
  OptionList list;
  add_job(list, options.job,
          "In all, warm-up included (default: 1000, or 2000 with --handout-priors)");
  list.flag("handout-priors", options.handout_priors,
            "Plain Gibbs sampling with the handout's fixed priors and schedule");
  list.flag("lda", options.lda, "100 documents and 12 topics, without intentions");
  return list;
}

inline OptionList named(MatchOptions& options) {
  OptionList list;
  add_argument(list, "paths", options.paths,
               "A JSON dependency path on each line, as in the acl format");
  list.add("patterns", options.patterns, "TABARI's patterns: code, head verb and pattern")
      .required = true;
  list.add("scale", options.scale, "Scores of event codes, with the columns word and score")
      .required = true;
  add_encoding(list, options.encoding);
  add_output(list, options.out, options.overwrite);
  return list;
}

inline OptionList named(SimulationOptions& options, std::string_view model) {
  OptionList list;
  add_output(list, options.out, options.overwrite);
  list.add("seed", options.seed, seed_help);
  list.add("words", options.words, "Size of the vocabulary");
  list.add("beta", options.beta, "Prior of each word in a component");
  if (model == "events") {
    list.choice("model", options.kind, {"smoothed", "vanilla"}, "With or without a walk in time");
    list.add("frames", options.planted.frames, "Number of event classes");
    list.add("dyads", options.events.dyads, "Number of source and target pairs");
    list.add("weeks", options.events.weeks, "Number of time steps");
    list.add("events-per-week", options.events.events_per_week, "For each dyad, on average");
    list.add("tau2", options.planted.tau2, "Variance of the mean's move in one step");
    list.add("sigma2", options.planted.sigma2, "Variance of a step's logits about their mean");
    return list;
  }
  list.add("topics", options.topics, "Number of topics");
  list.add("documents", options.documents, "Number of documents");
  list.add("length", options.length, "Tokens in each document");
  list.add("alpha", options.alpha, "Prior of each component in a document");
  if (model == "lda") return list;
  list.add("intentions", options.intentions, "Number of intentions");
  list.add("gamma-a", options.gamma_a, "The switch's prior count for topics");
  list.add("gamma-b", options.gamma_b, "The switch's prior count for intentions");
  return list;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail
