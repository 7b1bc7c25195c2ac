#include "support/program.hpp"

namespace bayestext::test {

TEST_CASE("a default fit stops once its verdict is good, and else at its cap") {
  const Program program;
  program.succeeds("simulate lda --topics 3 --documents 200 --length 40 --words 100 --out data");
  program.succeeds("lda data/texts.tsv --topics 3 --out easy");
  auto summary = program.json("easy/summary.json");
  CHECK((summary["chains"] == 4 && summary["search_sweeps"] == 288 && summary["sweeps"] == 540));
  CHECK(summary["convergence"]["converged"] == true);
  check_mentions(program.read("stdout"), {"stability 1.00", "Rely on all the topics"});
  CHECK(program.rows("easy/quality.tsv")[0].back() == "stability");
  const Row shares = program.rows("easy/shares.tsv")[1];
  CHECK(
      (std::stod(shares[3]) < std::stod(shares[2]) && std::stod(shares[2]) < std::stod(shares[4])));

  program.succeeds("resume easy");
  CHECK(program.json("easy/summary.json")["sweeps"] == 540);

  program.succeeds(
      "lda data/texts.tsv --topics 12 --alpha 1 --beta 0.01 --start random --out hard");
  summary = program.json("hard/summary.json");
  CHECK((summary["search_sweeps"] == 0 && summary["sweeps"] == 720));
  CHECK(summary["convergence"]["converged"] == false);

  program.succeeds("lda data/texts.tsv --topics 3 --chains 1 --sweeps 20 --out one");
  CHECK(program.rows("one/quality.tsv")[1].back().empty());
}

TEST_CASE("several numbers of topics are compared, and one is fitted") {
  const Program program;
  program.succeeds("simulate lda --topics 4 --documents 300 --length 60 --words 200 --out data");
  program.succeeds("lda data/texts.tsv --topics 8,2,4 --sweeps 200 --out fit");
  check_mentions(program.read("stdout"),
                 {"2 topics: held-out", "stability", "Fitted 4 topics: they"});
  const auto rows = program.rows("fit/topics.tsv");
  REQUIRE(rows.size() == 4);
  CHECK((rows[2].front() == "4" && rows[2].back() == "1"));
  const auto summary = program.json("fit/summary.json");
  CHECK((summary["components"] == 4 && summary["contexts"] == 300));

  program.succeeds("resume fit --sweeps 220");
  CHECK(program.rows("fit/topics.tsv") == rows);
  program.write("few.csv", "text\nred wine\nwhite wine\n");
  program.refuses("lda few.csv --topics 2,3 --out few", 1, {"0 documents to score", "--heldout"});
  program.refuses("lda few.csv --topics 2,0 --out few", 1, {"topics is 0"});
}

TEST_CASE("forecasts and steps without events do not count toward the verdict") {
  const Program program;
  program.succeeds("simulate events --dyads 3 --weeks 40 --frames 2 --words 20 --out data");
  program.write("scale.csv", "word,score\nw01,-3\nw02,1\nw07,2\nw11,5\n");
  const auto gap = [&](const std::string& forecast) {
    program.succeeds(
        "events data/events.tsv --frames 2 --scale scale.csv --sweeps 100 --overwrite --out fit "
        "--forecast " +
        forecast);
    return program.json("fit/summary.json")["convergence"]["seed_gaps"].at("the score's curves");
  };
  CHECK(gap("0") == gap("200"));
}

}  // namespace bayestext::test
