#include "support/program.hpp"

#include <bayestext/events/calendar.hpp>

namespace bayestext::test {
namespace {

/// A and C talk, and E fights, six times a week. From the week `turn` on, A fights too.
std::string weekly_events(Index from, Index to, Index turn = 1000) {
  std::string rows = "date,source,target,word\n";
  for (Index week = from; week < to; ++week) {
    const std::string date = to_string(make_date(2021, 1, 4) + std::chrono::weeks(week));
    for (Index i = 0; i < 6; ++i) {
      const char* talk = std::array{"031", "032", "081"}.at((week + i) % 3);
      const char* fight = i % 2 == 0 ? "223" : "212";
      rows += concat(date, ",A,B,", week < turn ? talk : fight, '\n', date, ",C,D,", talk, '\n',
                     date, ",E,F,", fight, '\n');
    }
  }
  return rows;
}

void fit_weekly_events(const Program& program, const std::string& options = "") {
  program.write("old.csv", weekly_events(0, 20));
  program.write("scale.csv",
                "word,score,label\n031,1,\n032,2,\n081,6,handshake\n212,-4,\n223,-10,\n221,-8,\n");
  program.succeeds(
      "events old.csv --frames 2 --chains 2 --sweeps 120 --scale scale.csv --out fit " + options);
}

/// For each component, its likeliest word.
Row first_words(const Program& program, const std::string& folder) {
  Row words;
  for (const Row& row : program.rows(folder + "/components.tsv")) {
    if (row[0] == std::to_string(words.size())) words.push_back(row[2]);
  }
  return words;
}

}  // namespace

TEST_CASE("any dyad's curves come later, just as the fit would have written them") {
  const Program program;
  fit_weekly_events(program, "--curve-rows 0 --dyad E:F --forecast 2");
  check_mentions(program.read("stdout"),
                 {"Of the 3 dyads", "bayestext curves", "WEIS", "military clash", "handshake"});
  std::filesystem::remove(program / "old.csv");
  program.succeeds("curves fit --dyad E:F --threads 1 --out same");
  CHECK((program.read("same/curves.tsv") == program.read("fit/curves.tsv")));
  std::map<std::string, double> means;
  for (const Row& row : program.rows("same/curves.tsv")) {
    if (row[2] == "2021-03-01") means[row[4]] = std::stod(row[5]);
  }
  CHECK_THAT(means.at("rate"), WithinAbs(6, 1.5));
  CHECK_THAT(means.at("conflict_intensity"), WithinAbs(42, 12));
  CHECK(means.at("cooperation_intensity") < 2);

  program.succeeds("curves fit --dyad A:B --forecast 0 --out other");
  CHECK(program.rows("other/curves.tsv").size() == 1 + (20 * 10));
  program.refuses("curves fit --dyad A:Z --out bad", 1, {"A:Z has no events"});
  program.refuses("curves fit --dyad A:B --overwrite --out fit", 1, {"holds a fit"});
  program.refuses("curves other --dyad A:B --out bad", 1, {"other: has no checkpoint.bin"});
}

TEST_CASE("an update scores new events first, and then takes them in under the same frames") {
  const Program program;
  const bool smoothed = GENERATE(true, false);
  fit_weekly_events(program, smoothed ? "" : "--model vanilla");
  program.write("new.csv", weekly_events(20, 23, 20) + "2021-06-07,G,H,221\n2021-06-07,c,d,031\n");
  program.succeeds("infer fit new.csv --out scored");
  CHECK(program.rows("scored/events.tsv").size() == 1 + 56);
  program.succeeds("update fit new.csv --out newer");
  // The vanilla model expects the same mix of every dyad.
  check_mentions(program.read("stdout"),
                 {"New events: 56", smoothed ? "  A:B: an unusual mix" : ""});
  const auto surprises = program.rows("newer/surprises.tsv");
  CHECK(surprises == program.rows("scored/surprises.tsv"));
  CHECK(surprises.size() == 5);
  if (smoothed) CHECK(surprises[1][0] == "A");
  const auto summary = program.json("newer/summary.json");
  CHECK((summary["dyads"] == 4 && summary["steps"] == 23 && summary["vocabulary"] == 6 &&
         summary["tokens"] == 416));
  CHECK(summary["score"]["unscored_share"] == 0);
  CHECK((first_words(program, "fit")[0] < "1") == (first_words(program, "newer")[0] < "1"));

  program.succeeds("resume newer --sweeps 50");
  CHECK(program.rows("newer/surprises.tsv") == surprises);
  program.refuses("update newer new.csv --out again", 1,
                  {"no new events", "56 dropped: already in the fit"});
}

TEST_CASE("an update takes what is new from a file that has all, and zeros may be lost") {
  const Program program;
  fit_weekly_events(program, "--until 2021-04-30");
  program.succeeds("update fit old.csv --overwrite --out fit");
  CHECK(program.json("fit/summary.json")["tokens"] == 360);
  program.write("new.csv", "date;source;target;word\n24.5.2021;A;B;31\n");
  program.succeeds("update fit new.csv --out newer");
  CHECK(program.json("newer/summary.json")["vocabulary"] == 5);
}

TEST_CASE("a day's events are judged as a day's, and a late report does not hide repeats") {
  const Program program;
  const auto daily = [](Index from, Index to) {
    std::string rows = "date,source,target,word\n";
    for (Index i = 5 * from; i < 5 * to; ++i)
      rows += concat(to_string(make_date(2021, 1, 4) + std::chrono::days(i / 5)), ",A,B,w", i % 2,
                     '\n');
    return rows;
  };
  program.write("old.csv", daily(0, 70));
  program.write("new.csv", daily(66, 71) + "2021-01-05,A,B,late\n");
  program.succeeds("events old.csv --frames 1 --chains 1 --sweeps 10 --heldout new.csv --out fit");
  program.succeeds("update fit new.csv --out newer");
  const auto summary = program.json("newer/summary.json");
  CHECK((summary["tokens"] == 356 && !summary.contains("heldout")));
  const Row surprise = program.rows("newer/surprises.tsv")[1];
  CHECK(surprise[2] == "5");
  CHECK_THAT(std::stod(surprise[3]), WithinAbs(5, 1));
}

TEST_CASE("KEDS and ICEWS files label their own codes") {
  const Program program;
  const auto [format, rows] =
      GENERATE(std::pair("keds", "790415\tISR\tLEB\t223\t(OWN WORDS)\ttext\n"),
               std::pair("icews",
                         "Event Date\tSource Country\tTarget Country\tEvent Text\tCAMEO "
                         "Code\n2018-06-01\tA\tB\town words\t040\n"));
  program.write("in.tsv", rows);
  program.succeeds(concat("events in.tsv --frames 1 --sweeps 4 --out fit --format ", format));
  CHECK(program.rows("fit/components.tsv")[1].back() == "own words");
}

TEST_CASE("an update adds documents and their words to each kind of topic model") {
  const Program program;
  const auto posts = [](Index count, const char* more) {
    std::string rows = "side,year,text\n";
    for (Index i = 0; i < count; ++i)
      rows += concat(i % 2 == 0 ? "x," : "y,", 2000 + (i % 3),
                     i % 2 == 0 ? ",agree wine wine cheese " : ",wrong tax tax law ", more, '\n');
    return rows;
  };
  program.write("old.csv", posts(40, ""));
  program.write("new.csv", posts(4, "novel"));
  const std::string fit =
      GENERATE("lda --topics 2 --group-column side", "lda --topics auto --max-topics 4",
               "jti --topics 2 --intentions 2 --seeds english",
               "stm --topics 2 --covariates side --date-column year");
  program.succeeds(fit + " old.csv --phrase-words 1 --beta 0.01 --sweeps 100 --chains 2 --out fit");
  program.succeeds("update fit new.csv --out newer");
  const auto rows = program.rows("newer/documents.tsv");
  CHECK((rows.size() == 45 && rows.back()[0] == "44" &&
         rows[0] == program.rows("fit/documents.tsv")[0]));
  CHECK(program.json("newer/summary.json")["vocabulary"] == 7);
  if (fit.contains("group")) CHECK(first_words(program, "newer") == first_words(program, "fit"));
  program.succeeds("resume newer --sweeps 50");
  program.refuses("update fit old.csv --out again", 1, {"old.csv: has no new documents"});
  program.refuses("update newer new.csv --out again", 1, {"new.csv: has no new documents"});
  program.refuses("curves fit --dyad A:B --out bad", 1, {"expected one of events"});
}

TEST_CASE("an update adds ready-made terms") {
  const Program program;
  program.write("old.txt", "a b\nb c\n");
  program.write("new.txt", "c d\n");
  program.succeeds("lda old.txt --format tokens --topics 2 --sweeps 10 --out fit");
  program.succeeds("update fit new.txt --out newer");
  CHECK(program.rows("newer/documents.tsv")[3][0] == "3");
  CHECK(program.json("newer/summary.json")["vocabulary"] == 4);
}

}  // namespace bayestext::test
