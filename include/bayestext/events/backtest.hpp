#pragma once

#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/event_filter.hpp>
#include <bayestext/events/forecast_filter.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/run/fit.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The events before the last `steps` time steps, and those within them.
inline std::pair<EventLog, EventLog> hold_out_last_steps(const EventLog& log, TimeStep unit,
                                                         Index steps) {
  const auto [first, last] = period(log);
  const Calendar calendar(unit, first);
  const Index all = calendar.step_of(last) + 1;
  const Date cut =
      calendar.first_day(all - require_between("the backtest's length", steps, 1, all - 1));
  return split_events(log, [&](const Event& event, Index) { return event.date >= cut; });
}

/// Mean log probabilities of the next step's words, in nats for each event.
struct Backtest {
  double model = 0;
  /// The words of the dyad's last step with events, and of all its earlier steps. Each is smoothed
  /// toward all dyads' words, by the amount that forecasts the training period best.
  double last_value = 0;
  double average = 0;
  Index events = 0;
  /// Events whose word or dyad training never saw.
  Index skipped = 0;

  void state(State& state) {
    state("model", model);
    state("last_value", last_value);
    state("average", average);
    state("events", events);
    state("skipped", skipped);
  }
};

namespace detail {

/// The two baselines for one dyad, under many amounts of smoothing at once.
class WordHistory {
 public:
  static constexpr Index amounts = 16;

  explicit WordHistory(const Eigen::ArrayXd& background) : background_(&background) {}

  /// Scores a step's words and then learns them. A column for the last value, and one for the
  /// average.
  Eigen::ArrayXXd next(std::span<const WordId> words) {
    const Eigen::ArrayXd smoothing =
        Eigen::pow(2, Eigen::ArrayXd::LinSpaced(amounts, 0, amounts - 1));
    Eigen::ArrayXXd scores = Eigen::ArrayXXd::Zero(amounts, 2);
    for (const Index side : {0, 1}) {
      for (const WordId word : words) {
        scores.col(side) +=
            ((counts_[side][word] + smoothing * (*background_)[word]) / (totals_[side] + smoothing))
                .log();
      }
    }
    counts_[0].clear();
    totals_[0] = 0;
    for (const Index side : {0, 1}) {
      for (const WordId word : words) ++counts_[side][word];
      totals_[side] += static_cast<double>(words.size());
    }
    return scores;
  }

