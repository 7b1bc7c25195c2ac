#pragma once

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/event_draws.hpp>
#include <bayestext/events/series_draw.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An observer that gives new events their posterior predictive probability under an event model:
/// the mean over draws of sum_k theta_k phi_kw. They may fall in any step, empty or future. Every
/// process takes all of them.
class NewEvents {
 public:
  enum class Kind : std::uint8_t {
    /// Training has other events of the dyad in that step.
    seen_context,
    new_context,
    /// The rest get no probability.
    unseen_word,
    unseen_dyad,
    before_training
  };

  NewEvents(const EventCorpus& training, const EventLog& log)
      : by_series_(training.dyads.size()), sums_(Eigen::ArrayXd::Zero(std::ssize(log.events))) {
    std::vector<Index> seen(log.events.size());
    for (const Event& event : log.events) {
      const auto word = training.corpus.vocabulary().find(log.words[event.word]);
      const auto series = training.find({log.actors[event.source], log.actors[event.target]});
      const Index step = training.calendar.step_of(event.date);
      if (word && series && step >= 0) {
        by_series_[*series].push_back({step, *word, std::ssize(kinds_)});
        seen[kinds_.size()] = training.context(*series, step) ? 1 : 0;
        kinds_.push_back(Kind::new_context);
      } else if (word && series) {
        kinds_.push_back(Kind::before_training);
      } else {
        kinds_.push_back(word ? Kind::unseen_dyad : Kind::unseen_word);
      }
    }
    training.corpus.reduce(seen);
    for (std::size_t i = 0; i < seen.size(); ++i) {
      if (seen[i] > 0) kinds_[i] = Kind::seen_context;
    }
    for (auto& entries : by_series_)
      sort_by(entries, [](const Entry& entry) { return entry.step; });
  }

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (!progress.is_draw) return;
    const auto draw = [&](Index series, std::span<const Index> steps, Visit visit) {
      Rng rng(model.observer_key(purpose::new_events).child(series));
      draw_series(model, series, steps, rng, visit);
    };
    const auto weights = [&](WordId word, std::span<float> out) {
      word_weights(model.words(), word, std::nullopt, out);
    };
    add_draw(model.corpus(), model.threads(), draw, weights);
  }

  /// Adds the draws that a chain has kept, with phi at its `posterior` mean.
  void add(const EventDraws& kept, const Posterior& posterior, StreamKey key, Index threads) {
    const auto weights = [&](WordId word, std::span<float> out) {
      as_array(out) = posterior.phi().row(word);
    };
    for (Index d = 0; d < kept.draws(); ++d) {
      const auto draw = [&](Index series, std::span<const Index> steps, Visit visit) {
        Rng rng(key.child(d).child(series));
        kept.draw_series(d, series, steps, rng, visit);
      };
      add_draw(posterior.corpus(), threads, draw, weights);
    }
  }

  /// Adds another chain's draws for the same events.
  void merge(const NewEvents& other) {
    require_size("the events of a chain to merge", other.sums_.size(), sums_.size());
    sums_ += other.sums_;
    draws_ += other.draws_;
  }

  /// In the log's order.
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  /// In the log's order; NaN for an event without a probability.
  [[nodiscard]] Eigen::ArrayXd log_probabilities() const {
    return (sums_ > 0).select((sums_ / static_cast<double>(draws_)).log(),
                              std::numeric_limits<double>::quiet_NaN());
  }

  /// Of the events of one kind. The paper's protocol takes `seen_context`.
  [[nodiscard]] HeldOutScore score(Kind kind = Kind::seen_context) const {
    HeldOutScore score;
    const Eigen::ArrayXd logs = log_probabilities();
    for (Index i = 0; i < logs.size(); ++i) {
      if (kinds_[i] == kind && sums_[i] > 0) {
        score.log_likelihood += logs[i];
        ++score.tokens;
      } else if (kinds_[i] == Kind::unseen_word) {
        ++score.unseen_words;
      } else if (kinds_[i] != Kind::seen_context && kinds_[i] != kind) {
        ++score.unseen_contexts;
      }
    }
    return score;
  }

  void state(State& state) {
    state("sums", sums_);
    state("draws", draws_);
  }

 private:
  struct Entry {
    Index step;
    WordId word;
    Index place;
  };

  using Visit = FunctionRef<void(Index, const StepShares&)>;

  [[gnu::noinline]] void add_draw(
      const Corpus& corpus, Index threads,
      FunctionRef<void(Index, std::span<const Index>, Visit)> draw_shares,
      FunctionRef<void(WordId, std::span<float>)> weights) {
    ++draws_;
    Eigen::ArrayXf draw = Eigen::ArrayXf::Zero(sums_.size());
    parallel_for(corpus.series(), threads, [&](Index own) {
      const std::vector<Entry>& entries = by_series_[corpus.own_series().begin + own];
      if (entries.empty()) return;
      std::vector<Index> steps;
      for (const Entry& entry : entries) {
        if (steps.empty() || steps.back() != entry.step) steps.push_back(entry.step);
      }
      Eigen::ArrayXf likelihood;
      auto entry = entries.begin();
      draw_shares(corpus.own_series().begin + own, steps, [&](Index i, const StepShares& shares) {
        likelihood.resize(std::ssize(shares.actual));
        for (; entry != entries.end() && entry->step == steps[i]; ++entry) {
          weights(entry->word, as_span(likelihood));
          draw[entry->place] = (as_array(shares.actual) * likelihood).sum();
        }
      });
    });
    corpus.reduce(draw);
    sums_ += draw.cast<double>();
  }

  std::vector<std::vector<Entry>> by_series_;
  std::vector<Kind> kinds_;
  Eigen::ArrayXd sums_;
  Index draws_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
