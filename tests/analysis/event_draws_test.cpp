#include "support/check.hpp"

#include <bayestext/analysis/analysis.hpp>
#include <bayestext/events/code_names.hpp>

namespace bayestext::test {

TEST_CASE("packed logits come back within a small part of their largest change") {
  Rng rng(test_seed());
  const Index size = GENERATE(1, 5, 40);
  Rows<float> rows(30, size);
  for (Index r = 0; r < rows.rows(); ++r) {
    for (Index k = 0; k < size; ++k)
      rows[r][k] = static_cast<float>(r == 0 ? 30 * draw_normal(rng)
                                             : rows[r - 1][k] + (2 * draw_uniform(rng)) - 1);
  }
  std::vector<std::int8_t> bytes(detail::PackedLogits::bytes(rows.rows(), 1, size));
  detail::PackedLogits packer(size);
  std::int8_t* out = bytes.data();
  for (Index r = 0; r < rows.rows(); ++r) packer.pack(rows[r], out);
  CHECK(out == std::to_address(bytes.end()));
  detail::PackedLogits reader(size);
  const std::int8_t* in = bytes.data();
  for (Index r = 0; r < rows.rows(); ++r)
    CHECK((as_array(reader.unpack(in)) - as_array(rows[r])).abs().maxCoeff() < 0.005);
}

TEST_CASE("curves from compact draws are those that the chain itself gives", "[statistical]") {
  Rng rng(test_seed());
  EventCorpus events =
      blank_events({.dyads = 2, .weeks = 12, .events_per_week = 1, .words = 6}, rng);
  auto truth = plant_smoothed_events(events.corpus, {.frames = 2});
  truth.simulate(rng);
  events.corpus = truth.corpus();
  const WordScale scale({{events.corpus.vocabulary()[0], -4}, {events.corpus.vocabulary()[1], 3}},
                        events.corpus.vocabulary());
  const std::vector<WantedCurves> wanted{{0, true}, {1, true, false, true}};
  const auto compare = [&](auto* make) {
    // Each run's curves share their eta, and differ only in what is drawn given that.
    constexpr Index runs = 60;
    Eigen::ArrayXXd gaps;
    for (Index run = 0; run < runs; ++run) {
      auto model = make(events.corpus, {.frames = 2}, {.seed = test_seed(run), .threads = 1});
      std::vector direct{CurveDraws({events, 2, 1, {scale, {events.dyads[1]}, 3}})};
      std::vector compact{EventDraws(events.corpus, 100, scale)};
      const PooledFit pooled_fit = pool({fit(
          model, {.sweeps = 300, .warmup = 200, .start = Start::random}, direct[0], compact[0])});
      const std::vector<Curve> expected = summarise_curves(direct, pooled_fit);
      const std::vector<Curve> made =
          make_curves(events, compact, pooled_fit, wanted, {.forecast = 3, .seed = test_seed(run)});
      REQUIRE(made.size() == expected.size());
      gaps.resize(runs, 2 * std::ssize(made));
      gaps.row(run).setZero();
      for (Index i = 0; i < std::ssize(made); ++i) {
        REQUIRE(made[i].quantity == expected[i].quantity);
        for (const auto& [a, b] : std::views::zip(made[i].points, expected[i].points)) {
          gaps(run, 2 * i) += (a.mean - b.mean) / 15;
          gaps(run, (2 * i) + 1) += ((a.upper - a.lower) - (b.upper - b.lower)) / 15;
        }
      }
    }
    testing::Verdict verdict;
    for (Index i = 0; i < gaps.cols(); ++i)
      verdict.add_mean_zero(concat("gap ", i), gaps.col(i), 2e-4);
    check_passes(verdict);
  };
  compare(&make_smoothed_events<>);
  compare(&make_vanilla_events<>);
}

TEST_CASE("the busiest dyads get curves where not all fit") {
  EventLog log;
  for (int dyad = 0; dyad < 10; ++dyad) {
    for (int i = 0; i <= dyad; ++i)
      log.add(make_date(2021, 1, 4) + std::chrono::weeks(i), concat('A', dyad), "B", "w");
  }
  const EventCorpus events = make_event_corpus(log);
  const auto count = [&](const CurveChoice& choice, bool WantedCurves::* kind) {
    return std::ranges::count_if(choose_curves(events, choice), kind);
  };
  CHECK(count({2, true}, &WantedCurves::frames) == 10);
  CHECK(count({.frames = 2, .has_scale = true, .rows = 600}, &WantedCurves::score) == 10);
  const std::vector<WantedCurves> few =
      choose_curves(events, {.frames = 2, .has_scale = true, .dyads = {{"A0", "B"}}, .rows = 120});
  REQUIRE(few.size() == 3);
  CHECK((few[0].frames && few[1].series == 8 && !few[1].rate && few[2].rate && !few[2].frames));
}

TEST_CASE("carried tokens keep their components, and new ones follow their words") {
  Rng rng(test_seed());
  const Corpus earlier = make_corpus({"a a b gone", "b c"});
  const Corpus longer = make_corpus({"b new a a", "c b", "c"});
  const std::vector<std::optional<Index>> same{0, 1, {}};
  const std::vector carried =
      carried_assignments(longer, same, earlier, std::vector<Component>{2, 0, 1, 1, 2, 1}, 3, rng);
  CHECK((carried[0] == 1 && carried[2] == 2 && carried[3] == 0 && carried[4] == 1 &&
         carried[5] == 2));
  CHECK(std::ranges::max(carried) < 3);
}

TEST_CASE("event codes get names only where their scheme is clear") {
  const auto scheme = [](const char* codes) { return scheme_of_codes(make_corpus({codes})); };
  CHECK(scheme("023 223 212") == CodeNames::weis);
  CHECK(scheme("036 046 1823") == CodeNames::cameo);
  CHECK(scheme("031 042") == CodeNames::none);
  CHECK(scheme("11 12 21") == CodeNames::none);
  CHECK(code_names(CodeNames::cameo).at("190") == "fight");
  CHECK(code_names(CodeNames::weis).at("223") == "military clash");
}

}  // namespace bayestext::test
