#include "fuzz/targets.hpp"
#include "support/check.hpp"
#include "support/data.hpp"
#include "support/files.hpp"
#include "support/saved_runs.hpp"

#include <set>

namespace bayestext::test {
namespace {

template <class Run>
std::string saved_bytes(Run& run) {
  const Scratch scratch;
  run.fit.progress.sampling_seconds = 0;
  io::save(scratch / "run", run);
  return scratch.bytes("run");
}

/// Each array of a saved file, as its name, type, count and values.
std::set<std::string> arrays_in(std::string_view bytes) {
  std::set<std::string> arrays;
  for (bytes.remove_prefix(12); bytes.size() > 6;) {
    std::uint16_t name = 0;
    std::size_t count = 0;
    std::memcpy(&name, &bytes.front(), sizeof name);
    std::memcpy(&count, &bytes[name + 4], sizeof count);
    const std::size_t size = name + 12 + (count * (bytes[name + 3] - '0'));
    arrays.emplace(bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
  return arrays;
}

}  // namespace

TEMPLATE_TEST_CASE("a loaded run goes on to the same bits, from any sweep", "", TinyEventRun,
                   TinyPostRun) {
  const Scratch scratch;
  TestType whole;
  whole.advance({.sweeps = 20});
  for (Index pause = 0; pause <= 10; ++pause) {
    TestType first;
    first.advance({.until = pause});
    io::save(scratch / "run", first);
    TestType second;
    io::load(scratch / "run", second);
    second.advance({.sweeps = 20});
    CHECK((saved_bytes(second) == saved_bytes(whole)));
  }
}

TEST_CASE("a search goes on to the same bits, from any sweep") {
  const Scratch scratch;
  TinySearchRun whole;
  continue_fit(whole.model, whole.fit);
  REQUIRE(whole.fit.progress.search == 20);
  for (Index pause = 0; pause <= 21; ++pause) {
    TinySearchRun first;
    continue_fit(first.model, first.fit, {.until = pause});
    io::save(scratch / "run", first);
    TinySearchRun second;
    io::load(scratch / "run", second);
    continue_fit(second.model, second.fit);
    CHECK((saved_bytes(second) == saved_bytes(whole)));
  }
}

TEST_CASE("a loaded search keeps the grid that it began with") {
  const Scratch scratch;
  // 16,000 tokens get 8 blocks with 20 components, and 4 with 80.
  Lda whole = make_lda(simulated_documents(200, 80, 100, 5), {20}, test_chain());
  Lda loaded = whole;
  REQUIRE(whole.begin_search(18) == 18);
  while (whole.sweeps() < 10) whole.sweep(Phase::warmup);
  io::save(scratch / "run", whole);
  io::load(scratch / "run", loaded);
  for (Lda* model : {&whole, &loaded}) {
    while (model->is_searching()) model->sweep(Phase::warmup);
  }
  CHECK((whole.assignments() == loaded.assignments()));
}

TEST_CASE("a search that was saved in format 4 opens whole") {
  const Scratch scratch;
  std::filesystem::copy(BAYESTEXT_SOURCE "/tests/saved/4/search_run.bin", scratch / "old");
  TinySearchRun run;
  io::load(scratch / "old", run);
  CHECK(run.model.is_searching());
  CHECK(std::ranges::includes(arrays_in(saved_bytes(run)), arrays_in(scratch.bytes("old"))));
  continue_fit(run.model, run.fit);
  CHECK(run.fit.posterior.draws() == 5);
}

TEST_CASE("a file that is cut, altered, newer or of another corpus is refused by name") {
  const Scratch scratch;
  auto model = make_lda(make_corpus({"a b", "c"}), {.topics = 2});
  io::save(scratch / "good", model);
  const std::string good = scratch.bytes("good");
  const auto loading = [&](const std::string& bytes) {
    return [&, bytes] { io::load(scratch.write("bad", bytes), model); };
  };
  for (std::size_t i = 0; i < good.size(); ++i) {
    check_refused(loading(good.substr(0, i)), {"bad", "cut short"});
    std::string altered = good;
    altered[i] ^= 4;
    check_refused(loading(altered), {"bad", "altered"});
  }
  std::string newer = good;
  newer[8] = state_format_version + 1;
  check_refused(loading(with_checksum(newer)),
                {concat("version ", state_format_version + 1), "newer"});
  model = make_lda(make_corpus({"a b", "b"}), {.topics = 2});
  check_refused(loading(good), {"bad", "another corpus"});
  model = make_lda(make_corpus({"a b", "c"}), {.topics = 3});
  check_refused(loading(good), {"components = 2; expected 3"});
  model = make_lda(make_corpus({"a b", "c"}), {.topics = 2, .alpha_per_topic = 7});
  check_refused(loading(good), {"alpha", "expected 7"});
}

TEST_CASE("runs of each format version open whole") {
  const auto version = GENERATE(1, 2, 3, 4);
  const auto check = [&](auto run, const std::string& name) {
    const Scratch scratch;
    std::filesystem::copy(concat(BAYESTEXT_SOURCE "/tests/saved/", version, '/', name),
                          scratch / "old");
    io::load(scratch / "old", run);
    CHECK(run.fit.posterior.draws() == 2);
    CHECK_THAT(run.model.log_joint(), WithinRel(run.fit.trace["log_joint"][9], 1e-5));
    // Format 2 alone held which components a trace follows, and the model knows that.
    auto old = arrays_in(scratch.bytes("old"));
    std::erase_if(old, [](const std::string& array) { return array.contains("trace/components"); });
    CHECK(std::ranges::includes(arrays_in(saved_bytes(run)), old));
  };
  check(TinyEventRun(), "event_run.bin");
  check(TinyPostRun(), "post_run.bin");
}

TEST_CASE("each input of the fuzzing corpus gives a result or a refusal") {
  const Scratch scratch;
  for (const auto& group :
       std::filesystem::directory_iterator(BAYESTEXT_SOURCE "/tests/fuzz/corpus")) {
    for (const auto& file : std::filesystem::directory_iterator(group)) {
      std::filesystem::copy(file, scratch / "kept",
                            std::filesystem::copy_options::overwrite_existing);
      INFO(file.path());
      CHECK_NOTHROW(
          feed(group.path().filename().string(), scratch / "input", scratch.bytes("kept")));
    }
  }
}

}  // namespace bayestext::test
