#include "support/check.hpp"

#include <bayestext/events/event_filter.hpp>

namespace bayestext::test {

TEST_CASE("each dropped event is counted once, under its reason") {
  EventLog log;
  const auto add = [&](unsigned day, const char* source, const char* target, const char* word) {
    log.add(make_date(2021, 1, day), source, target, word);
  };
  add(1, "A", "B", "x");
  add(2, "A", "B", "x");
  add(2, "A_GOV", "B", "x");
  add(3, "A", "A_GOV", "x");
  add(4, "UN", "B", "x");
  add(5, "B", "A", "x");
  add(6, "C", "A", "x");
  add(7, "C", "A", "rare");
  add(9, "A", "B", "x");
  add(10, "A", "B", "x");
  CHECK(filter_events(log, {}).events == log.events);

  const EventLog kept = filter_events(log, {.actors = {{"A_GOV", "A"}, {"UN", ""}},
                                            .since = make_date(2021, 1, 2),
                                            .until = make_date(2021, 1, 9),
                                            .drop_self_dyads = true,
                                            .drop_duplicates = true,
                                            .min_dyad_events = 2,
                                            .min_word_count = 2});
  CHECK(kept.events.size() == 2);
  CHECK(kept.dropped == DroppedRows{{"actor mapped to nothing", 1},
                                    {"before the first date", 1},
                                    {"after the last date", 1},
                                    {"self-dyad", 1},
                                    {"duplicate", 1},
                                    {"rare dyad", 2},
                                    {"rare word", 1}});
  CHECK(hold_out_tenth(log).second.events == std::vector{log.events.back()});
  check_refused(
      [&] { filter_events(log, {.since = make_date(2021, 1, 2), .until = make_date(2021, 1, 1)}); },
      {"ends on 2021-01-01"});
}

}  // namespace bayestext::test
