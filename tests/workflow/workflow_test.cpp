#include "support/program.hpp"

#include <bayestext/priors/labelled.hpp>
#include <bayestext/workflow/fit_model.hpp>
#include <bayestext/workflow/old_arguments.hpp>
#include <bayestext/workflow/text_model.hpp>
#include <bayestext/workflow/workflow.hpp>

namespace bayestext::test {
namespace {

struct Posts {
  Program program;
  Columns table;

  Posts() {
    std::vector<double> ids;
    std::vector<std::string> texts;
    std::vector<std::string> sides;
    std::string csv = "id,text,side,age\n";
    for (Index i = 0; i < 30; ++i) {
      ids.push_back(static_cast<double>(1'000'000 + i));
      texts.emplace_back(i % 2 == 0 ? "I agree. Red wine" : "Wrong. Tax law");
      sides.emplace_back(i % 3 == 0 ? "left" : "right");
      csv += concat(1'000'000 + i, ',', texts.back(), ',', sides.back(), ',',
                    i == 1 ? "NA" : concat(i), '\n');
    }
    table.add_numbers("id", ids).add_texts("text", texts).add_texts("side", sides);
    program.write("posts.csv", csv);
  }
};

/// Asks for a stop once a run has made `sweeps`.
workflow::Host stopping_after(Index sweeps) {
  const auto done = std::make_shared<Index>(0);
  return {[done](std::string_view, const Progress& progress) { *done = progress.sweep; },
          [=] { return *done >= sweeps; }};
}

}  // namespace

TEST_CASE("a table in memory gives the program's tables") {
  const Posts posts;
  posts.program.succeeds(
      "jti posts.csv --topics 2 --intentions 2 --seeds english --group-column side --sweeps 20 "
      "--out cli");
  const workflow::Result result =
      workflow::jti(posts.table, {.model = {.topics = 2, .intentions = 2},
                                  .job = {.sweeps = 20},
                                  .columns = {.group = "side"},
                                  .seeds = "english"});
  CHECK(result.tables.size() == 17);
  for (const auto& [name, make] : result.tables) {
    const auto rows = name == "trace" ? posts.program.rows("cli/trace.csv", ',')
                                      : posts.program.rows("cli/" + name + ".tsv");
    const Columns table = make();
    INFO(name);
    REQUIRE(table.rows() + 1 == std::ssize(rows));
    for (std::size_t j = 0; const Columns::Column& column : table.all()) {
      CHECK(column.name == rows[0][j]);
      const std::string& last = rows.back()[j++];
      if (!column.numeric) CHECK(column.texts.back() == last);
      if (column.numeric && !last.empty())
        CHECK_THAT(column.numbers.back(), WithinRel(std::stod(last), 5e-3));
    }
  }
  CHECK(nlohmann::json(result.verdict) ==
        posts.program.json("cli/summary.json")["convergence"]["verdict"]);
  check_mentions(result.report, {"<!doctype html>", "red wine"});
  check_refused([&] { return result.table("curves"); }, {"\"curves\"", "documents"});
}

TEST_CASE("a model saved from C++ opens in the program, and the reverse") {
  const Posts posts;
  const Program& program = posts.program;
  const workflow::Result result =
      workflow::lda(posts.table, {.model = {.topics = 2}, .job = {.sweeps = 20}});
  result.model->save(program / "own.bin");
  program.write("new.csv", "text\n<p>RED wine</p>\n");
  program.succeeds("infer own.bin new.csv --out new");
  program.succeeds("lda posts.csv --topics 2 --sweeps 20 --out fit");
  const Inference inferred =
      workflow::TextModel::load(program / "fit/model.bin").infer({"<p>RED wine</p>"}).front();
  const Row row = program.rows("new/documents.tsv")[1];
  CHECK((inferred.tokens == 1 && row[1] == "1"));
  CHECK_THAT(inferred.shares[0], WithinRel(std::stod(row[2]), 1e-6));
}

TEST_CASE("a job that its host stops resumes to the same tables, in C++ or in the program") {
  const Program program;
  const Corpus corpus = make_corpus({"a b a", "b c", "c c a"});
  const auto options = [&](const char* out) {
    return workflow::DocumentOptions{
        .model = {.topics = 2, .intentions = 2, .seed_decay = 2, .relabel = {3, true}},
        .job = {.out = program / out, .sweeps = 100, .chains = 2, .seed = 5}};
  };
  CHECK(workflow::jti(corpus, options("whole")).finished);
  for (const char* out : {"own", "cli"})
    CHECK(!workflow::jti(corpus, options(out), stopping_after(10)).finished);
  CHECK(workflow::resume(program / "own").finished);
  program.succeeds("resume cli");
  for (const std::string out : {"own", "cli"})
    CHECK(program.read(out + "/trace.csv") == program.read("whole/trace.csv"));
}

TEST_CASE("events in memory are fitted, and a stop before the main fit leaves no result") {
  EventLog log;
  for (int i = 0; i < 40; ++i)
    log.add(make_date(2021, 1, 4) + std::chrono::days(i), "A", "B", i % 3 == 0 ? "x" : "y");
  const workflow::Result result =
      workflow::events(log, {.model = {.frames = 2}, .job = {.sweeps = 20}});
  CHECK(result.table("contexts").numbers("events") == std::vector<double>{7, 7, 7, 7, 7, 5});
  const workflow::Result stopped = workflow::events(log, {.frames = {2, 3}}, stopping_after(1));
  CHECK((!stopped.finished && stopped.tables.empty()));
}

TEST_CASE("a model of one's own gets the tables, the report and the checkpoint") {
  const Posts posts;
  const Program& program = posts.program;
  const io::TextTable read =
      io::read_texts({program / "posts.csv"}, {.numbers = {"age"}, .categories = {"side"}});
  CHECK((std::isnan(read.columns.numbers("age")[1]) && read.columns.numbers("age")[2] == 2));
  Corpus corpus =
      make_corpus(read.texts)
          .with_columns(Columns(read.columns).add_texts("tags", read.columns.texts("side")));
  const std::uint64_t fingerprint = corpus.fingerprint();
  io::save(program / "corpus.bin", std::exchange(corpus, {}));
  io::load(program / "corpus.bin", corpus);
  CHECK(corpus.fingerprint() == fingerprint);

  const auto make = [&](const ChainOptions& chain) {
    return Admixture(corpus, Labelled{{"left", "right"}}, DirichletWords(), chain);
  };
  CHECK(!workflow::fit(make, {.out = program / "out", .sweeps = 50}, stopping_after(5)).finished);
  program.refuses("resume out", 1, {"job.resume"});
  const workflow::Result result =
      workflow::fit(make, {.out = program / "out", .sweeps = 50, .resume = true});
  CHECK(result.table("trace").numbers("b") ==
        workflow::fit(make, {.sweeps = 50}).table("trace").numbers("b"));
  CHECK(result.table("documents").numbers("left")[3] == 1);
  CHECK(program.read("out/report.html") == result.report);
}

TEST_CASE("the command line in a checkpoint of format 1 or 2 becomes options") {
  const auto commands = workflow::commands();
  const auto parse = [&](const std::vector<std::string>& arguments, bool octal) {
    return workflow::parse_arguments(arguments, commands[1].options, octal);
  };
  const std::vector<std::string> arguments{"--topics", "010",
                                           "a,b.csv",  "--no-token-labels",
                                           "--quiet",  "--intention-names=x,y",
                                           "--header", "--intention-names",
                                           "z",        "--alpha",
                                           "010",      "--keep-links=false",
                                           "--",       "--c"};
  const workflow::OptionValues expected{
      {"topics", {"8"}},           {"files", {"a,b.csv", "--c"}},
      {"token-labels", {"false"}}, {"intention-names", {"x", "y", "z"}},
      {"header", {"true"}},        {"alpha", {"010"}},
      {"keep-links", {"false"}}};
  CHECK(parse(arguments, true) == expected);
  CHECK(parse(arguments, false).at("topics").front() == "10");
}

}  // namespace bayestext::test
