#pragma once

#include <bayestext/priors/parameters.hpp>
#include <bayestext/priors/update.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The optional members of a prior, a mean process or a word factor. A policy lists its own:
///
///     static constexpr auto capabilities = Has::attach | Has::log_density;
///
/// A model then refuses to compile if one of them is misspelt, or has another signature.
struct Has {
  // clang-format off
  enum Member : std::uint32_t {
    attach = 1U << 0U, update = 1U << 1U, report = 1U << 2U, log_density = 1U << 3U,
    state = 1U << 4U, simulate = 1U << 5U, families = 1U << 6U, shares = 1U << 7U,
    draw_shares = 1U << 8U, pseudo_counts = 1U << 9U, guides = 1U << 10U, fixed_weights = 1U << 11U,
    uses_tokens = 1U << 12U, counts_only = 1U << 13U, for_new_documents = 1U << 14U,
    redraw = 1U << 15U, predict = 1U << 16U, draw_means = 1U << 17U, tau2 = 1U << 18U,
    shift = 1U << 19U
  };
  // clang-format on
};

template <class Policy>
concept Attaches = requires(Policy policy, const Corpus& corpus) { policy.attach(corpus); };
template <class Policy>
concept Updates = requires(Policy policy, Update& update) { policy.update(update); };
template <class Policy>
concept Reports =
    requires(const Policy policy, Parameters& parameters) { policy.report(parameters); };
/// `simulate` redraws everything that is not fixed, from its prior.
template <class Policy>
concept Simulates = requires(Policy policy, Rng& rng) { policy.simulate(rng); };

namespace detail {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BAYESTEXT_REQUIRE(member, use)                                                     \
  static_assert((declared & Has::member) == 0 ||                                           \
                    requires(Policy policy, const Policy fixed, const Corpus& corpus,      \
                             const Context& context, std::span<float> out, Update& update, \
                             Parameters& parameters, State& state, Rng& rng) { use; },     \
                "the policy declares Has::" #member "; expected it to allow " #use)
// NOLINTEND(bugprone-macro-parentheses)

template <class Policy>
consteval bool has_what_it_declares() {
  if constexpr (requires { Policy::capabilities; }) {
    constexpr std::uint32_t declared = Policy::capabilities;
    BAYESTEXT_REQUIRE(attach, policy.attach(corpus));
    BAYESTEXT_REQUIRE(update, policy.update(update));
    BAYESTEXT_REQUIRE(report, fixed.report(parameters));
    BAYESTEXT_REQUIRE(log_density, double{fixed.log_density()});
    BAYESTEXT_REQUIRE(state, policy.state(state));
    BAYESTEXT_REQUIRE(simulate, policy.simulate(rng));
    BAYESTEXT_REQUIRE(families, fixed.families());
    BAYESTEXT_REQUIRE(shares, fixed.shares(context, out));
    BAYESTEXT_REQUIRE(draw_shares, fixed.draw_shares(context, rng, out));
    BAYESTEXT_REQUIRE(pseudo_counts, Eigen::ArrayXd(fixed.pseudo_counts()));
    BAYESTEXT_REQUIRE(guides, fixed.guides());
    BAYESTEXT_REQUIRE(fixed_weights, Policy::fixed_weights);
    BAYESTEXT_REQUIRE(uses_tokens, Policy::uses_tokens);
    BAYESTEXT_REQUIRE(counts_only, Policy::counts_only);
    BAYESTEXT_REQUIRE(for_new_documents, fixed.for_new_documents());
    BAYESTEXT_REQUIRE(redraw, policy.redraw(context, rng));
    BAYESTEXT_REQUIRE(predict, fixed.predict(corpus));
    BAYESTEXT_REQUIRE(draw_means, fixed.draw_means(0, {}, rng, [](std::span<const float>) {}));
    BAYESTEXT_REQUIRE(tau2, fixed.tau2());
    BAYESTEXT_REQUIRE(shift, (fixed.can_shift(), policy.shift(update, fixed.log_shift_ratios({}))));
  }
  return true;
}

#undef BAYESTEXT_REQUIRE

}  // namespace detail

// These call an optional member if the policy has it.

template <class Policy>
void attach_to(Policy& policy, const Corpus& corpus) {
  if constexpr (Attaches<Policy>) policy.attach(corpus);
}

template <class Policy>
void update_of(Policy& policy, Update& update) {
  if constexpr (Updates<Policy>) policy.update(update);
}

template <class Policy>
void report_of(const Policy& policy, Parameters& parameters) {
  if constexpr (Reports<Policy>) policy.report(parameters);
}

template <class Policy>
void state_of(Policy& policy, State& state, std::string_view name) {
  // What a policy learns must be saved.
  if constexpr (Stateful<Policy> || Updates<Policy>) state(name, policy);
}

/// The log density of a policy's latent variables given its hyperparameters.
template <class Policy>
double log_density_of(const Policy& policy) {
  if constexpr (requires { policy.log_density(); }) return policy.log_density();
  return 0;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
