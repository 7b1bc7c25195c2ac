#pragma once

#include <bayestext/priors/capabilities.hpp>
#include <bayestext/priors/refinement.hpp>

#include <Eigen/Core>

#include <concepts>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How a context chooses among components. Const members are called from several threads at once.
template <class Prior>
concept ContextPrior = std::copyable<Prior> &&
                       requires(const Prior fixed, const Context& context, std::span<float> out) {
                         { fixed.components() } -> std::convertible_to<Index>;
                         // The next token's component given all other tokens, up to a factor.
                         fixed.weights(context, out);
                         // The log probability of one sequence of components with the context's
                         // counts.
                         { fixed.log_prob(context) } -> std::convertible_to<double>;
                       };

namespace detail {

template <class Prior>
consteval bool is_whole_prior() {
  static_assert(
      requires { Prior::capabilities; } ||
          (Attaches<Prior> == Updates<Prior> && Updates<Prior> == Reports<Prior>),
      "the prior has only some of attach, update and report; expected it to list its "
      "optional members, as in: static constexpr auto capabilities = Has::attach;");
  return has_what_it_declares<Prior>();
}

}  // namespace detail

/// Refinement: the policy reads a context's `token` and `assignments`.
template <class Policy>
concept UsesTokens = Policy::uses_tokens;

/// Refinement: the weights ignore the counts, so a sweep asks for them once.
template <class Prior>
concept FixedWeights =
    static_cast<bool>(Prior::fixed_weights) && !detail::lapsed::FixedWeights<Prior>;

namespace detail {

template <class Prior>
using GateOf = std::remove_cvref_t<decltype(std::declval<const Prior&>().gate())>;
template <class Prior>
using FirstOf = std::remove_cvref_t<decltype(std::declval<const Prior&>().first())>;
template <class Prior>
using SecondOf = std::remove_cvref_t<decltype(std::declval<const Prior&>().second())>;

// These have the members of a refinement, which may have lapsed.
template <class Prior>
concept HasPseudoCounts = requires(const Prior prior) {
  { prior.pseudo_counts() } -> std::convertible_to<const Eigen::ArrayXd&>;
};
template <class Gate>
concept HasBetaSwitch = requires(const Gate gate) { gate.beta_switch(); };
template <class Gate>
concept HasSecondOdds = requires(const Gate gate, Index token) { gate.second_odds(token); };
template <class Prior>
concept HasUrns = HasPseudoCounts<Prior> ||
                  (HasPseudoCounts<FirstOf<Prior>> && HasPseudoCounts<SecondOf<Prior>> &&
                   (HasBetaSwitch<GateOf<Prior>> || HasSecondOdds<GateOf<Prior>>));

template <class Gate>
concept FastGate = (UsesTokens<Gate> && HasSecondOdds<Gate> && !lapsed::SecondOdds<Gate>) ||
                   (!UsesTokens<Gate> && HasBetaSwitch<Gate> && !lapsed::BetaSwitch<Gate>);

}  // namespace detail

/// Refinement: each weight is the count plus a pseudo-count that all contexts share, plus the
/// context's own `guides` if the prior has any.
template <class Prior>
concept PseudoCounts = detail::HasPseudoCounts<Prior> && !detail::lapsed::PseudoCounts<Prior>;

/// A row of extra pseudo-counts for each context, or null.
template <PseudoCounts Prior>
const Rows<float>* guides_of(const Prior& prior) {
  if constexpr (requires { prior.guides(); }) {
    return prior.guides();
  } else {
    return nullptr;
  }
}

/// Refinement: a switch over two priors in pseudo-count form, whose gate is a Beta or depends on
/// the token alone.
template <class Prior>
concept SwitchedPseudoCounts =
    PseudoCounts<detail::FirstOf<Prior>> && PseudoCounts<detail::SecondOf<Prior>> &&
    detail::FastGate<detail::GateOf<Prior>> && !detail::lapsed::Parts<Prior>;

/// Either of those two forms.
template <class Prior>
concept CountsPlusPseudoCounts = PseudoCounts<Prior> || SwitchedPseudoCounts<Prior>;

/// Refinement: contexts have no state but their counts, so a copy that is attached to new documents
/// applies to them.
template <class Prior>
concept CountsOnly = detail::HasUrns<Prior> || Prior::counts_only;

/// The prior has latent variables for each context, which `redraw` samples given the counts.
template <class Prior>
concept Redraws =
    requires(Prior prior, const Context& context, Rng& rng) { prior.redraw(context, rng); };

/// A fitted prior gives another one for documents that it has not seen.
template <class Prior>
concept Converts = !detail::lapsed::ForNewDocuments<Prior> &&
                   requires(const Prior prior) { prior.for_new_documents(); };

/// That one, or else a copy.
template <ContextPrior Prior>
auto for_new_documents_of(const Prior& prior) {
  if constexpr (Converts<Prior>) {
    return prior.for_new_documents();
  } else {
    return prior;
  }
}

/// A prior without a `families` member has one family, of "component"s.
template <ContextPrior Prior>
std::vector<Family> families_of(const Prior& prior) {
  if constexpr (requires { prior.families(); }) {
    return prior.families();
  } else {
    return {{"component", {0, prior.components()}}};
  }
}

/// The weights scaled to sum to 1.
template <ContextPrior Prior>
void probabilities_of(const Prior& prior, const Context& context, std::span<float> out) {
  prior.weights(context, out);
  normalise(out);
}

template <class Prior>
concept HasShares = requires(const Prior prior, const Context& context, std::span<float> out) {
  prior.shares(context, out);
};

/// The context's expected shares, given the sampler's state. They follow the weights, unless the
/// prior says otherwise, as one must whose weights hold a response's likelihood.
template <ContextPrior Prior>
void shares_of(const Prior& prior, const Context& context, std::span<float> out) {
  if constexpr (HasShares<Prior>) {
    prior.shares(context, out);
  } else {
    prior.weights(context, out);
  }
  normalise(out);
}

/// The sum of `log_prob` over a run of contexts. A prior may overload it with a quicker one.
template <ContextPrior Prior>
double log_prob_of_contexts(const Prior& prior, const Contexts& contexts, Range own) {
  double sum = 0;
  for (Index c = own.begin; c < own.end; ++c) sum += prior.log_prob(contexts[c]);
  return sum;
}

template <class Prior>
concept DrawsShares = requires(const Prior prior, const Context& context, Rng& rng,
                               std::span<float> out) { prior.draw_shares(context, rng, out); };

/// A draw of the context's shares, given the sampler's state.
template <ContextPrior Prior>
void draw_shares_of(const Prior& prior, const Context& context, Rng& rng, std::span<float> out) {
  if (detail::lapsed::DrawShares<Prior>) {
    fail("the prior replaces weights and inherits draw_shares; expected a draw_shares of its own");
  }
  prior.draw_shares(context, rng, out);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
