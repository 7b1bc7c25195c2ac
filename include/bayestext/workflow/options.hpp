#pragma once

#include <bayestext/documents/inferrer.hpp>
#include <bayestext/events/code_names.hpp>
#include <bayestext/events/simulation.hpp>
#include <bayestext/io/read_documents.hpp>
#include <bayestext/io/read_events.hpp>
#include <bayestext/models/jti.hpp>
#include <bayestext/run/schedule.hpp>
#include <bayestext/text/text.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// What every fit takes.
struct JobOptions {
  /// The folder for tables, report and checkpoint. Without one, results stay in memory.
  std::string out = {};
  bool overwrite = false;
  /// As in `RunOptions`. Without `sweeps`, it runs until the verdict is good, or up to a cap.
  std::optional<Index> sweeps = {}, warmup = {}, thin = {};
  /// Default: 4, or up to 16 for events.
  std::optional<Index> chains = {};
  std::uint64_t seed = 1;
  Index threads = 0;
  /// Rows for each component in the table of components. Default: all, unless that is millions in
  /// all.
  Index top_words = limits::words;
  /// Default: 30, or more if saving is slow.
  std::optional<double> checkpoint_seconds = {};
  bool checkpoint = true;
  /// Goes on from the checkpoint in `out`, which the same call must have made.
  bool resume = false;
  /// For that: a new total of sweeps, and whether to go on although an input file has changed.
  std::optional<Index> total_sweeps = {};
  bool saved_data = false;
  Start start = Start::search;
};

/// Files of documents, a table with a column of texts, or a corpus whose terms are ready.
struct Documents {
  Documents() = default;
  Documents(const char* file) : files{file} {}
  Documents(std::string file) : files{std::move(file)} {}
  Documents(std::vector<std::string> paths) : files(std::move(paths)) {}
  Documents(Columns columns) : table(std::move(columns)) {}
  Documents(Corpus terms) : corpus(std::move(terms)) {}

  std::vector<std::string> files;
  std::optional<Columns> table;
  std::optional<Corpus> corpus;
};

enum class SwitchKind : std::uint8_t { automatic, beta, logistic };
enum class IntervalsFor : std::uint8_t { intentions, all, none };

/// The columns that `stm` explains the documents by. `cluster` and `drop_missing` also serve the
/// groups of `lda` and `jti`.
struct StructureOptions {
  /// "A:B" adds both, and their interaction. A column of numbers is a number, unless it is among
  /// the `categorical` ones.
  std::vector<std::string> covariates = {}, categorical = {};
  std::optional<std::string> cluster = {}, date = {};
  /// Default: the finest that the dates show, and that makes at most 200 steps.
  std::optional<TimeStep> step = {};
  std::string date_format = {};
  /// Each topic's words vary by this column, and with the date.
  std::optional<std::string> content = {};
  bool drifting_words = false;
  /// Drops the documents that lack a value, which are otherwise an error.
  bool drop_missing = false;
};

/// For `lda`, `stm` and `jti`. A string that no comment explains is a file's path.
struct DocumentOptions {
  /// For LDA, what concerns topics. Seeds are typed as a person would, and join those of `seeds`.
  JtiOptions model = {};
  JobOptions job = {};
  /// table, mallet, tokens, uci, ldac or mm.
  std::string format = "table";
  std::string encoding = {};
  io::TextColumns columns = {};
  std::optional<std::string> vocabulary = {}, heldout = {};
  bool drop_duplicates = false;
  text::TextOptions text = {};
  /// Default: topics for LDA, and for JTI `text.purpose`.
  std::optional<text::Purpose> terms_for = {};
  /// A file, a language or "none".
  std::optional<std::string> stop_words = {};
  /// A file, or "english".
  std::optional<std::string> seeds = {};
  /// Replaces the `document_weight` of both families.
  std::optional<double> seed_weight = {};
  /// The automatic one is logistic if intentions have seeds or labels.
  SwitchKind switch_kind = SwitchKind::automatic;
  /// Each is NAME or NAME=COEFFICIENT; see `NamedSwitch`.
  std::vector<std::string> switch_features = {};
  std::optional<std::string> term_features = {};
  IntervalsFor intervals = IntervalsFor::intentions;
  double interval = 0.9;
  /// Default: for JTI.
  std::optional<bool> token_labels = {};
  /// In place of `model.topics`: these are compared on held-out documents, and one is fitted.
  std::vector<Index> topics = {};
  /// For `lda`, in place of both: learns the number of topics, up to `most_topics`.
  bool learn_topics = false;
  Index most_topics = 100;
  StructureOptions structure = {};
};

