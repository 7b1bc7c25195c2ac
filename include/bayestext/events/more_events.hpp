#pragma once

#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/event_filter.hpp>
#include <bayestext/events/scale_matching.hpp>
#include <bayestext/run/run.hpp>
#include <bayestext/search/carried_assignments.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Gives the codes of `news` the leading zeros that they have in `earlier`.
inline void match_codes(EventLog& news, const EventLog& earlier) {
  WordLabels spellings;
  for (Index w = 0; w < earlier.words.size(); ++w) spellings[earlier.words[w]] = earlier.words[w];
  const WordLabels matched = match_scale(spellings, news.words);
  const Vocabulary typed = std::exchange(news.words, {});
  for (Event& event : news.events) {
    const auto known =
        earlier.words.find(typed[event.word]) ? matched.end() : matched.find(typed[event.word]);
    event.word = news.words.add(known == matched.end() ? typed[event.word] : known->second);
  }
}

/// Adds the events of `news` to `log`.
inline void append_events(EventLog& log, const EventLog& news) {
  const std::vector<WordId> actors = log.actors.add_all(news.actors);
  const std::vector<WordId> words = log.words.add_all(news.words);
  for (const auto& [date, source, target, word] : news.events)
    log.events.push_back({date, actors[source], actors[target], words[word]});
  for (const auto& [reason, rows] : news.dropped) log.dropped[reason] += rows;
  log.first_rows.insert(news.first_rows.begin(), news.first_rows.end());
  log.labels.insert(news.labels.begin(), news.labels.end());
}

/// Drops the events of `news` that `earlier` has already. Events can be alike by chance, so the
/// repeats must be nine tenths of either side's events in the days that both cover. Otherwise they
/// stay, and this returns their number.
inline Index drop_repeats(EventLog& news, const EventLog& earlier) {
  if (news.events.empty()) return 0;
  const auto within = [](const EventLog& log) {
    return [days = period(log)](const Event& event) {
      return event.date >= days.first && event.date <= days.second;
    };
  };
  using Key = std::tuple<Date, std::string_view, std::string_view, std::string_view>;
  const auto key = [](const EventLog& log, const Event& e) {
    return Key(e.date, log.actors[e.source], log.actors[e.target], log.words[e.word]);
  };
  std::map<Key, Index> known;
  Index shared = 0;
  for (const Event& event : earlier.events | std::views::filter(within(news))) {
    ++known[key(earlier, event)];
    ++shared;
  }
  EventLog rest = news;
  const Index repeats = detail::drop_events(rest, "already in the fit", [&](const Event& event) {
    return known[key(news, event)]-- > 0;
  });
  if (10 * repeats < 9 * std::min(shared, std::ranges::count_if(news.events, within(earlier))))
    return repeats;
  news = std::move(rest);
  return 0;
}

/// Starts `model`, which is of `events`, where a chain of the `earlier_events` stands. Frames keep
/// their numbers.
template <class Model>
void continue_events(Model& model, const EventCorpus& events, const Model& earlier,
                     const EventCorpus& earlier_events) {
  std::vector<std::optional<Index>> same(events.corpus.contexts());
  std::vector<std::optional<Index>> nearest = same;
  for (Index s = 0; s < std::ssize(events.dyads); ++s) {
    const auto series = earlier_events.find(events.dyads[s]);
    for (Index c = events.contexts(s).begin; series && c < events.contexts(s).end; ++c) {
      const Index step =
          earlier_events.calendar.step_of(events.calendar.first_day(events.panel().step(c)));
      same[c] = earlier_events.context(*series, step);
      nearest[c] = std::min(earlier_events.panel().context_from(*series, step),
                            earlier_events.contexts(*series).end - 1);
    }
  }
  Rng rng(earlier.observer_key(purpose::more_data));
  model.continue_from(carried_assignments(events.corpus, same, earlier_events.corpus,
                                          earlier.assignments(), model.components(), rng),
                      earlier, nearest);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
