#include "support/check.hpp"
#include "support/files.hpp"

namespace bayestext::test {

TEST_CASE("a scale reads the same with decimal commas, and refuses doubt") {
  const Scratch scratch;
  const auto scale = [&](const char* text) { return io::read_scale(scratch.write("scale", text)); };
  const Scale expected{{"010", -2.5}, {"10", 7}};
  CHECK(scale("word\tscore\n010\t-2.5\n10\t+7\n11\tNA\n10\t7\n") == expected);
  CHECK(scale("Score;Word\n\u22122,5;010\n7;10\n;11\n") == expected);
  check_refused([&] { scale("word;score\nx;1,234\n"); }, {"line 2, column 2", "1,234"});
  check_refused([&] { scale("word,score\nx,1\nx,2\n"); }, {"line 3", "another value"});
  check_refused([&] { scale("word,score\nx,inf\n"); }, {"a number"});
}

TEST_CASE("both dates of a dispute share one order of day and month") {
  const Scratch scratch;
  const auto disputes = [&](const std::string& rows) {
    return io::read_disputes(scratch.write("d", "source,target,start,end,hostility\n" + rows));
  };
  CHECK(to_string(disputes("A,B,03/04/2001,25/12/2001,4\n")[0].start) == "2001-04-03");
  check_refused([&] { disputes("A,B,2001-02-01,2001-01-01,4\n"); },
                {"line 2", "ends on 2001-01-01"});
  check_refused([&] { disputes("A,B,2001-01-01,2001-01-01,9\n"); }, {"(hostility): is \"9\""});
}

TEST_CASE("a path has a readable form, and other words stay as they are") {
  CHECK(
      io::readable(
          R"([["A","semagent","->"],["W","agree","verb"],["A","xcomp","<-"],["W","release","verb"],["A","dobj","<-"]])") ==
      "agree to release");
  for (const std::string word : {"010", "[1]", "[[\"W\",1,2]]", "[oops"}) {
    CHECK(io::readable(word) == word);
  }
}

}  // namespace bayestext::test
