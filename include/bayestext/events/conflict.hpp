#pragma once

// Conflict detection (O'Connor, Stewart and Smith 2013): how well a dyad's frame shares tell the
// steps in which it is in a serious dispute. The shares have seen the whole period's events, so
// this is no forecast.

#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/series_draw.hpp>
#include <bayestext/math/logistic_regression.hpp>
#include <bayestext/run/kept_draws.hpp>
#include <bayestext/run/run.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// One side's part in a militarised dispute. Hostility runs from 1 to 5; 4 is the use of force.
struct Dispute {
  Dyad dyad;
  Date start;
  Date end;
  int hostility = 0;

  void state(State& state) {
    state("source", dyad.source);
    state("target", dyad.target);
    date_state(state, "start", start);
    date_state(state, "end", end);
    state("hostility", hostility);
  }
};

/// A case for each step of a period and each dyad whose two actors occur in the disputes, ordered
/// by step. Its label is 1 if the source reached hostility 4 or 5 in a dispute that overlaps the
/// step.
class ConflictCases {
 public:
  ConflictCases(const EventCorpus& events, std::span<const Dispute> disputes, Date since,
                Date until)
      : steps_{std::max<Index>(events.calendar.step_of(since), 0),
               std::min(events.calendar.step_of(until) + 1, events.panel().steps())} {
    const std::string period =
        concat("the disputes' period, ", to_string(since), " to ", to_string(until));
    if (steps_.size() < 4) {
      fail(period, ", covers ", std::max<Index>(steps_.size(), 0),
           " of the events' steps; expected 4 or more");
    }
    std::set<std::string> actors;
    for (const Dispute& dispute : disputes) {
      actors.insert({dispute.dyad.source, dispute.dyad.target});
    }
    for (Index s = 0; s < std::ssize(events.dyads); ++s) {
      if (actors.contains(events.dyads[s].source) && actors.contains(events.dyads[s].target)) {
        series_.push_back(s);
      }
    }
    if (series_.empty()) {
      fail("no dyad has both actors in the disputes; expected names such as \"",
           events.dyads[0].source, "\", or an --actor-map from country numbers to them");
    }
    labels_.setZero(steps_.size() * std::ssize(series_));
    for (const auto& [dyad, start, end, hostility] : disputes) {
      const auto series = events.find(dyad);
      if (!series || hostility < 4) continue;
      const Index place = std::ranges::lower_bound(series_, *series) - series_.begin();
      const Index last = std::min(events.calendar.step_of(end), steps_.end - 1);
      for (Index t = std::max(events.calendar.step_of(start), steps_.begin); t <= last; ++t) {
        labels_[index(t, place)] = 1;
      }
    }
    for (const Range half : {quarters(0, 2), quarters(2, 4)}) {
      if (!has_both_labels(half)) {
        fail("a half of ", period, ", is all conflict or all peace; expected both in each");
      }
    }
  }

  [[nodiscard]] Range steps() const { return steps_; }
  [[nodiscard]] const std::vector<Index>& series() const { return series_; }
  [[nodiscard]] const Eigen::ArrayXd& labels() const { return labels_; }
  [[nodiscard]] Eigen::ArrayXd labels(Range cases) const {
    return labels_.segment(cases.begin, cases.size());
  }
  [[nodiscard]] Index index(Index step, Index place) const {
    return ((step - steps_.begin) * std::ssize(series_)) + place;
  }

  /// The cases from one quarter of the period up to another.
  [[nodiscard]] Range quarters(Index from, Index to) const {
    return {steps_.size() * from / 4 * std::ssize(series_),
            steps_.size() * to / 4 * std::ssize(series_)};
  }
  [[nodiscard]] bool has_both_labels(Range cases) const {
    return labels(cases).minCoeff() < labels(cases).maxCoeff();
  }

 private:
  Range steps_;
  std::vector<Index> series_;
  Eigen::ArrayXd labels_;
};

namespace detail {

/// Trains on the period's first half and gives probabilities for the second. The penalty is the
/// best for the second quarter when trained on the first. `features(cases)` stacks `draws` copies
/// of them.
template <class MakeFeatures>
Eigen::ArrayXd detect_conflict(const ConflictCases& cases, Index draws,
                               const MakeFeatures& features) {
  using Features = decltype(features(Range()));
  using Regression = L1LogisticRegression<Features>;
  const auto along_penalties = [&](Range train, Range test, Index count, const auto& visit) {
    const Features train_features = features(train);
    const Features test_features = features(test);
    const Eigen::ArrayXd labels = cases.labels(train).replicate(draws, 1);
    Regression regression(train_features, labels);
    for (Index i = 1; i <= count; ++i) {
      const Eigen::VectorXd& coefficients =
          regression.fit(0.01 * std::pow(10, -0.5 * static_cast<double>(i)));
      const Eigen::ArrayXd stacked = Regression::probabilities(test_features, coefficients);
      visit(i, stacked.reshaped(test.size(), draws).rowwise().mean().eval());
    }
  };
  // Stronger ones leave a feature or two, which a quarter with few disputes may favour by chance.
  constexpr Index penalties = 5;
  Index best = (penalties + 1) / 2;
  if (cases.has_both_labels(cases.quarters(0, 1)) && cases.has_both_labels(cases.quarters(1, 2))) {
    double best_area = 0;
    along_penalties(cases.quarters(0, 1), cases.quarters(1, 2), penalties,
                    [&](Index i, const Eigen::ArrayXd& p) {
                      if (const double area = area_under_roc(p, cases.labels(cases.quarters(1, 2)));
                          area > best_area) {
                        best_area = area;
                        best = i;
                      }
                    });
  }
  Eigen::ArrayXd result;
  along_penalties(cases.quarters(0, 2), cases.quarters(2, 4), best,
                  [&](Index, const Eigen::ArrayXd& p) { result = p; });
  return result;
}

}  // namespace detail

