#include "support/program.hpp"

namespace bayestext::test {

TEST_CASE("the program writes curves, forecasts and evaluations, the same on any threads") {
  const Program program;
  program.succeeds("simulate events --dyads 3 --weeks 30 --frames 2 --words 9 --beta 1 --out data");
  program.write("scale.csv", "word,score\nw0,-5\nw1,-1\nw2,2\nw3,8\n");
  program.write("disputes.csv",
                "source,target,start,end,hostility\nA0,B0,2000-01-10,2000-06-01,4\nA1,B1,2000-01-"
                "01,2000-12-31,2\n");
  const std::string command =
      "events data/events.tsv --frames 2 --sweeps 40 --chains 2 --scale scale.csv --forecast 3 "
      "--dyad A2:B2 --disputes disputes.csv --backtest 4 --heldout data/events.tsv ";
  program.succeeds(command + "--threads 5 --out many");
  program.succeeds(command + "--threads 1 --out one");
  CHECK(program.read("one/curves.tsv") == program.read("many/curves.tsv"));
  const auto summary = program.json("one/summary.json");
  for (const char* part : {"impurity", "conflict", "backtest", "heldout", "convergence"}) {
    CHECK(summary.at(part) == program.json("many/summary.json").at(part));
  }
  CHECK(summary["conflict"]["dyads"] == 2);
  CHECK(summary["options"]["forecast"] == 3);
  CHECK(summary["score"]["unscored_share"] > 0);
  check_mentions(program.read("stdout"),
                 {"Scale impurity", "AUC", "One-step", "the score's curves"});

  const auto curves = program.rows("one/curves.tsv");
  CHECK(curves[0] == Row{"source", "target", "date", "events", "quantity", "mean", "lower", "upper",
                         "rhat", "ess", "forecast"});
  CHECK(curves.size() == 1 + (33 * ((3 * 6) + 4)));
  CHECK((curves[30][10] == "0" && curves[31][10] == "1" && curves[31][2] == "2000-07-31"));
  CHECK(program.rows("one/trace.csv", ',').size() == 81);
  CHECK(program.rows("one/heldout.tsv").size() == program.rows("data/events.tsv").size());
  program.refuses("events data/events.tsv --frames 2 --dyad A0:B9 --out bad", 1,
                  {"A0:B9 has no events"});
  program.refuses("events data/events.tsv --frames 2 --since 03/04/2000 --out bad", 1,
                  {"--since", "2021-01-04"});
}

TEST_CASE("the program compares numbers of frames, and fits the best") {
  const Program program;
  program.succeeds("simulate events --dyads 4 --weeks 40 --frames 3 --words 40 --out data");
  program.write("actors.csv", "from,to\nA3,\n");
  program.succeeds(
      "events --frames 1,3 data/events.tsv --sweeps 100 --actor-map actors.csv --out out");
  const auto rows = program.rows("out/frames.tsv");
  REQUIRE(rows.size() == 3);
  CHECK((rows[1][0] == "3" && std::stod(rows[2][2]) < -2 * std::stod(rows[2][3])));
  const auto summary = program.json("out/summary.json");
  CHECK(summary["components"] == 3);
  CHECK(summary["tokens"].get<Index>() +
            summary["dropped_rows"]["actor mapped to nothing"].get<Index>() ==
        std::ssize(program.rows("data/events.tsv")) - 1);
}

TEST_CASE("matched paths serve as a scale, and are shown in readable form") {
  const Program program;
  const auto event = [](const char* verb) {
    return concat("d\t0\t2001-01-01\tA\tB\t", R"([["A","semagent","->"],["W",")", verb,
                  R"(","verb"],["A","prep_with","<-"]])", '\n');
  };
  program.write("events.acl", event("meet") + event("clash") + event("dine") + event("meet"));
  program.write("verbs",
                "040\tmeet\tmeet with_\n190\tclash\tclash with_\n190\tclash\tclashed "
                "with_\n13\tclash\tclash with\n");
  program.write("cameo", "word\tscore\n04\t1\n190\t-10\n");
  program.succeeds("match events.acl --patterns verbs --scale cameo --out match");
  const auto matches = program.rows("match/matches.tsv");
  REQUIRE(matches.size() == 3);
  CHECK(Row(matches[2].begin() + 1, matches[2].end() - 1) == Row{"190", "-10", "clash with"});
  CHECK(program.rows("match/conflicts.tsv").size() == 3);
  program.succeeds(
      "events events.acl --format acl --frames 1 --sweeps 10 --scale match/matches.tsv --out fit");
  CHECK(program.json("fit/summary.json")["impurity"]["value"] == 11);
  CHECK(program.rows("fit/components.tsv")[1][4] == "meet with");
  check_mentions(program.read("stdout"),
                 {"meet with, clash with, dine with", "without a score: 25%"});
}

}  // namespace bayestext::test
