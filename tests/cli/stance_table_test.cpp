#include "support/program.hpp"

namespace bayestext::test {

TEST_CASE("posts, groups and new posts get a stance, and with labels a probability") {
  const Program program;
  std::string posts = "id,side,label,text\nempty,x,,\n";
  for (Index i = 0; i < 40; ++i) {
    const char* label = i % 2 == 0 ? "agree" : "disagree";
    posts +=
        concat(i, i % 2 == 0 ? ",x," : ",y,", i < 20 ? label : "",
               i % 2 == 0 ? ",I agree. " : ",Wrong. ", i % 3 == 0 ? "Red wine\n" : "Tax law\n");
  }
  program.write("posts.csv", posts);
  const bool labelled = GENERATE(false, true);
  program.succeeds(
      concat("jti posts.csv --topics 2 --intentions 2 --seeds english --sweeps 60 --group-column "
             "side --out fit",
             labelled ? " --label-column label" : ""));
  program.write("new.csv", "id,side,text\na,x,zzz I agree\nb,y,Wrong\nc,y,zzz\n");
  program.succeeds("infer fit new.csv --out new");

  const auto check_pair = [&](const Row& agreeing, const Row& other) {
    CHECK((std::stod(agreeing[1]) > 0.2 && std::stod(other[1]) < -0.2));
    CHECK((std::stod(other[2]) < std::stod(other[1]) && std::stod(other[1]) < std::stod(other[3])));
    CHECK(agreeing[4].empty() != labelled);
    if (labelled) CHECK((std::stod(agreeing[4]) > 0.6 && std::stod(other[4]) < 0.4));
  };
  const auto fitted = program.rows("fit/stance.tsv");
  CHECK(fitted[0] == Row{"id", "stance", "lower", "upper", "probability"});
  CHECK(fitted[1] == Row{"empty", "", "", "", ""});
  check_pair(fitted[40], fitted[41]);
  const auto inferred = program.rows("new/stance.tsv");
  check_pair(inferred[1], inferred[2]);
  CHECK(inferred[3][1].empty());
  const Row token = program.rows("new/tokens.tsv")[1];
  CHECK(Row(token.begin(), token.end() - 1) == Row{"a", "4", "11", "i agree", "2"});

  const auto groups = program.rows("fit/groups.tsv");
  const Row second = program.rows("fit/stance_groups.tsv")[2];
  CHECK(groups[0].back() == "stance");
  CHECK_THAT(std::stod(second[5]),
             WithinAbs(std::stod(groups[2].back()) - std::stod(groups[1].back()), 1e-3));
  CHECK(std::stod(second[7]) < 0);
  program.succeeds("update fit new.csv --out newer");
  CHECK(program.rows("newer/stance.tsv").size() == fitted.size() + 3);
}

TEST_CASE("large tables of words and long examples are cut") {
  const Program program;
  std::string text = "text\n";
  for (Index w = 0; w < 4100; ++w) text += concat('w', w, ' ');
  program.write("in.csv", text);
  program.succeeds("lda in.csv --topics 500 --sweeps 2 --chains 1 --no-checkpoint --out fit");
  check_mentions(program.read("stdout"), {"1000 likeliest words; --top-words 4100"});
  CHECK(std::ranges::count(program.read("fit/components.tsv"), '\n') == 500'001);
  CHECK(program.rows("fit/examples.tsv")[1].back().size() < 5010);
}

}  // namespace bayestext::test
