#pragma once

#include <bayestext/components/beta_switch.hpp>
#include <bayestext/components/dirichlet_concentration.hpp>
#include <bayestext/priors/context_prior.hpp>
#include <bayestext/priors/moves/relabel.hpp>

#include <Eigen/Core>

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How a context chooses between two families. The first holds the components below `split`.
template <class Policy>
concept Gate =
    std::copyable<Policy> &&
    requires(Policy gate, const Policy fixed, const Corpus& corpus, const Context& context,
             Index split, Update& update, Parameters& parameters) {
      gate.attach(corpus);
      { fixed.first_probability(context, split) } -> std::convertible_to<double>;
      { fixed.log_prob(context, split) } -> std::convertible_to<double>;
      gate.update(update, split);
      fixed.report(parameters);
    };

struct BetaGateOptions {
  /// The Beta prior's pseudo-counts for the first and second family. Each is learned if left out.
  std::optional<double> gamma_a = {};
  std::optional<double> gamma_b = {};
  Gamma gamma_prior = {};
};

/// The first family's share is Beta(gamma_a, gamma_b) in each context, integrated out.
class BetaGate {
 public:
  explicit BetaGate(const BetaGateOptions& options = {})
      : options_(options),
        switch_(require_prior("gamma_a", options.gamma_a.value_or(4)),
                require_prior("gamma_b", options.gamma_b.value_or(1))) {
    options.gamma_prior.check("gamma_prior");
  }

  [[nodiscard]] const BetaSwitch& beta_switch() const { return switch_; }

  void attach(const Corpus& /*corpus*/) {}

  [[nodiscard]] double first_probability(const Context& context, Index split) const {
    return switch_.first_probability(family_counts(context.counts, split));
  }

  /// Draws psi given the counts.
  double draw_first_probability(const Context& context, Index split, Rng& rng) const {
    const auto [first, second] = family_counts(context.counts, split);
    return std::exp(draw_log_beta(first + switch_.a(), second + switch_.b(), rng));
  }

  [[nodiscard]] double log_prob(const Context& context, Index split) const {
    return switch_.log_prob(family_counts(context.counts, split));
  }

  void update(Update& update, Index split) {
    if ((options_.gamma_a && options_.gamma_b) || !update.learns()) return;
    const Eigen::ArrayXd gamma = gammas();
    const Eigen::ArrayXd evidence =
        update.sum(3, [&](const Block& block, Rng& rng, Eigen::ArrayXd& sums) {
          for (Index c = block.contexts.begin; c < block.contexts.end; ++c) {
            const auto [first, second] = family_counts(update.context(c).counts, split);
            add_concentration_evidence(gamma, std::array{first, second}, rng, sums);
          }
        });
    redraw(evidence, update.rng());
  }

  /// Multiplies the learned gammas by their factors; see `rescale_concentration`.
  double rescale(double factor_a, double factor_b) {
    double a = switch_.a();
    double b = switch_.b();
    const double log_ratio =
        (options_.gamma_a ? 0 : rescale_concentration(a, factor_a, options_.gamma_prior)) +
        (options_.gamma_b ? 0 : rescale_concentration(b, factor_b, options_.gamma_prior));
    switch_ = {a, b};
    return log_ratio;
  }

  void simulate(Rng& rng) { redraw(Eigen::ArrayXd::Zero(3), rng); }

  void report(Parameters& parameters) const {
    parameters.add("gamma_a", switch_.a());
    parameters.add("gamma_b", switch_.b());
  }

  void state(State& state) {
    double a = switch_.a();
    double b = switch_.b();
    options_.gamma_prior.same_rule(state, "gamma_a", !options_.gamma_a);
    options_.gamma_prior.same_rule(state, "gamma_b", !options_.gamma_b);
    state.prior("gamma_a", a, !options_.gamma_a);
    state.prior("gamma_b", b, !options_.gamma_b);
    if (state.loading()) switch_ = {a, b};
  }

 private:
  [[nodiscard]] Eigen::ArrayXd gammas() const { return Eigen::ArrayXd{{switch_.a(), switch_.b()}}; }

  void redraw(const Eigen::ArrayXd& evidence, Rng& rng) {
    Eigen::ArrayXd gamma = gammas();
    draw_concentration(gamma, evidence, options_.gamma_prior, false, rng);
    switch_ = {options_.gamma_a.value_or(gamma[0]), options_.gamma_b.value_or(gamma[1])};
  }

  BetaGateOptions options_;
  BetaSwitch switch_;
};

/// A prior of one family whose components can trade places with another's.
template <class Prior>
concept Rescales = requires(Prior prior, const Eigen::ArrayXd& factors) { prior.rescale(factors); };

/// A gate over two priors. The first one's components come first.
template <Gate GatePolicy, ContextPrior First, ContextPrior Second>
class Switch {
 public:
  static_assert(!UsesTokens<First> && !UsesTokens<Second>,
                "only the outermost gate of a Switch can use tokens");
  static_assert(!HasShares<First> && !HasShares<Second>,
                "a Switch scales each family's weights, so they must be its shares");
  static_assert(detail::is_whole_prior<First>() && detail::is_whole_prior<Second>());
  static constexpr bool uses_tokens = UsesTokens<GatePolicy>;

