#pragma once

// Small runs that use every kind of saved state. tests/saved/ holds files made from them, so their
// data and options must stay as they are.

#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/bayestext.hpp>
#include <bayestext/events/curve_draws.hpp>
#include <bayestext/events/impurity.hpp>

namespace bayestext::test {

struct TinyEventRun {
  static EventLog make_log() {
    EventLog all;
    for (int i = 0; i < 14; ++i) {
      all.add(make_date(2021, 1, 4) + std::chrono::weeks(i * i % 5), i % 3 == 0 ? "A" : "B", "C",
              std::string(1, "xyz"[i % 4 % 3]));
    }
    return all;
  }

  EventLog log = make_log();
  EventCorpus events = make_event_corpus(log);
  WordScale scale{{{"x", -1}, {"y", 2}}, events.corpus.vocabulary()};
  SmoothedEvents model = make_smoothed_events(events.corpus, {.frames = 2}, {.threads = 1});
  Fit fit = start_fit(model, {.sweeps = 10, .warmup = 8});
  CurveDraws curves{CurvePlan(events, 2, 1, {.scale = scale, .dyads = {{"A", "C"}}})};
  NewEvents scores{events, log};
  Impurity impurity{scale};

  void advance(const RunExtent& extent) {
    continue_fit(model, fit, extent, curves, scores, impurity);
  }

  void state(State& state) {
    state("model", model);
    state("fit", fit);
    state("curves", curves);
    state("scores", scores);
    state("impurity", impurity);
    state("log", log);
  }
};

struct TinyPostRun {
  Corpus corpus =
      make_corpus({"yes a b a", "no c c b", "", "a yes"}).with_labels({"", "", "", "agree"});
  LogisticJti model = make_logistic_jti(corpus,
                                        {.topics = 2,
                                         .intentions = 2,
                                         .intention_guidance = {.seeds = {{"agree", "yes"}}},
                                         .relabel = {2}},
                                        {{position_feature()}}, {.threads = 1});
  Fit fit = start_fit(model, {.sweeps = 10, .warmup = 8});
  ShareIntervals intervals{corpus.contexts(), {2, 4}, 32};

  void advance(const RunExtent& extent) { continue_fit(model, fit, extent, intervals); }

  void state(State& state) {
    state("model", model);
    state("fit", fit);
    state("intervals", intervals);
    state("corpus", corpus);
  }
};

/// Its search takes the first 20 sweeps, of which 3 are the model's own.
struct TinySearchRun {
  Lda model = make_lda(make_corpus({"yes a b a", "no c c b", "", "a yes d e f g", "d c h i j"}),
                       {.topics = 4, .guidance = {.seeds = {{"agree", "yes"}}}}, {.threads = 1});
  Fit fit = start_fit(model, {.sweeps = 30, .warmup = 25});

  void state(State& state) {
    state("model", model);
    state("fit", fit);
  }
};

}  // namespace bayestext::test
