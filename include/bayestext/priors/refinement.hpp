#pragma once

// A refinement is a member that stands in for another, as `pseudo_counts` does for `weights`. It
// speaks for the class that declares it, so it lapses in a derived one that replaces the other.

#include <bayestext/priors/update.hpp>

#include <concepts>
#include <span>
#include <type_traits>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A flag that is true, and lapses as a member function would. A plain `bool` has no class to tell.
template <class Class>
struct DeclaredIn {
  using Owner = Class;
  constexpr operator bool() const { return true; }
};

namespace detail {

/// The class that declares a member. The second form picks the const one among overloads.
template <class Class, class Member>
Class owner_of(Member Class::*);
template <class Class, class Result, class... Arguments>
Class owner_of(Result (Class::*)(Arguments...) const);

/// Takes a member of `Class` or its bases. `Signature` picks among overloads and templates.
template <class Class, class Signature>
struct MemberOf {
  template <class Base, class Member>
    requires std::is_base_of_v<Base, Class>
  static void take(Member Base::*);
  static void take(Signature Class::*);
};

template <class Prior, class Base>
concept ReplacesWeights = !std::same_as<Prior, Base> && !requires {
  MemberOf<Base, void(const Context&, std::span<float>) const>::take(&Prior::weights);
};

template <class Gate, class Base>
concept ReplacesFirstProbability = !std::same_as<Gate, Base> && !requires {
  MemberOf<Base, double(const Context&, Index) const>::take(&Gate::first_probability);
};

template <class Process, class Base>
concept ReplacesMean = !std::same_as<Process, Base> && !requires {
  MemberOf<Base, std::span<const float>(Index) const>::take(&Process::mean);
};

/// Each is false if the member is missing, or if its class cannot be told.
namespace lapsed {

template <class P>
concept FixedWeights = ReplacesWeights<P, typename decltype(P::fixed_weights)::Owner>;
template <class P>
concept PseudoCounts = ReplacesWeights<P, decltype(owner_of(&P::pseudo_counts))>;
template <class P>
concept Parts = ReplacesWeights<P, decltype(owner_of(&P::gate))>;
template <class P>
concept DrawShares = ReplacesWeights<P, decltype(owner_of(&P::draw_shares))>;
template <class P>
concept ForNewDocuments = ReplacesWeights<P, decltype(owner_of(&P::for_new_documents))>;
template <class P>
concept Relabel = ReplacesWeights<P, decltype(owner_of(&P::relabel))>;

template <class G>
concept BetaSwitch = ReplacesFirstProbability<G, decltype(owner_of(&G::beta_switch))>;
template <class G>
concept SecondOdds = ReplacesFirstProbability<G, decltype(owner_of(&G::second_odds))>;
template <class G>
concept DrawFirstProbability =
    ReplacesFirstProbability<G, decltype(owner_of(&G::draw_first_probability))>;

/// An argument for `draw_means`, which is a template.
using MeanVisitor = void (*)(std::span<const float>);

template <class M>
concept DrawMeans = ReplacesMean<M, decltype(owner_of(&M::template draw_means<MeanVisitor>))>;
template <class M>
concept Predict = ReplacesMean<M, decltype(owner_of(&M::predict))>;
template <class M>
concept Shift = ReplacesMean<M, decltype(owner_of(&M::shift))>;
template <class M>
concept Tau2 = ReplacesMean<M, decltype(owner_of(&M::tau2))>;

}  // namespace lapsed
}  // namespace detail
}  // namespace bayestext::inline BAYESTEXT_WIDTH
