#include "support/check.hpp"
#include "support/data.hpp"

namespace bayestext::test {

TEST_CASE("the left-to-right estimator gives the known probabilities") {
  Rng rng(1);
  const ComponentTable one{{0.5}, {0.25}, {0.25}};
  const HeldOutScore score{
      left_to_right(Dirichlet({.components = 1}), one, std::vector{0, 1}, 5, rng), 2};
  CHECK_THAT(score.perplexity(), WithinAbs(2.828427, 1e-6));

  const ComponentTable two{{0.9, 0.1}, {0.1, 0.9}};
  const Dirichlet prior({.components = 2, .alpha_per_component = 1});
  CHECK_THAT(std::exp(left_to_right(prior, two, std::vector{0, 0}, 20000, rng)),
             WithinAbs(0.303333, 2e-5));
  // The integral of p^2 (1 - p) over p uniform on (0.1, 0.9).
  check_passes(mean_test((0.728 / 3 - 0.656 / 4) / 0.8, 20000, [&] {
    return std::exp(left_to_right(prior, two, std::vector{0, 0, 1}, 3, rng));
  }));
}

TEST_CASE("a new document's shares match their closed form") {
  const ComponentTable phi{{0.9, 0.1}, {0.1, 0.9}};
  const Dirichlet prior({.components = 2, .alpha_per_component = 1});
  Rng rng(1);
  // E[theta p^2] / E[p^2], where p = 0.1 + 0.8 theta.
  const double exact = (0.01 / 2 + 0.16 / 3 + 0.64 / 4) / (0.01 + 0.16 / 2 + 0.64 / 3);
  CHECK_THAT(infer_shares(prior, phi, std::vector{0, 0}, 100'000, rng)[0], WithinAbs(exact, 0.004));
  check_near(infer_shares(prior, phi, {}, 1, rng), {0.5, 0.5}, 1e-7);
}

TEST_CASE("document completion scores the even tokens, and matches words by their text") {
  auto model = make_lda(make_corpus({"a a b"}), {1, 1, 1});
  const Posterior posterior = fit(model, {.sweeps = 2}).posterior;
  const HeldOutScore score =
      complete_documents(model.prior(), posterior, make_corpus({"b a zzz b b zzz", "", "a"}));
  CHECK(score.tokens == 2);
  CHECK(score.unseen_words == 1);
  CHECK_THAT(score.log_likelihood, WithinAbs(std::log(0.6 * 0.4), 1e-6));
}

TEST_CASE("held-out events get the log of their mean probability over draws") {
  EventLog training;
  training.add(make_date(2021, 1, 4), "A", "B", "x");
  training.add(make_date(2021, 1, 18), "A", "B", "y");
  EventLog heldout;
  heldout.add(make_date(2021, 1, 20), "A", "B", "x");
  heldout.add(make_date(2021, 1, 20), "A", "B", "new");
  heldout.add(make_date(2021, 1, 11), "A", "B", "x");
  heldout.add(make_date(2020, 1, 4), "A", "B", "x");
  heldout.add(make_date(2021, 1, 4), "B", "A", "x");
  const EventCorpus events = make_event_corpus(training);
  auto model = make_smoothed_events(events.corpus, {.frames = 2});
  NewEvents scorer(events, heldout);
  HeldOutTokens plain({{.context = 1, .word = 0}});
  double mean = 0;
  run(model, {.sweeps = 20}, scorer, plain,
      [&](const SmoothedEvents& state, const Progress& progress) {
        std::vector<float> theta(2);
        state.shares(1, theta);
        for (Index k = 0; k < 2 && progress.is_draw; ++k) {
          mean += theta[k] * state.words().counts().predictive(0, k) / 10;
        }
      });
  CHECK_THAT(scorer.score().per_token(), WithinAbs(std::log(mean), 1e-5));
  CHECK_THAT(plain.score().per_token(), WithinAbs(std::log(mean), 1e-5));
  CHECK(scorer.score().tokens == 1);
  CHECK(scorer.score(NewEvents::Kind::new_context).tokens == 1);
  CHECK(scorer.score().unseen_words == 1);
  CHECK(scorer.score().unseen_contexts == 3);
}

}  // namespace bayestext::test
