#pragma once

#include <bayestext/bayestext.hpp>

#include <vector>

namespace bayestext::test {

/// Two series on seven steps, with a late start, gaps, a shared step and a context without tokens.
inline Corpus gappy_panel() {
  return Corpus({.vocabulary = Vocabulary::numbered(4),
                 .words = {0, 1, 2, 3, 0, 0, 1, 2, 3, 3, 1, 0, 2},
                 .starts = {0, 3, 4, 8, 10, 10, 13},
                 .panel = Panel({0, 3, 6}, {0, 1, 5, 2, 4, 4}, 7)});
}

inline Corpus simulated_documents(Index documents, Index length, Index words, Index topics) {
  auto model = make_lda(blank_documents(documents, length, words), {topics, 0.2, 0.05});
  Rng rng(7);
  model.simulate(rng);
  return model.corpus();
}

inline EventCorpus simulated_events(const BlankEventOptions& shape,
                                    const PlantedEventOptions& planted) {
  Rng rng(7);
  EventCorpus events = blank_events(shape, rng);
  auto model = plant_smoothed_events(events.corpus, planted);
  model.simulate(rng);
  events.corpus = model.corpus();
  return events;
}

}  // namespace bayestext::test
