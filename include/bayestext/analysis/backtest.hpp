#pragma once

#include <bayestext/analysis/forecast_filter.hpp>
#include <bayestext/core/event_corpus.hpp>
#include <bayestext/core/event_filter.hpp>
#include <bayestext/core/parallel.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bayestext {

/// The events before the last `steps` time steps, and those within them.
inline std::pair<EventLog, EventLog> hold_out_last_steps(const EventLog& log, TimeStep unit, Index steps) {
  require_at_least("the number of events", std::ssize(log.events), 1);
  const auto [first, last] = std::ranges::minmax(log.events, {}, &Event::date);
  const Calendar calendar(unit, first.date);
  const Index all = calendar.step_of(last.date) + 1;
  const Date cut = calendar.first_day(all - require_between("the backtest's length", steps, 1, all - 1));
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
};

namespace detail {

/// The two baselines for one dyad, under many amounts of smoothing at once.
class WordHistory {
 public:
  static constexpr Index amounts = 16;

  explicit WordHistory(const Eigen::ArrayXd& background) : background_(&background) {}

  /// Scores a step's words and then learns them. A column for the last value, and one for the average.
  Eigen::ArrayXXd next(std::span<const WordId> words) {
    const Eigen::ArrayXd smoothing = Eigen::pow(2, Eigen::ArrayXd::LinSpaced(amounts, 0, amounts - 1));
    Eigen::ArrayXXd scores = Eigen::ArrayXXd::Zero(amounts, 2);
    for (const Index side : {0, 1}) {
      for (const WordId word : words) {
        scores.col(side) += ((counts_[side][word] + smoothing * (*background_)[word]) / (totals_[side] + smoothing)).log();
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

struct BacktestSums {
  double model = 0;
  Eigen::ArrayXXd training = Eigen::ArrayXXd::Zero(WordHistory::amounts, 2);
  Eigen::ArrayXXd future = training;

  void operator+=(const BacktestSums& other) {
    model += other.model;
    training += other.training;
    future += other.future;
  }
};

}  // namespace detail

/// Forecasts each step of `future` from all that came before it. `posterior` and `states` come from
/// one chain on `training`, which must end before `future` begins, so nothing later leaks in.
inline Backtest backtest(const EventCorpus& training, const Posterior& posterior, const FinalStates& states,
                         const EventLog& future, std::uint64_t seed = 1, Index threads = available_threads()) {
  require_at_least("the number of draws for a backtest", states.draws(), 1);
  const Corpus& corpus = training.corpus;
  const Index last_step = training.panel().steps() - 1;
  Backtest result;
  std::vector<std::map<Index, std::vector<WordId>>> steps(training.dyads.size());
  for (const Event& event : future.events) {
    const Index step = training.calendar.step_of(event.date);
    if (step <= last_step) fail("a backtest has an event on ", to_string(event.date), "; expected it after the training period");
    const auto word = corpus.vocabulary().find(future.words[event.word]);
    const auto series = training.find({future.actors[event.source], future.actors[event.target]});
    if (word && series) steps[*series][step].push_back(*word);
    ++(word && series ? result.events : result.skipped);
  }
  Eigen::ArrayXd background = Eigen::ArrayXd::Zero(corpus.vocabulary().size());
  for (const WordId word : corpus.words()) background[word] += 1 / static_cast<double>(corpus.tokens());

  const auto sums = parallel_sum(std::ssize(steps), threads, detail::BacktestSums(), [&](Index series) {
    detail::BacktestSums own;
    detail::WordHistory history(background);
    const Range contexts = training.panel().contexts(series);
    for (Index c = contexts.begin; c < contexts.end; ++c) own.training += history.next(corpus.words(c));
    ForecastFilter filter(states, series, posterior.phi());
    Rng rng(StreamKey(seed).child(series));
    for (Index reached = last_step; auto& [step, words] : steps[series]) {
      std::ranges::sort(words);
      filter.advance(step - std::exchange(reached, step));
      const Eigen::ArrayXd shares = filter.shares(rng);
      for (const WordId word : words) own.model += std::log((posterior.phi().row(word).transpose() * shares).sum());
      filter.observe(words, rng);
      own.future += history.next(words);
    }
    return own;
  });
  const auto events = static_cast<double>(result.events);
  const auto tuned = [&](Index side) {
    Index best = 0;
    sums.training.col(side).maxCoeff(&best);
    return sums.future(best, side) / events;
  };
  result.model = sums.model / events;
  result.last_value = tuned(0);
  result.average = tuned(1);
  return result;
}

}  // namespace bayestext