 private:
  const Eigen::ArrayXd* background_;
  std::array<std::unordered_map<WordId, double>, 2> counts_;
  std::array<double, 2> totals_{};
};

/// One dyad's words in one step after training.
struct FutureContext {
  Index series;
  Index step;
  std::vector<WordId> words = {};
};

/// By step, then by series. Events with an unknown word or dyad are left out.
inline std::vector<FutureContext> future_contexts(const EventCorpus& training,
                                                  const EventLog& future) {
  std::vector<std::tuple<Index, Index, WordId>> known;
  for (const Event& event : future.events) {
    const Index step = training.calendar.step_of(event.date);
    if (step < training.panel().steps()) {
      fail("a backtest has an event on ", to_string(event.date),
           "; expected it after the training period");
    }
    const auto word = training.corpus.vocabulary().find(future.words[event.word]);
    const auto series = training.find({future.actors[event.source], future.actors[event.target]});
    if (word && series) known.emplace_back(step, *series, *word);
  }
  std::ranges::sort(known);
  std::vector<FutureContext> contexts;
  for (const auto& [step, series, word] : known) {
    if (contexts.empty() || contexts.back().step != step || contexts.back().series != series) {
      contexts.push_back({series, step});
    }
    contexts.back().words.push_back(word);
  }
  return contexts;
}

/// The total log scores of the last value and of the average.
inline std::pair<double, double> baseline_scores(const EventCorpus& training,
                                                 std::span<const FutureContext> future) {
  const Corpus& corpus = training.corpus;
  const std::vector<Index> frequencies = corpus.frequencies();
  const Eigen::ArrayXd background =
      as_array(as_span(frequencies)).cast<double>() / static_cast<double>(corpus.all_tokens());
  std::vector<std::vector<const FutureContext*>> by_series(training.dyads.size());
  for (const FutureContext& context : future) by_series[context.series].push_back(&context);
  Eigen::ArrayXXd before = Eigen::ArrayXXd::Zero(WordHistory::amounts, 2);
  Eigen::ArrayXXd after = before;
  const auto score_series = [&] {
    for (Index s = corpus.own_series().begin; s < corpus.own_series().end; ++s) {
      WordHistory history(background);
      const Range own = training.contexts(s);
      for (Index c = own.begin; c < own.end; ++c) before += history.next(corpus.words(c));
      for (const FutureContext* context : by_series[s]) after += history.next(context->words);
    }
  };
  corpus.reduce(score_series, before, after);
  const auto tuned = [&](Index side) {
    Index best = 0;
    before.col(side).maxCoeff(&best);
    return after(best, side);
  };
  return {tuned(0), tuned(1)};
}

/// One chain's probability for each event. Once a step is scored, its events join the walks and
/// phi.
inline Eigen::ArrayXd forecast_probabilities(const EventCorpus& training, ComponentTable phi,
                                             const FinalStates& states,
                                             std::span<const FutureContext> future, StreamKey key) {
  std::vector<ForecastFilter> filters;
  filters.reserve(training.dyads.size());
  for (Index s = 0; s < std::ssize(training.dyads); ++s) filters.emplace_back(states, s, phi);
  std::vector<Index> reached(filters.size(), training.panel().steps() - 1);
  ComponentTable counts = phi.rowwise() * states.masses().transpose();
  std::vector<double> probabilities;
  Rng rng(key);
  for (Index now = 0; const auto& [series, step, words] : future) {
    if (std::exchange(now, step) != step) phi = counts.rowwise() / counts.colwise().sum().eval();
    filters[series].advance(step - std::exchange(reached[series], step));
    const Eigen::ArrayXd shares = filters[series].shares(rng);
    const ComponentTable assigned = filters[series].observe(words, rng);
    for (Index j = 0; const WordId word : words) {
      probabilities.push_back((phi.row(word).transpose() * shares).sum());
      counts.row(word) += assigned.row(j++);
    }
  }
  return as_array(as_span(probabilities));
}

}  // namespace detail

/// Forecasts each step of `future` from all that came before it, by the mean over chains. `fits`
/// and `states` come from chains on `training`, which must end before `future` begins.
BAYESTEXT_BULK Backtest backtest(const EventCorpus& training, std::span<const Fit> fits,
                                 std::span<const FinalStates> states, const EventLog& future,
                                 std::uint64_t seed = 1, Index threads = available_threads()) {
  const Index chains = require_at_least("the number of chains", std::ssize(fits), 1);
  require_size("the list of final states", std::ssize(states), chains);
  for (const FinalStates& own : states) {
    require_at_least("the number of draws for a backtest", own.draws(), 1);
  }
  const std::vector<detail::FutureContext> contexts = detail::future_contexts(training, future);
  Index scored = 0;
  for (const detail::FutureContext& context : contexts) scored += std::ssize(context.words);
  const auto events = static_cast<double>(scored);
  const auto [last_value, average] = detail::baseline_scores(training, contexts);
  const Eigen::ArrayXd sums =
      parallel_sum(chains, threads, Eigen::ArrayXd::Zero(scored).eval(), [&](Index i) {
        return detail::forecast_probabilities(training, fits[i].posterior.phi().cast<double>(),
                                              states[i], contexts, StreamKey(seed).child(i));
      });
  return {.model = (sums / static_cast<double>(chains)).log().sum() / events,
          .last_value = last_value / events,
          .average = average / events,
          .events = scored,
          .skipped = std::ssize(future.events) - scored};
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
