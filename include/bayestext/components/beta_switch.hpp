#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/special.hpp>

#include <concepts>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How many of a context's tokens are in each of two families of components.
struct FamilyCounts {
  Count first = 0;
  Count second = 0;
};

inline FamilyCounts family_counts(std::span<const Count> counts, Index split) {
  return {as_array(counts.first(split)).sum(), as_array(counts.subspan(split)).sum()};
}

struct SwitchDraw {
  bool first = true;
  /// Counted from 0 within the chosen family.
  Index component = 0;
};

/// Turns two families' weights, which lie side by side in `weights`, into one distribution that
/// gives the first `split` of them `first_probability` in all.
template <std::floating_point Real>
void gate_weights(double first_probability, Index split, std::span<Real> weights) {
  normalise(weights.first(split), first_probability);
  normalise(weights.subspan(split), 1 - first_probability);
}

/// A switch between two families whose probability, Beta(a, b) in each context, is integrated out.
class BetaSwitch {
 public:
  BetaSwitch(double a, double b)
      : a_(require_prior("the switch prior a", a)), b_(require_prior("the switch prior b", b)) {}

  [[nodiscard]] double a() const { return a_; }
  [[nodiscard]] double b() const { return b_; }

  /// The probability that the context's next token is in the first family.
  [[nodiscard]] double first_probability(FamilyCounts counts) const {
    return (counts.first + a_) / (counts.first + counts.second + a_ + b_);
  }

  /// The log probability of one sequence of switches with these counts.
  [[nodiscard]] double log_prob(FamilyCounts counts) const {
    return log_rising(a_, counts.first) + log_rising(b_, counts.second) -
           log_rising(a_ + b_, counts.first + counts.second);
  }

  /// Draws a token's switch and component together. `first` and `second` are the context's weights
  /// within each family, on any scale. `likelihood` is the word's probability in each component,
  /// first family first. None of them, nor `counts`, includes the token itself.
  template <std::floating_point Real, class Engine>
  SwitchDraw draw(FamilyCounts counts, std::vector<Real> first, const std::vector<Real>& second,
                  const std::vector<Real>& likelihood, Engine& engine) const {
    const Index split = require_components("the first family's size", std::ssize(first));
    require_components("the second family's size", std::ssize(second));
    require_size("BetaSwitch: the likelihood", std::ssize(likelihood), split + std::ssize(second));
    std::vector<Real>& weights = first;
    weights.insert(weights.end(), second.begin(), second.end());
    gate_weights(first_probability(counts), split, as_span(weights));
    as_array(as_span(weights)) *= as_array(as_span(likelihood));
    const Index k = draw_categorical(weights, engine);
    return {.first = k < split, .component = k < split ? k : k - split};
  }

 private:
  double a_;
  double b_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