/// An observer that keeps some of one chain's draws of each case's shares: up to 64, or as many as
/// fit in `megabytes`. With `fill_gaps` a step without events gets a draw, and otherwise zeros.
class ConflictDraws {
 public:
  ConflictDraws(ConflictCases cases, bool fill_gaps, double megabytes = 128)
      : cases_(std::move(cases)),
        fill_gaps_(fill_gaps),
        megabytes_(require_positive("the memory for draws", megabytes)) {}

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    const auto bytes =
        static_cast<double>(Index{sizeof(float)} * cases_.labels().size() * model.components());
    const std::span<float> draw =
        draws_.next(progress, static_cast<Index>(std::clamp(megabytes_ * 1e6 / bytes, 1.0, 64.0)),
                    model.components() * cases_.labels().size());
    if (draw.empty()) return;
    frames_ = model.components();
    const std::vector<Index> steps = indices_in(cases_.steps());
    parallel_for(std::ssize(cases_.series()), model.threads(), [&](Index place) {
      if (!model.corpus().own_series().contains(cases_.series()[place])) return;
      Rng rng(model.observer_key(purpose::conflict).child(place));
      draw_series(
          model, cases_.series()[place], steps, rng, [&](Index i, const StepShares& shares) {
            if (fill_gaps_ || shares.observed) {
              std::ranges::copy(shares.actual, &draw[frames_ * cases_.index(steps[i], place)]);
            }
          });
    });
    model.corpus().reduce(draw);
  }

  [[nodiscard]] const ConflictCases& cases() const { return cases_; }
  [[nodiscard]] Index draws() const { return draws_.size(); }

  /// For the cases of the second half: one classifier is trained on all draws, and averaged over
  /// them.
  [[nodiscard]] Eigen::ArrayXd probabilities() const {
    require_at_least("the number of draws for conflict detection", draws(), 1);
    return detail::detect_conflict(cases_, draws(), [&](Range part) {
      Eigen::MatrixXd features = Eigen::MatrixXd::Ones(draws() * part.size(), 1 + frames_);
      for (Index d = 0; d < draws(); ++d) {
        features.block(d * part.size(), 1, part.size(), frames_) =
            Eigen::Map<const Eigen::MatrixXf>(&draws_[d][frames_ * part.begin], frames_,
                                              part.size())
                .transpose()
                .cast<double>();
      }
      return features;
    });
  }

  void state(State& state) {
    state("frames", frames_);
    draws_.state(state,
                 require_between("the number of frames", frames_, 0, limits::components) *
                     cases_.labels().size(),
                 std::ref(state));
  }

 private:
  ConflictCases cases_;
  bool fill_gaps_;
  double megabytes_;
  Index frames_ = 0;
  KeptDraws draws_;
};

/// The AUC on the period's second half. Each chain has its own classifier, so labels do not matter.
BAYESTEXT_BULK double conflict_auc(std::span<const ConflictDraws> chains,
                                   Index threads = available_threads()) {
  require_at_least("the number of chains", std::ssize(chains), 1);
  const ConflictCases& cases = chains.front().cases();
  const Eigen::ArrayXd labels = cases.labels(cases.quarters(2, 4));
  const auto of_chain = [&](Index i) { return chains[i].probabilities(); };
  return area_under_roc(parallel_sum(std::ssize(chains), threads, (0 * labels).eval(), of_chain),
                        labels);
}

/// The same classifier on each context's word frequencies.
BAYESTEXT_BULK double word_baseline_auc(const EventCorpus& events, const ConflictCases& cases) {
  std::vector<Eigen::Triplet<double, Index>> entries;
  for (Index step = cases.steps().begin; step < cases.steps().end; ++step) {
    for (Index place = 0; place < std::ssize(cases.series()); ++place) {
      if (!events.corpus.own_series().contains(cases.series()[place])) continue;
      entries.emplace_back(cases.index(step, place), 0, 1);
      const auto context = events.context(cases.series()[place], step);
      if (!context) continue;
      const std::span<const WordId> words = events.corpus.words(*context);
      for (const WordId word : words) {
        entries.emplace_back(cases.index(step, place), 1 + word,
                             1 / static_cast<double>(words.size()));
      }
    }
  }
  events.corpus.reduce([&, own = std::exchange(entries, {})] { entries.append_range(own); },
                       entries);
  using Sparse = Eigen::SparseMatrix<double, Eigen::ColMajor, Index>;
  Sparse all(cases.labels().size(), 1 + events.corpus.vocabulary().size());
  all.setFromTriplets(entries.begin(), entries.end());
  const auto features = [&](Range part) -> Sparse {
    return all.middleRows(part.begin, part.size());
  };
  return area_under_roc(detail::detect_conflict(cases, 1, features),
                        cases.labels(cases.quarters(2, 4)));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
