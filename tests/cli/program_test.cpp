#include "support/program.hpp"

namespace bayestext::test {

TEST_CASE("the program fits simulated events, with the same files on any number of threads") {
  const Program program;
  program.succeeds("simulate events --dyads 3 --weeks 30 --frames 2 --out data");
  for (const std::string model : {"smoothed", "vanilla"}) {
    const std::string command =
        "events data/events.tsv --frames 2 --sweeps 20 --heldout data/events.tsv --overwrite "
        "--model " +
        model;
    program.succeeds(command + " --threads 2 --out two");
    program.succeeds(command + " --threads 1 --out one");
    check_mentions(program.read("stdout"), {"frame_1", "Held-out"});
    for (const std::string name : {"/components.tsv", "/contexts.tsv", "/trace.csv"}) {
      CHECK(program.read("one" + name) == program.read("two" + name));
    }
    const auto summary = program.json("one/summary.json");
    CHECK(summary["tokens"] == program.rows("data/events.tsv").size() - 1);
    CHECK(summary["heldout"]["tokens"] == summary["tokens"]);
    CHECK(summary["contexts"] == program.rows("one/contexts.tsv").size() - 1);
    CHECK(summary["options"]["model"] == model);
    CHECK(summary["options"]["frames"] == 2);
    CHECK(program.rows("one/contexts.tsv")[0] ==
          Row{"source", "target", "date", "events", "frame_0", "frame_1"});
    const auto trace = program.rows("one/trace.csv", ',');
    REQUIRE(trace.size() == 1 + (4 * 20));
    CHECK(Row(trace[0].begin(), trace[0].begin() + 5) ==
          Row{".chain", ".iteration", "warmup", "log_joint", "b"});
    CHECK((trace[10][2] == "1" && trace[11][2] == "0"));
    CHECK_THAT(std::stod(trace[20][3]) / summary["tokens"].get<double>(),
               WithinRel(summary["log_joint_per_token"].get<double>(), 1e-9));
  }
}

TEST_CASE("the order of event rows does not change the fit") {
  const Program program;
  program.write("a.csv",
                "date,source,target,word\n2021-01-04,B,A,z\n2020-12-28,A,B,y\n2021-01-03,A,B,x\n");
  program.write("b.csv",
                "date,source,target,word\n2021-01-03,A,B,x\n2020-12-28,A,B,y\n2021-01-04,B,A,z\n");
  program.succeeds("events a.csv --frames 2 --sweeps 20 --out a");
  program.succeeds("events b.csv --frames 2 --sweeps 20 --out b");
  CHECK(program.read("a/contexts.tsv") == program.read("b/contexts.tsv"));
  check_mentions(program.read("a/contexts.tsv"),
                 {"A\tB\t2020-12-28\t2\t", "B\tA\t2021-01-04\t1\t"});
}

TEST_CASE("the program fits LDA and JTI, and an empty document keeps its row") {
  const Program program;
  program.write("posts.csv", "id,text\nx,a b\ny,\nz,c\n");
  program.succeeds("lda posts.csv --topics 2 --alpha 1 --sweeps 10 --out lda");
  const auto documents = program.rows("lda/documents.tsv");
  REQUIRE(documents.size() == 4);
  CHECK(documents[2] == Row{"y", "0", "0.5", "0.5"});

  program.succeeds("simulate jti --documents 20 --length 10 --out data");
  program.succeeds(
      "jti data/texts.tsv --topics 2 --intentions 1 --sweeps 10 --heldout data/texts.tsv "
      "--top-words 4 --out jti");
  CHECK(program.rows("jti/documents.tsv")[0] ==
        Row{"id", "tokens", "topic_0", "topic_1", "intention_2"});
  const auto components = program.rows("jti/components.tsv");
  CHECK(components.size() == 13);
  CHECK(components.back()[1] == "intention");
  CHECK(program.json("jti/summary.json")["heldout"]["tokens"] == 100);

  program.succeeds("simulate lda --documents 5 --out topics");
  CHECK(program.rows("topics/true_documents.tsv").size() == 6);
}

TEST_CASE("bad usage and bad input get one clear message, and nothing is lost") {
  const Program program;
  program.write("in.txt", "a b\n");
  const std::string lda = "lda in.txt --format tokens --sweeps 4 --out out ";
  program.refuses(lda, 2, {"--topics is required"});
  program.refuses(lda + "--topics 0", 1, {"number of topics is 0"});
  program.refuses(lda + "--topics 2 --alpha nan", 1, {"alpha per topic is nan"});
  program.refuses(lda + "--topics 2 --heldout absent", 1, {"absent", "No such file"});
  program.refuses("events in.txt --frames 2 --out out", 1, {"in.txt", "no column \"date\""});
  program.refuses("lda in.txt --topics 2 --out in.txt", 1, {"cannot be made a folder"});
  program.succeeds(lda + "--topics 2");
  const std::string first = program.read("out/components.tsv");
  program.refuses(lda + "--topics 3", 1, {"exists", "--overwrite"});
  program.refuses("lda out/documents.tsv --topics 2 --overwrite --out out", 1, {"is an input"});
  CHECK(program.read("out/components.tsv") == first);
}

TEST_CASE("every command's help has an example") {
  const Program program;
  for (const std::string command : {"events", "jti", "lda", "pixels", "infer", "resume", "match",
                                    "simulate events", "simulate jti", "simulate lda"}) {
    program.succeeds(command + " --help");
    check_mentions(program.read("stdout"), {"Example: bayestext " + command});
  }
}

TEST_CASE("a fit that cannot fit in memory is refused before it starts") {
  const Program program;
  program.write("in.uci", "20000000\n1\n1\n1 1 1\n");
  program.refuses("lda in.uci --format uci --topics 10000 --out out", 1,
                  {"10000 components", "needs about", "GB"});
}

}  // namespace bayestext::test
