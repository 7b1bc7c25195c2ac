#include "support/program.hpp"

#include <bayestext/math/draws.hpp>

namespace bayestext::test {
namespace {

void check_same_tables(const Program& program, const std::string& first,
                       const std::string& second) {
  Index tables = 0;
  for (const auto& entry : std::filesystem::directory_iterator(program / first)) {
    if (entry.path().extension() != ".tsv" && entry.path().extension() != ".csv") continue;
    const std::string name = '/' + entry.path().filename().string();
    INFO(name);
    CHECK((program.read(first + name) == program.read(second + name)));
    ++tables;
  }
  CHECK(tables >= 4);
}

/// With every observer, and both kinds of stage before the main fit.
std::string full_event_fit(const Program& program) {
  program.succeeds("simulate events --dyads 3 --weeks 40 --frames 2 --words 20 --out data");
  program.write("scale.csv", "word,score\nw01,-3\nw02,1\nw07,2\nw11,5\n");
  return "events data/events.tsv --frames 2,3 --chains 2 --scale scale.csv --forecast 3 --backtest "
         "4 --heldout data/events.tsv --quiet ";
}

}  // namespace

TEST_CASE("an extended run ends with the same files as an unbroken one") {
  const Program program;
  program.succeeds("simulate events --dyads 3 --weeks 30 --frames 2 --out events");
  program.succeeds("simulate jti --documents 30 --length 20 --words 30 --out posts");
  program.write("seeds.csv", "intention,phrase\nyes,w01\n");
  program.write("study.csv", "side,year,text\nx,2001,cat dog\ny,2003,dog tax\nx,2004,tax law\n");
  const std::string fit = GENERATE(
      "events events/events.tsv --frames 2 --heldout events/events.tsv",
      "events events/events.tsv --frames 2 --model vanilla",
      "lda posts/texts.tsv --topics 3 --intervals all --chains 2",
      "jti posts/texts.tsv --topics 3 --intentions 2 --heldout posts/texts.tsv",
      "jti posts/texts.tsv --topics 3 --intentions 2 --seeds seeds.csv --switch-feature position",
      "lda posts/texts.tsv --topics auto --max-topics 8 --intervals all --chains 2",
      "stm study.csv --topics 3 --covariates side --date-column year --drifting-words --chains 2",
      "pixels --lda");
  program.succeeds(fit + " --sweeps 300 --warmup 8 --thin 1 --out whole");
  program.succeeds(fit + " --sweeps 10 --warmup 8 --out first");
  std::filesystem::rename(program / "first", program / "moved");
  std::filesystem::remove_all(program / "events");
  program.succeeds("resume moved --sweeps 300 --threads 2");
  check_same_tables(program, "whole", "moved");
  CHECK(program.json("moved/summary.json")["options"]["sweeps"] == 300);
  program.refuses("resume moved --sweeps 200", 1, {"sweeps is 200", "300"});
}

TEST_CASE("a much longer resume averages only its second half") {
  const Program program;
  program.succeeds("simulate lda --documents 30 --length 20 --words 30 --out posts");
  program.succeeds("simulate events --dyads 3 --weeks 30 --frames 2 --out events");
  const std::string fit =
      GENERATE("lda posts/texts.tsv --topics 3 --intervals all --start random",
               "events events/events.tsv --frames 2 --start random --heldout events/events.tsv");
  // From a warm-up of 200 on, runs begin alike.
  program.succeeds(fit + " --sweeps 400 --out longer");
  program.succeeds("resume longer --sweeps 500");
  CHECK(program.json("longer/summary.json")["warmup"] == 200);
  program.succeeds("resume longer --sweeps 1200");
  const auto summary = program.json("longer/summary.json");
  CHECK((summary["warmup"] == 600 && summary["draws"] == 300));
  if (!fit.starts_with("lda")) return;  // The event model's moves tune themselves in warm-up.
  program.succeeds(fit + " --sweeps 1200 --out whole");
  check_same_tables(program, "whole", "longer");
}

TEST_CASE("fifty kills at random moments change no bit", "[statistical]") {
  const Program program;
  const std::string fit =
      full_event_fit(program) + "--sweeps 400 --checkpoint-every 0 --overwrite --out ";
  program.succeeds(fit + "whole");
  Rng rng(1);
  for (Index kills = 0; kills < 50;) {
    std::filesystem::remove_all(program / "killed");
    double longest = 0.1;
    for (bool finished = false; !finished; longest *= 1.1) {
      const bool saved = std::filesystem::exists(program / "killed/checkpoint.bin");
      const int status = program.status(
          saved ? "resume killed" : fit + "killed",
          concat("timeout --foreground -s KILL ", 0.005 + (longest * draw_uniform(rng))));
      INFO(program.read("stderr"));
      REQUIRE((status == 0 || status == 137 || status == 124));
      finished = status == 0;
      kills += finished ? 0 : 1;
    }
    check_same_tables(program, "whole", "killed");
    CHECK(program.json("whole/summary.json")["backtest"] ==
          program.json("killed/summary.json")["backtest"]);
  }
}

TEST_CASE("an interrupted fit keeps what it has, and can go on") {
  const Program program;
  program.write("in.txt", "a b\n");
  const auto [name, status] = GENERATE(std::pair("INT", 130), std::pair("TERM", 143));
  const std::string fit =
      "lda in.txt --format tokens --topics 2 --warmup 4 --thin 1 --chains 3 --threads 1 ";
  CHECK(program.status(fit + "--sweeps 100000000 --out out",
                       concat("timeout --foreground --preserve-status -s ", name, " 0.5")) ==
        status);
  check_mentions(program.read("stderr"), {"bayestext resume out"});
  const auto summary = program.json("out/summary.json");
  CHECK(summary["finished"] == false);
  CHECK(summary["chains"] == 3);
  const std::string total = concat("--sweeps ", summary["sweeps"].get<Index>() + 5);
  program.succeeds("resume out " + total);
  program.succeeds(fit + total + " --out whole");
  check_same_tables(program, "whole", "out");
}

TEST_CASE("a full disk, a changed input or a second writer leaves the checkpoint whole") {
  const Program program;
  program.write("in.txt", "a b\nb c\n");
  program.succeeds("lda in.txt --format tokens --topics 2 --sweeps 10 --out out");
  const std::string saved = program.bytes("out/checkpoint.bin");
  CHECK(program.status("resume out --sweeps 5000", "ulimit -f 40 &&") == 1);
  check_mentions(program.read("stderr"), {"checkpoint.bin: cannot be written"});
  CHECK(program.status("resume out --sweeps 20", "flock out") == 1);
  check_mentions(program.read("stderr"), {"in use"});
  program.write("in.txt", "a b\nb d\n");
  program.refuses("resume out --sweeps 20", 1, {"in.txt", "another corpus", "--saved-data"});
  program.refuses("lda in.txt --format tokens --topics 0 --overwrite --out out", 1, {"is 0"});
  CHECK((program.bytes("out/checkpoint.bin") == saved));
  program.succeeds("resume out --sweeps 20 --saved-data");
  program.refuses("resume absent", 1, {"absent/checkpoint.bin", "No such file"});
}

TEST_CASE("a checkpoint keeps options whose values look like none") {
  const Program program;
  program.write("in.csv", ",text\nx,a b\ny,b c\n");
  program.succeeds(
      "jti in.csv --topics 1 --intentions 1 --group-column '' --relabel-every 100000000 "
      "--no-token-labels --token-labels --sweeps 4 --out out");
  const auto before = program.json("out/summary.json")["options"];
  program.succeeds("resume out");
  CHECK(program.json("out/summary.json")["options"]["relabel-every"] == 100'000'000);
  CHECK(program.rows("out/groups.tsv").size() == 3);
  CHECK(program.rows("out/tokens.tsv").size() == 5);
  CHECK(before["token-labels"] == true);
}

TEST_CASE("infer needs only the saved model") {
  const Program program;
  std::string posts = "id,body\n";
  for (Index i = 0; i < 30; ++i)
    posts += concat(i, i % 2 == 0 ? ",I agree. Red wine\n" : ",Wrong. Tax law\n");
  program.write("posts.csv", posts);
  const std::string fit =
      GENERATE("lda", "jti --intentions 2", "jti --intentions 2 --seeds english");
  program.succeeds(fit + " posts.csv --text-column body --topics 2 --sweeps 50 --out fit");
  std::filesystem::rename(program / "fit/model.bin", program / "model.bin");
  program.write("new.csv", "id,body\na,RED WINE zzz\nb,zzz\nc,red wine\n");
  program.succeeds("infer model.bin new.csv --out new");
  const auto rows = program.rows("new/documents.tsv");
  CHECK(rows[0] == program.rows("fit/documents.tsv")[0]);
  CHECK((rows[1][1] == "1" && rows[2][1] == "0"));
  CHECK(Row(rows[1].begin() + 1, rows[1].end()) == Row(rows[3].begin() + 1, rows[3].end()));
  CHECK(program.json("new/summary.json")["unknown_tokens"] == 2);
  program.refuses("infer model.bin new.csv --overwrite --out fit", 1, {"holds a fit"});
  program.refuses("infer fit new.csv --out other", 1, {"no model.bin"});
}

TEST_CASE("a structural fit of format 5 resumes, and its model infers") {
  const Program program;
  std::filesystem::copy(BAYESTEXT_SOURCE "/tests/saved/5/stm", program / "stm");
  program.write("new.csv", "side,author,year,text\nx,p,2002,cat dog\n");
  std::filesystem::rename(program / "stm/model.bin", program / "model.bin");
  program.succeeds("infer model.bin new.csv --out new");
  CHECK(program.rows("new/documents.tsv")[1][1] == "2");
  program.succeeds("resume stm --sweeps 12");
  CHECK(program.rows("stm/trends.tsv").size() == 1 + (2 * 4));
}

TEST_CASE("folders of each format version resume, update and infer") {
  const auto version = GENERATE(1, 2, 3, 4, 5, 6);
  const Program program;
  std::filesystem::copy(concat(BAYESTEXT_SOURCE "/tests/saved/", version), program / "",
                        std::filesystem::copy_options::recursive);
  for (const std::string name : {"events", "jti"}) {
    program.succeeds("resume " + name + " --sweeps 12");
    CHECK(program.rows(name + "/trace.csv", ',').size() == 13);
  }
  program.write("new.csv", "text\nI agree\nNonsense\n");
  program.succeeds("update jti new.csv --out more_posts");
  CHECK(program.rows("more_posts/stance.tsv").size() == program.rows("jti/stance.tsv").size() + 2);
  const Row last = program.rows("events/contexts.tsv").back();
  program.write("new.tsv",
                concat("date,source,target,word\n", last[2], ",new,", last[1], ",new\n"));
  program.succeeds("update events new.tsv --out more_events");
  program.succeeds(concat("curves events --out one --dyad ", last[0], ':', last[1]));
  CHECK(program.read("one/curves.tsv").contains("rate_trend"));
  program.succeeds("infer model.bin new.csv --out new");
  const auto rows = program.rows("new/documents.tsv");
  REQUIRE(rows[0][4] == "agree");
  CHECK(std::stod(rows[1][4]) > 2 * std::stod(rows[2][4]));
}

}  // namespace bayestext::test
