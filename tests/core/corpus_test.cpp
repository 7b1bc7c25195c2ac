#include "support/check.hpp"

#include <bayestext/events/event_corpus.hpp>

#include <algorithm>
#include <array>

namespace bayestext::test {

TEST_CASE("texts split at white space, and an empty one keeps its place") {
  const Corpus corpus = make_corpus({" a\tb\n", "", "c a"});
  CHECK(corpus.contexts() == 3);
  CHECK(corpus.words(1).empty());
  check_near(corpus.words(), {0, 1, 2, 0}, 0);
  CHECK(corpus.vocabulary()[2] == "c");
  CHECK(!corpus.vocabulary().find("d"));
}

TEST_CASE("an inconsistent corpus or panel is refused") {
  check_refused([] { Corpus({Vocabulary::numbered(2), {0, 2}, {0, 2}}); },
                {"word id is 2", "0 to 1"});
  check_refused([] { Corpus({Vocabulary::numbered(2), {0, 1}, {0, 1}}); }, {"starts", "0 to 2"});
  check_refused([] { Panel({0, 2}, {3, 1}, 5); }, {"context 1 is at step 1", "3 to 4"});
  check_refused([] { Panel({0, 0, 1}, {0}, 5); }, {"series starts"});
}

TEST_CASE("a date lies within its step, for every unit and on both sides of 1970") {
  using enum TimeStep;
  for (const TimeStep unit : {day, week, month, year}) {
    const Calendar calendar(unit, make_date(1969, 3, 15));
    for (Date date = make_date(1967, 12, 1); date < make_date(1973, 1, 9);
         date += std::chrono::days(5)) {
      const Index step = calendar.step_of(date);
      REQUIRE((calendar.first_day(step) <= date && date < calendar.first_day(step + 1)));
    }
  }
  CHECK(to_string(Calendar(week, make_date(2021, 1, 3)).first_day(0)) == "2020-12-28");
  CHECK(to_string(Calendar(month, make_date(2021, 11, 3)).first_day(3)) == "2022-02-01");
  check_refused([] { make_date(2021, 2, 29); }, {"day 29"});
}

TEST_CASE("events two weeks apart span three weeks") {
  EventLog log;
  log.add(make_date(2021, 1, 4), "A", "B", "x");
  log.add(make_date(2021, 1, 18), "A", "B", "y");
  const EventCorpus events = make_event_corpus(log);
  CHECK(events.panel().steps() == 3);
  CHECK(!events.context(0, 1));
  CHECK(events.context(0, 2) == 1);
  CHECK(!events.find({"B", "A"}));
}

TEST_CASE("weeks start on Monday, and the order of events does not matter") {
  const std::array dates{make_date(2021, 1, 4), make_date(2020, 12, 28), make_date(2021, 1, 3)};
  const std::array words{"c", "b", "a"};
  std::array order{0, 1, 2};
  for (bool more = true; more; more = std::ranges::next_permutation(order).found) {
    EventLog log;
    for (const int i : order) log.add(dates[i], "A", "B", words[i]);
    const EventCorpus events = make_event_corpus(log);
    CHECK(to_string(events.calendar.first_day(0)) == "2020-12-28");
    CHECK(events.corpus.vocabulary()[0] == "a");
    check_near(events.corpus.words(0), {0, 1}, 0);
    check_near(events.corpus.words(1), {2}, 0);
  }
}

TEST_CASE("no events, or too long a time grid, is refused") {
  EventLog log;
  check_refused([&] { make_event_corpus(log); }, {"no events"});
  log.add(make_date(201, 1, 4), "A", "B", "x");
  log.add(make_date(2021, 1, 4), "A", "B", "x");
  check_refused([&] { make_event_corpus(log, TimeStep::day); }, {"0201-01-04", "at most 200000"});
}

}  // namespace bayestext::test