/// Files of events, or a log.
struct Events {
  Events() = default;
  Events(const char* file) : files{file} {}
  Events(std::string file) : files{std::move(file)} {}
  Events(std::vector<std::string> paths) : files(std::move(paths)) {}
  Events(EventLog events) : log(std::move(events)) {}

  std::vector<std::string> files;
  std::optional<EventLog> log;
};

enum class EventModel : std::uint8_t { smoothed, vanilla };

/// For `events`. A string that no comment explains is a file's path.
struct EventFitOptions {
  EventOptions model = {};
  JobOptions job = {};
  /// In place of `model.frames`: these are compared by held-out likelihood, and the best is fitted.
  std::vector<Index> frames = {};
  EventModel kind = EventModel::smoothed;
  TimeStep step = TimeStep::week;
  io::EventFileOptions file = {};
  EventFilter filter = {};
  std::optional<std::string> actor_map = {}, heldout = {}, scale = {};
  /// Each is SOURCE:TARGET, and gets frame curves. Default: the busiest.
  std::vector<std::string> dyads = {};
  Index forecast = 0;
  double interval = 0.9;
  /// For the draws that curves come from. Default: 1 for each 1,000 events, from 4 to 120.
  std::optional<double> curve_megabytes = {};
  /// Forecasts each of this many last steps from its past.
  std::optional<Index> backtest = {};
  std::optional<std::string> disputes = {};
  std::optional<Date> disputes_since = {}, disputes_until = {};
  /// As in `CurveChoice`.
  std::optional<Index> curve_rows = {};
  CodeNames code_names = CodeNames::automatic;
};

/// Each of the optional ones is as in the fit, unless it is given.
struct DyadOptions {
  /// Each is SOURCE:TARGET.
  std::vector<std::string> dyads = {};
  std::string out = {};
  bool overwrite = false;
  std::optional<Index> forecast = {};
  std::optional<double> interval = {};
  Index threads = 0;
};

struct UpdateOptions {
  std::string out = {};
  bool overwrite = false;
  /// Default: an eighteenth of a new fit's, or more if much is new.
  std::optional<Index> sweeps = {};
  /// The days of events to take. By default the first is the fit's, and there is no last.
  std::optional<Date> since = {}, until = {};
  /// Each is as in the fit, unless it is given.
  std::optional<Index> threads = {};
  std::optional<std::string> encoding = {}, date_format = {};
  /// For events, even if the fit did not.
  bool skip_bad_rows = false;
};

struct InferOptions {
  std::string out = {};
  bool overwrite = false;
  InferenceOptions inference = {};
  /// Each is as in training, unless it is given.
  std::optional<std::string> format = {}, vocabulary = {}, id_column = {}, text_column = {};
  std::string encoding = {};
  bool header = false;
  std::optional<std::string> date_format = {};
  /// For events, even if the fit did not.
  bool skip_bad_rows = false;
};

struct PixelOptions {
  JobOptions job = {};
  bool handout_priors = false;
  bool lda = false;
};

struct MatchOptions {
  std::string paths, patterns, scale;
  std::string out = {};
  bool overwrite = false;
  std::string encoding = {};
};

struct SimulationOptions {
  std::string out = {};
  bool overwrite = false;
  std::uint64_t seed = 1;
  Index words = 300;
  /// Of each word in a component.
  double beta = 0.05;
  /// For events. The words and the beta above take the place of theirs.
  EventModel kind = EventModel::smoothed;
  BlankEventOptions events = {};
  PlantedEventOptions planted = {.tau2 = 0.05};
  /// For documents.
  Index topics = 7, intentions = 3, documents = 500, length = 100;
  double alpha = 0.2, gamma_a = 3.5, gamma_b = 1;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
