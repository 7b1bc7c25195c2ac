#pragma once

#include <bayestext/core/state.hpp>

#include <compare>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A term that speaks for the component of that name.
struct Seed {
  std::string name;
  std::string term;

  auto operator<=>(const Seed&) const = default;

  void state(State& state) {
    state("name", name);
    state("term", term);
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
