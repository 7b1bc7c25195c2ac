#include "support/program.hpp"

namespace bayestext::test {
namespace {

/// Posts that open with "amen" or "rubbish", which only labels or seeds tie to an intention.
std::string debate_table() {
  std::string table = "id,thread,stance,text\n";
  for (int i = 0; i < 120; ++i) {
    const bool agrees = i % 2 == 0;
    const bool guided = i % 4 < 2;
    const char* seed = agrees ? "I agree, " : "Wrong, ";
    const char* label = agrees ? "AGREE" : "disagree";
    table += concat(i, ',', agrees ? "calm," : "hot,", guided ? label : "unsure", ",\"",
                    agrees ? "Amen. " : "Rubbish. ", guided ? seed : "",
                    i % 3 == 0 ? "guns; rifles; ammo" : "cells; genes; café", "\"\n");
  }
  return table;
}

void check_stances_found(const Program& program, const std::string& folder) {
  const auto documents = program.rows(folder + "/documents.tsv");
  REQUIRE(Row(documents[0].begin() + 4, documents[0].end()) == Row{"agree", "disagree"});
  for (int i = 0; i < 120; ++i) {
    CHECK((std::stod(documents[i + 1][4]) > std::stod(documents[i + 1][5])) == (i % 2 == 0));
  }
}

}  // namespace

TEST_CASE("seeds name the intentions and spread to posts without them") {
  const Program program;
  program.write("posts.csv", debate_table());
  program.write(
      "seeds.csv",
      "Intention;Topic;Phrase\nagree;;I AGREE\ndisagree;;wrong\nAgree;;hear hear\n;arms;guns\n");
  const std::string command =
      "jti posts.csv --topics 2 --intentions 2 --sweeps 200 --group-column thread ";
  program.succeeds(command + "--seeds seeds.csv --heldout posts.csv --chains 2 --out out");
  check_mentions(program.read("stdout"),
                 {"never occur: \"hear hear\"", "by document completion", "left-to-right"});
  check_stances_found(program, "out");
  CHECK(program.rows("out/documents.tsv")[0][2] == "arms");
  CHECK(program.json("out/summary.json")["switch"] == "logistic");
  CHECK(program.json("out/summary.json")["heldout"]["left_to_right"]["perplexity"] < 12);
  check_mentions(program.read("out/phrases.tsv"),
                 {"2\tagree\t1\tamen\t", "3\tdisagree\t1\trubbish\t"});
  check_mentions(program.read("out/tokens.tsv"),
                 {"\n0\t6\t13\ti agree\t2\t", "\n2\t20\t24\tcafé\t1\t"});
  check_mentions(program.read("out/groups.tsv"), {"\nhot\t60\t"});
  check_mentions(program.read("out/examples.tsv"), {"Rubbish. Wrong, "});
  const Row interval = program.rows("out/intervals.tsv")[1];
  CHECK((std::stod(interval[4]) < std::stod(interval[3]) &&
         std::stod(interval[3]) < std::stod(interval[5])));

  program.succeeds(command + "--seeds out/seeds.tsv --chains 2 --threads 1 --out again");
  CHECK(program.read("again/documents.tsv") == program.read("out/documents.tsv"));
  program.refuses(command + "--seeds out/seeds.tsv --overwrite --out out", 1, {"is an input"});
  program.succeeds(command + "--seeds english --out english");
  check_stances_found(program, "english");
}

TEST_CASE("labels guide the posts that have them, and other values are counted") {
  const Program program;
  program.write("posts.csv", debate_table());
  const std::string command =
      "jti posts.csv --topics 2 --intentions 2 --sweeps 200 --label-column stance --out out ";
  program.refuses(command, 1, {"3 labels", "\"unsure\"", "--intention-names"});
  program.succeeds(command + "--intention-names agree,disagree");
  check_stances_found(program, "out");
  const auto labels = program.json("out/summary.json")["labels"];
  CHECK((labels["used"]["agree"] == 30 && labels["other"]["unsure"] == 60));
}

TEST_CASE("the switch takes built-in features and the user's own, fixed or learned") {
  const Program program;
  program.write("posts.csv", debate_table());
  program.write("mine.tsv", "phrase\tRude\nRubbish\t1\n");
  const std::string command =
      "jti posts.csv --topics 2 --intentions 2 --sweeps 20 --overwrite --out out ";
  program.succeeds(
      command + "--term-features mine.tsv --switch-feature position=-1,previous_rude,phrase=0.5");
  const auto trace = program.rows("out/trace.csv", ',');
  CHECK(Row(trace[0].begin() + 6, trace[0].begin() + 10) ==
        Row{"switch_intercept", "switch_position", "switch_previous_rude", "switch_phrase"});
  CHECK((trace[20][7] == "-1" && trace[20][8] != trace[19][8]));
  program.refuses(command + "--switch-feature rude", 1, {"\"rude\"", "term features"});
  program.refuses(command + "--switch-feature position=x", 1, {"NAME=NUMBER"});
  program.refuses(command + "--intention-names tokens", 1, {"\"tokens\"", "taken"});
  program.refuses(command + "--format tokens --keep-links", 1, {"expected table"});
}

TEST_CASE("pixels writes its pictures and plots, and follows the handout's schedule") {
  const Program program;
  program.succeeds("pixels --lda --handout-priors --sweeps 55 --out out");
  const auto summary = program.json("out/summary.json");
  CHECK((summary["tokens"] == 30'000 && summary["warmup"] == 25 && summary["draws"] == 3));
  check_mentions(program.read("stdout"), {"sweep 50: log likelihood", "of the 12 bars"});
  check_mentions(program.read("out/log_likelihood.svg"), {"<polyline", "Sweep"});
  const auto perplexity = program.rows("out/perplexity.tsv");
  CHECK(std::stod(perplexity[6][1]) < std::stod(perplexity[1][1]));
  for (const std::string name : {"truth.png", "posterior.png", "states/sweep_000050.png"}) {
    std::string signature(4, ' ');
    std::ifstream(program / ("out/" + name)).read(signature.data(), 4);
    CHECK(signature == "\x89PNG");
  }
}

}  // namespace bayestext::test
