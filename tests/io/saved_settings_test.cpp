#include "fuzz/targets.hpp"
#include "support/check.hpp"
#include "support/data.hpp"
#include "support/files.hpp"
#include "support/own_priors.hpp"
#include "support/saved_runs.hpp"

#include <bayestext/documents/document_model.hpp>
#include <bayestext/events/conflict.hpp>

#include <sys/mman.h>

#include <memory>

namespace bayestext::test {
namespace {

/// A run of `make(saved)` must load into its like, and not into `make(other)`.
template <class Options, class Make>
void check_other_refused(const Make& make, const Options& saved, const Options& other,
                         std::initializer_list<std::string> parts) {
  const Scratch scratch;
  auto model = make(saved);
  run(model, {.sweeps = 4});
  io::save(scratch / "run", model);
  model = make(saved);
  CHECK_NOTHROW(io::load(scratch / "run", model));
  model = make(other);
  check_refused([&] { io::load(scratch / "run", model); }, parts);
}

template <class Options, class Make>
auto refusals_of(Make make) {
  return [=](const Options& saved, const Options& other, std::initializer_list<std::string> parts) {
    check_other_refused(make, saved, other, parts);
  };
}

/// Saves a copy from read-only memory, where a write to any member would end the test.
template <class Object>
void save_read_only(const Object& object) {
  void* const pages =
      mmap(nullptr, sizeof(Object), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  const Object* const copy = std::construct_at(static_cast<Object*>(pages), object);
  REQUIRE(mprotect(pages, sizeof(Object), PROT_READ) == 0);
  const Scratch scratch;
  io::save(scratch / "object", *copy);
  REQUIRE(mprotect(pages, sizeof(Object), PROT_READ | PROT_WRITE) == 0);
  std::destroy_at(copy);
  munmap(pages, sizeof(Object));
}

}  // namespace

TEST_CASE("a run of other Dirichlet priors is refused by name") {
  const auto topics = refusals_of<DirichletOptions>(
      [](const DirichletOptions& options) { return Lda(gappy_panel(), Dirichlet(options)); });
  topics({2, 1}, {2}, {"prior/alpha fixed; expected it learned"});
  topics({2}, {2, 7}, {"alpha", "expected 7"});
  topics({2}, {.components = 2, .alpha_prior = {1, 3}}, {"alpha/prior/rate = 1; expected 3"});
  topics({2}, {.components = 2, .symmetric = true}, {"symmetric"});

  const auto words = refusals_of<DirichletWordsOptions>([](const DirichletWordsOptions& options) {
    return Lda(make_corpus({"a b"}), Dirichlet({2}), DirichletWords(options));
  });
  words({{0.5}}, {}, {"beta_topic fixed"});
  words({}, {.beta_prior = {2, 1}}, {"beta_topic/prior/shape = 1; expected 2"});
  words({.extra = {{"a", 1, 2}}}, {}, {"prior of 2 for \"a\" in component 1; expected 0"});
  words({}, {.extra = {{"b", 0, 3}}}, {"prior of 0 for \"b\" in component 0; expected 3"});
}

TEST_CASE("a run of other guidance is refused by name") {
  const auto refused = refusals_of<Guidance>([](const Guidance& guidance) {
    return make_lda(make_corpus({"a b", "c"}).with_labels({"", "x"}),
                    {.topics = 2, .guidance = guidance});
  });
  const std::vector<Seed> seeds{{"x", "a"}};
  refused({.seeds = seeds}, {}, {"names = {x}; expected {}"});
  refused({.seeds = seeds}, {.seeds = {{"x", "b"}}}, {"\"a\" in component 0"});
  refused({.seeds = seeds, .anchor_weight = 0},
          {.seeds = seeds, .word_weight = 4, .anchor_weight = 0}, {"prior of 5", "expected 4"});
  refused({.seeds = seeds}, {.seeds = seeds, .document_weight = 4}, {"guides", "seeds"});
  refused({.seeds = seeds}, {.seeds = seeds, .label_weight = 101}, {"guides", "labels"});
}

TEST_CASE("a run of another gate is refused by name") {
  const auto beta = refusals_of<BetaGateOptions>([](const BetaGateOptions& options) {
    return Jti(gappy_panel(), jti_prior({1, 1}, BetaGate(options)));
  });
  beta({.gamma_b = 1}, {}, {"gamma_b fixed"});
  beta({}, {.gamma_prior = {1, 2}}, {"gamma_a/prior/rate = 1; expected 2"});

  const auto logistic = refusals_of<LogisticGateOptions>([](const LogisticGateOptions& options) {
    return make_logistic_jti(gappy_panel(), {1, 1}, options);
  });
  logistic({.intercept = 1}, {.intercept = 2}, {"intercept = 1; expected 2"});
  logistic({.intercept = 1}, {}, {"intercept fixed"});
  logistic({}, {.prior_variance = 9}, {"intercept/prior/variance = 4; expected 9"});
  logistic({{position_feature()}}, {}, {"intercept, position; expected intercept"});
  logistic({{position_feature()}}, {{term_feature("position", is_mark)}}, {"position/values"});
}

TEST_CASE("a run of another walk or noise is refused by name") {
  const auto walk = refusals_of<RandomWalkOptions>([](const RandomWalkOptions& options) {
    return SmoothedEvents(gappy_panel(), LogisticNormal({.components = 2}, RandomWalk(options)));
  });
  walk({.global = {{0, 1}}}, {.global = {{0, 2}}}, {"alpha[1] = 1; expected 2"});
  walk({}, {.global = {{0, 2}}}, {"global/alpha learned"});
  walk({}, {.global = {.alpha_variance = 1}}, {"alpha/prior/variance = 100; expected 1"});
  walk({}, {.first_variance = 1}, {"first_variance = 100; expected 1"});
  walk({}, {.tau2_prior = {1, 1}}, {"tau2/prior/value = 0.01; expected 1"});
  walk({.tau2 = 0.01}, {}, {"tau2 fixed"});

  const auto noise = refusals_of<LogisticNormalOptions>([](const LogisticNormalOptions& options) {
    return SmoothedEvents(gappy_panel(), LogisticNormal(options, RandomWalk()));
  });
  noise({2, 0.5}, {2}, {"sigma2 fixed"});
  noise({2}, {.components = 2, .sigma2_prior = {5, 1}}, {"sigma2/prior/strength = 1; expected 5"});
}

TEST_CASE("a model for new documents loads without its corpus or its hyperpriors") {
  const DocumentRecipe recipe{
      {.topics = 2, .intentions = 2, .intention_guidance = {.seeds = {{"agree", "yes"}}}},
      NamedSwitch{.features = {{"seed", std::nullopt}}}};
  LogisticGateOptions gate = recipe.logistic->options(recipe.options.intention_guidance);
  gate.prior_variance = 1;
  const Corpus corpus = make_corpus({"yes a b", "c c"});
  auto model = make_logistic_jti(corpus, recipe.options, gate, test_chain());
  const Posterior posterior = fit(model, {.sweeps = 10}).posterior;
  const DocumentModel saved(recipe, Inferrer(model.prior(), posterior));
  const Scratch scratch;
  io::save(scratch / "model", saved);
  DocumentModel loaded;
  io::load(scratch / "model", loaded);
  CHECK((loaded.infer(corpus)[0].shares == saved.infer(corpus)[0].shares).all());
  save_read_only(saved);
}

TEMPLATE_TEST_CASE("a trace of format version 1 knows its components", "", TinyEventRun,
                   TinyPostRun) {
  TestType old;
  io::load(concat(BAYESTEXT_SOURCE "/tests/saved/1/",
                  std::same_as<TestType, TinyEventRun> ? "event_run.bin" : "post_run.bin"),
           old);
  const Eigen::ArrayXd second = old.fit.trace["alpha[1]"];
  old.fit.trace.relabel({1, 0, 2, 3});
  CHECK((old.fit.trace["alpha[0]"] == second).all());
}

TEST_CASE("in every format, only the entries for each component follow them") {
  Admixture model(gappy_panel(), OddNames({.components = 2, .alphas = {1, 2}}),
                  DirichletWords({{0.5}}));
  const Scratch scratch;
  io::save(scratch / "fit", fit(model, {.sweeps = 2}));
  std::string bytes = scratch.bytes("fit");
  bytes[8] = static_cast<char>(GENERATE(1, 2, 3));
  Fit loaded = start_fit(model);
  io::load(scratch.write("fit", with_checksum(bytes)), loaded);
  loaded.trace.relabel({1, 0});
  check_near(loaded.trace.table().row(1).tail(8), {11, 12, 13, 14, 2, 1, 2, 1}, 0);
}

TEST_CASE("saving writes to no member") {
  TinyEventRun events;
  events.advance({});
  save_read_only(events);
  TinyPostRun posts;
  posts.advance({});
  save_read_only(posts);
  save_read_only(make_jti(gappy_panel(), {2, 2}));
  save_read_only(Dispute{{"A", "B"}, make_date(2001, 1, 1), make_date(2002, 1, 1), 4});
  save_read_only(DocumentRecipe());
}

TEST_CASE("saving does not write back the words' prior, which lies outside its object") {
  /// Changes the prior as soon as it has been read.
  struct Meddler : State::Store {
    DirichletWords words;

    Index open(const std::string& name, State::Type /*type*/, Index count) override {
      if (name == "beta_topic") words.counts().set_per_word({0, 1}, 7);
      return count;
    }
    void transfer(std::span<std::byte> /*bytes*/) override {}
    [[nodiscard]] Index arrays() const override { return 0; }
  } store;
  store.words.attach(Vocabulary::numbered(2), {{"topic", {0, 1}}});
  State state(store, false);
  store.words.state(state);
  CHECK(store.words.counts().per_word(0) == 7);
}

}  // namespace bayestext::test
