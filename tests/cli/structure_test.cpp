#include "support/program.hpp"

#include <bayestext/math/draws.hpp>

namespace bayestext::test {
namespace {

/// The topic of pets has 30% in group a, and 70% in b. Its word "cat" turns into "kitten" in group
/// b. `row(i)` spells what comes before the text.
std::string study(const std::string& header, std::string (*row)(Index), Index documents = 120) {
  Rng rng(1);
  std::string table = header + '\n';
  for (Index i = 0; i < documents; ++i) {
    table += row(i);
    const double share = (i % 2 == 0 ? 0.3 : 0.7) + (0.28 * std::sin(static_cast<double>(i * i)));
    for (Index token = 0; token < 30; ++token) {
      const bool pets = draw_uniform(rng) < share;
      const Index word = draw_below(12, rng);
      const std::array<std::string, 2> named{i % 2 == 0 ? "cat" : "kitten", "dog"};
      table += pets && word < 2 ? named.at(word)
                                : concat(pets ? "pet" : "tax", static_cast<char>('a' + word));
      table += ' ';
    }
    table += '\n';
  }
  return table;
}

std::string clean_row(Index i) {
  return concat(i % 2 == 0 ? "a," : "b,", i % 7, ".5,u", i % 20, ',', 2001 + (i % 3), "-03-1",
                3 + (i % 5), ',');
}

std::string clean_study(Index documents = 120) {
  return study("side,age,author,day,text", clean_row, documents);
}

const std::string structure =
    " --covariates side,age --cluster-column author --date-column day --phrase-words 1 --topics 2 ";

}  // namespace

TEST_CASE("stm finds a planted effect and the words that differ", "[statistical]") {
  const Program program;
  program.write("in.csv", clean_study());
  program.succeeds("stm in.csv" + structure +
                   "--content-column side --step year --interval 0.999 --out fit");
  const auto effects = program.rows("fit/effects.tsv");
  const Index pets = std::stod(effects[1][3]) > 0 ? 0 : 1;
  const Row& effect = effects[1 + pets];
  CHECK((effect[1] == "side" && effect[2] == "b"));
  CHECK((std::stod(effect[4]) > 0.1 && std::stod(effect[4]) < 0.4 && std::stod(effect[5]) > 0.4));
  const auto trends = program.rows("fit/trends.tsv");
  REQUIRE(trends.size() == 1 + (2 * 3));
  CHECK(trends[2][1] == "2002-01-01");
  CHECK_THAT(std::stod(trends[2][2]) + std::stod(trends[5][2]), WithinAbs(1, 0.05));
  CHECK(program.read("fit/varying_words.tsv").contains(concat(pets, "\tb\t\t1\tkitten")));

  program.write(
      "new.csv",
      "side,age,author,day,text\nA,3,u0,2001-01-01,\nb,3,u0,2001-01-01,\nc,,zz,2040-01-01,\n");
  program.succeeds("infer fit new.csv --out new");
  const auto shares = program.rows("new/documents.tsv");
  CHECK(std::stod(shares[2][2 + pets]) > std::stod(shares[1][2 + pets]) + 0.1);
  CHECK_THAT(std::stod(shares[3][2]), WithinAbs(0.5, 0.25));
  check_mentions(program.read("new/summary.json"),
                 {"side is missing or new", "age is missing or new"});
}

TEST_CASE("a named topic says how much of it its seeds explain", "[statistical]") {
  const Program program;
  program.write("in.csv", clean_study());
  program.write("seeds.csv", "topic,phrase\npets,dog\n");
  program.succeeds("lda in.csv --topics 2 --phrase-words 1 --seeds seeds.csv --out fit");
  const Row named = program.rows("fit/keywords.tsv")[1];
  // The seed is one of the topic's twelve words.
  CHECK_THAT(std::stod(named[2]), WithinAbs(1. / 12, 0.04));
  CHECK(std::stod(named[3]) > 0.9);
}

TEST_CASE("columns give the same fit however they are typed") {
  const Program program;
  program.write("clean.csv", clean_study(30));
  program.write("typed.csv", study(
                                 "Side;AGE;Author;Day;Text",
                                 [](Index i) {
                                   return concat(
                                       std::array{"a;", "b;", "a ;", "B;"}.at(i < 4 ? i : i % 2),
                                       i % 7, ",5;u", i % 20, ";1", 3 + (i % 5), ".03.",
                                       2001 + (i % 3), ';');
                                 },
                                 30) +
                                 "a;NA;u1;13.03.2001;cat\n");
  const std::string options = structure + "--chains 1 --sweeps 6 --out ";
  program.succeeds("stm clean.csv" + options + "clean");
  CHECK(program.json("clean/summary.json")["structure"]["day"]["step"] == "week");
  program.refuses("stm typed.csv" + options + "typed", 1,
                  {"typed.csv: document 31", "has no age", "--drop-missing"});
  program.succeeds("stm typed.csv --drop-missing" + options + "typed");
  CHECK(program.json("typed/summary.json")["dropped_rows"]["missing_value"] == 1);
  for (const std::string table : {"/effects.tsv", "/trends.tsv", "/documents.tsv"})
    CHECK(program.read("clean" + table) == program.read("typed" + table));
}

TEST_CASE("bad columns and options that do not go together are refused") {
  const Program program;
  program.write("in.csv", "n,day,text\n1,2001,a b\n2,2002,b c\n3x,soon,c a\n");
  const auto refuses = [&](const std::string& arguments, std::initializer_list<std::string> parts) {
    program.refuses(arguments + " --out fit", 1, parts);
  };
  refuses("stm in.csv --topics 2 --covariates n", {"document 3", "\"3x\"", "--categorical n"});
  refuses("stm in.csv --topics 2 --covariates party", {"in.csv", "\"party\""});
  refuses("stm in.csv --topics 2 --date-column day", {"line 4", "\"soon\""});
  refuses("stm in.csv --topics 2 --drifting-words", {"--date-column"});
  refuses("stm in.csv --topics auto", {"expected lda"});
  refuses("lda in.csv --topics 2 --cluster-column n", {"--group-column"});
  program.succeeds("stm in.csv --topics 2 --covariates n --categorical n --sweeps 2 --out fit");
  program.write("in.csv", "n,text\n\"1,200\",a b\n\"3,400\",b c\n");
  program.refuses("stm in.csv --topics 2 --covariates n --out other", 1,
                  {"\"1,200\"", "plain number"});
}

TEST_CASE("stm compares numbers of topics, and a bare year makes all dates years") {
  const Program program;
  program.write("in.csv", clean_study(20) + "a,1,u1,2004,dog\n");
  program.succeeds(
      "stm in.csv --covariates side --date-column day --topics 2,3 --chains 1 --sweeps 2 --out "
      "fit");
  CHECK(program.rows("fit/topics.tsv").size() == 3);
  CHECK(program.json("fit/summary.json")["structure"]["day"]["steps"] == 4);
}

TEST_CASE("a group's interval is Student's, over its clusters") {
  const Program program;
  program.write("in.csv", clean_study(40) + "c,1,u99,2001-01-01,cat\n");
  program.succeeds(
      "lda in.csv --topics 2 --group-column side --cluster-column author --chains 1 --sweeps 1 "
      "--out fit");
  const auto documents = program.rows("fit/documents.tsv");
  std::array<Eigen::ArrayXd, 2> means{Eigen::ArrayXd::Zero(10), Eigen::ArrayXd::Zero(10)};
  for (Index i = 0; i < 40; ++i) means.at(i % 2)[i % 20 / 2] += std::stod(documents[i + 1][2]) / 2;
  const auto variance = [&](Index side) {
    return (means.at(side) - means.at(side).mean()).square().sum() / 90;
  };
  constexpr double student = 1.833113;  // The 95% quantile at 9 degrees of freedom.
  const auto shares = program.rows("fit/group_shares.tsv");
  CHECK_THAT(std::stod(shares[1][5]),
             WithinAbs(means[0].mean() + (student * std::sqrt(variance(0))), 1e-4));
  CHECK((shares[5][0] == "c" && shares[5][4].empty()));
  CHECK_THAT(std::stod(program.rows("fit/effects.tsv")[1][4]),
             WithinAbs(means[1].mean() - means[0].mean() -
                           (student * std::sqrt(variance(0) + variance(1))),
                       1e-4));
}

TEST_CASE("lda finds the planted number, and says when its limit binds", "[statistical]") {
  const Program program;
  program.succeeds(
      concat("simulate lda --topics 6 --documents 300 --out data --seed ", test_seed()));
  program.succeeds(
      "lda data/texts.tsv --topics auto --max-topics 30 --chains 2 --phrase-words 1 --out fit");
  const auto shares = program.rows("fit/shares.tsv");
  const auto large = std::ranges::count_if(shares | std::views::drop(1),
                                           [](const Row& row) { return std::stod(row[2]) > 0.02; });
  CHECK(large == 6);
  CHECK(program.json("fit/summary.json")["learned_topics"]["binds"] == false);
  program.succeeds("infer fit data/texts.tsv --sweeps 2 --out new");
  CHECK(program.rows("new/documents.tsv")[0] == program.rows("fit/documents.tsv")[0]);
  program.succeeds("lda data/texts.tsv --topics auto --max-topics 4 --chains 1 --out few");
  check_mentions(program.read("stdout"), {"limit of 4 binds"});
}

}  // namespace bayestext::test