  Switch(GatePolicy gate, First first, Second second, const RelabelOptions& relabel = {})
      : gate_(std::move(gate)),
        first_(std::move(first)),
        second_(std::move(second)),
        relabel_(relabel) {
    require_at_least("the sweeps between relabelling moves", relabel.every, 0);
    require_components("the number of components", components());
  }

  [[nodiscard]] const GatePolicy& gate() const { return gate_; }
  [[nodiscard]] const First& first() const { return first_; }
  [[nodiscard]] const Second& second() const { return second_; }
  [[nodiscard]] Index split() const { return first_.components(); }
  [[nodiscard]] Index components() const { return split() + second_.components(); }

  [[nodiscard]] std::vector<Family> families() const {
    std::vector<Family> all = families_of(first_);
    for (const auto& [kind, range, names] : families_of(second_)) {
      const bool taken = std::ranges::find(all, kind, &Family::kind) != all.end();
      all.push_back(
          {taken ? "second_" + kind : kind, {split() + range.begin, split() + range.end}, names});
    }
    return all;
  }

  void attach(const Corpus& corpus) {
    gate_.attach(corpus);
    attach_to(first_, corpus);
    attach_to(second_, corpus);
  }

  [[nodiscard]] auto for_new_documents() const
    requires Converts<First> || Converts<Second>
  {
    return bayestext::Switch(gate_, for_new_documents_of(first_), for_new_documents_of(second_));
  }

  void redraw(const Context& context, Rng& rng)
    requires Redraws<First> || Redraws<Second>
  {
    if constexpr (Redraws<First>) first_.redraw(first_part(context), rng);
    if constexpr (Redraws<Second>) second_.redraw(second_part(context), rng);
  }

  void weights(const Context& context, std::span<float> out) const {
    first_.weights(first_part(context), out.first(split()));
    second_.weights(second_part(context), out.subspan(split()));
    gate_weights(gate_.first_probability(context, split()), split(), out);
  }

  void draw_shares(const Context& context, Rng& rng, std::span<float> out) const
    requires DrawsShares<First> && DrawsShares<Second>
  {
    draw_shares_of(first_, first_part(context), rng, out.first(split()));
    draw_shares_of(second_, second_part(context), rng, out.subspan(split()));
    if constexpr (!detail::lapsed::DrawFirstProbability<GatePolicy> &&
                  requires { gate_.draw_first_probability(context, split(), rng); }) {
      gate_weights(gate_.draw_first_probability(context, split(), rng), split(), out);
    } else {
      gate_weights(gate_.first_probability(context, split()), split(), out);
    }
  }

  [[nodiscard]] double log_prob(const Context& context) const {
    return gate_.log_prob(context, split()) + first_.log_prob(first_part(context)) +
           second_.log_prob(second_part(context));
  }

  [[nodiscard]] double log_density() const {
    return log_density_of(first_) + log_density_of(second_);
  }

  void update(Update& update) {
    gate_.update(update, split());
    Update first_update = update.part({0, split()});
    update_of(first_, first_update);
    Update second_update = update.part({split(), components()});
    update_of(second_, second_update);
  }

  /// Runs a `Relabelling` if one is due, and returns the order that the model must then put its
  /// components in. Empty for no change.
  std::vector<Index> relabel(Update& update, const DirichletMultinomial& words)
    requires Rescales<First> && Rescales<Second>
  {
    if (relabel_.every == 0 || update.sweep() % relabel_.every != 0 || !update.learns() ||
        (update.phase() == Phase::sampling && !relabel_.after_warmup)) {
      return {};
    }
    Relabelling move(*this, update, words);
    const double accepted = move.run();
    relabel_acceptance_ = accepted;
    return accepted > 0 ? move.order() : std::vector<Index>();
  }

  /// `factors` has one for each alpha and then for the two gammas; see `rescale_concentration`.
  double rescale_all(const Eigen::ArrayXd& factors) {
    double log_ratio = first_.rescale(factors.head(split())) +
                       second_.rescale(factors.segment(split(), second_.components()));
    if constexpr (requires { gate_.rescale(1.0, 1.0); }) {
      log_ratio += gate_.rescale(factors[components()], factors[components() + 1]);
    }
    return log_ratio;
  }

  void simulate(Rng& rng)
    requires Simulates<GatePolicy> && Simulates<First> && Simulates<Second>
  {
    gate_.simulate(rng);
    first_.simulate(rng);
    second_.simulate(rng);
  }

  void report(Parameters& parameters) const {
    const std::vector<Family> all = families();
    gate_.report(parameters);
    parameters.within({all.front().kind, {0, split()}}, [&] { report_of(first_, parameters); });
    parameters.within({all.back().kind, {split(), components()}},
                      [&] { report_of(second_, parameters); });
    if (Rescales<First> && Rescales<Second> && relabel_.every > 0) {
      parameters.add("accepted_relabel", relabel_acceptance_, Role::sampler);
    }
  }

  void state(State& state) {
    state("gate", gate_);
    state_of(first_, state, "first");
    state_of(second_, state, "second");
    state("relabel_acceptance", relabel_acceptance_);
  }

 private:
  [[nodiscard]] Context first_part(const Context& context) const {
    return {context.index, context.counts.first(split())};
  }
  [[nodiscard]] Context second_part(const Context& context) const {
    return {context.index, context.counts.subspan(split())};
  }

  GatePolicy gate_;
  First first_;
  Second second_;
  RelabelOptions relabel_;
  double relabel_acceptance_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
