// Priors that are derived from others, and replace what a refinement stands in for.

#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/events/forecast_filter.hpp>
#include <bayestext/testing/enumeration.hpp>

#include <limits>

namespace bayestext::test {
namespace {

template <class Base>
struct ForbidsOne : Base {
  explicit ForbidsOne(const Base& base) : Base(base) {}

  void weights(const Context& context, std::span<float> out) const {
    Base::weights(context, out);
    out[1] = 0;
  }
  [[nodiscard]] double log_prob(const Context& context) const {
    return context.counts[1] > 0 ? -std::numeric_limits<double>::infinity()
                                 : Base::log_prob(context);
  }
};

template <class Base>
struct EvenGate : Base {
  [[nodiscard]] static double first_probability(const Context& /*context*/, Index /*split*/) {
    return 0.5;
  }
};

struct ReportsNothing : Dirichlet {
  void report(Parameters& /*parameters*/) const {}
};

struct TemplateWeights : Dirichlet {
  template <class Out>
  void weights(const Context& context, Out out) const;
};

struct OverloadedWeights : Dirichlet {
  void weights(const Context& context, std::span<float> out) const;
  void weights(const Context& context, std::span<double> out) const;
};

struct AddsAnOverload : Dirichlet {
  using Dirichlet::weights;
  void weights(const Context& context, std::span<double> out) const;
};

template <class Base>
struct RenewsPseudoCounts : Base {
  using Base::Base;
  [[nodiscard]] const Eigen::ArrayXd& pseudo_counts() const { return Base::pseudo_counts(); }
};

struct ClaimsFixedWeights : ForbidsOne<Dirichlet> {
  using ForbidsOne::ForbidsOne;
  static constexpr bool fixed_weights = true;
};

struct WrongOdds : LogisticGate {
  [[nodiscard]] float second_odds(Index token) const {
    return 2 * LogisticGate::second_odds(token);
  }
};

struct OtherMean : RandomWalk {
  [[nodiscard]] std::span<const float> mean(Index /*context*/) const { return RandomWalk::mean(0); }
};

using Vanilla = VanillaEvents::PriorPolicy;

static_assert(PseudoCounts<Dirichlet> && SwitchedPseudoCounts<JtiPrior> &&
              SwitchedPseudoCounts<LogisticJti::PriorPolicy>);
static_assert(FixedWeights<Vanilla> && FixedWeights<SmoothedEvents::PriorPolicy> &&
              FixedWeights<AppendixEvents::PriorPolicy>);
static_assert(Shiftable<GlobalMean> && Shiftable<RandomWalk> && !detail::lapsed::Relabel<JtiPrior>);

static_assert(PseudoCounts<ReportsNothing> && PseudoCounts<AddsAnOverload>);
static_assert(!PseudoCounts<TemplateWeights> && PseudoCounts<RenewsPseudoCounts<TemplateWeights>>);
static_assert(!PseudoCounts<OverloadedWeights> &&
              PseudoCounts<RenewsPseudoCounts<OverloadedWeights>>);
static_assert(!FixedWeights<ForbidsOne<Vanilla>> && detail::lapsed::Relabel<ForbidsOne<JtiPrior>>);
static_assert(!SwitchedPseudoCounts<Switch<EvenGate<BetaGate>, Dirichlet, Dirichlet>> &&
              !SwitchedPseudoCounts<Switch<EvenGate<LogisticGate>, Dirichlet, Dirichlet>>);
static_assert(!Shiftable<OtherMean> && detail::lapsed::DrawMeans<OtherMean>);

// A backtest takes these two, and does not compile for a mean without a tau2 of its own.
static_assert(Walks<RandomWalk> && Walks<GlobalMean> && !Walks<OtherMean>);

const Dirichlet three_even({.components = 3, .alpha_per_component = 1});

template <class Prior, class Sampler = AutomaticSweep>
void check_avoids_one(const Prior& prior, const Sampler& sampler = {}) {
  Admixture model(gappy_panel(), prior, DirichletWords(), test_chain(), sampler);
  for (Index sweep = 0; sweep < 30; ++sweep) {
    model.sweep();
    REQUIRE(model.words().counts().total(1) == 0);
  }
}

}  // namespace

TEST_CASE("a derived prior is sampled by its own weights") {
  check_avoids_one(ForbidsOne(three_even));
  check_avoids_one(ForbidsOne(three_even), SparseSweep(2));
  check_avoids_one(ForbidsOne(Vanilla({.components = 3})));
  check_avoids_one(ForbidsOne(JtiPrior(BetaGate(), three_even, three_even)));
  check_avoids_one(Switch(BetaGate(), ForbidsOne(three_even), three_even));
}

TEST_CASE("a derived prior matches exact enumeration", "[statistical]") {
  check_passes(testing::enumeration_test(Admixture(
      make_corpus({"a b a", "b"}), ForbidsOne(three_even), DirichletWords({{0.5}}), test_chain())));
}

TEST_CASE("new documents and intervals do not take a derived prior for its base") {
  Admixture model(gappy_panel(), ForbidsOne(three_even), DirichletWords(), test_chain());
  const Inferrer inferrer(model.prior(), Vocabulary::numbered(1), ComponentTable{{1, 1, 1}});
  const std::vector<std::string> terms(5, inferrer.vocabulary()[0]);
  CHECK(inferrer.infer(terms, {.seed = test_seed()}).shares[1] == 0);
  check_refused([&] { run(model, {.sweeps = 2}, ShareIntervals(model.corpus(), {0, 3})); },
                {"inherits draw_shares"});
}

TEST_CASE("a refinement that disagrees with the weights is refused at construction") {
  const auto refused = [](const auto& prior, const char* name) {
    check_refused([&] { Admixture(gappy_panel(), prior); }, {name, "as by its weights"});
  };
  refused(RenewsPseudoCounts<ForbidsOne<Dirichlet>>(three_even), "pseudo_counts");
  refused(ClaimsFixedWeights(three_even), "fixed_weights");
  refused(Switch(WrongOdds(), three_even, three_even), "gate");
}

}  // namespace bayestext::test
