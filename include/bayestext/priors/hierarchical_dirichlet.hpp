#pragma once

#include <bayestext/components/slice.hpp>
#include <bayestext/priors/dirichlet.hpp>

#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct HierarchicalOptions {
  /// Of gamma, which says how many components share the weight.
  Gamma gamma_prior = {1, 0.1};
  /// Of the sum of the alphas.
  Gamma concentration_prior = {1, 0.1};
};

/// The hierarchical Dirichlet process (Teh et al. 2006), truncated to K components by its weak
/// limit: alpha = concentration * weights, with weights ~ Dirichlet(gamma / K, ..., gamma / K).
/// Components that the data do not need get next to no weight.
class HierarchicalDirichlet : public Dirichlet {
 public:
  static constexpr bool learns_components = true;

  /// It takes the components, names and guides of `start`, and learns the alphas.
  explicit HierarchicalDirichlet(Dirichlet start, const HierarchicalOptions& options = {})
      : Dirichlet(std::move(start)), options_(options) {
    if (fixed())
      fail("alpha is given for a hierarchical Dirichlet process; expected it to be learned");
    options.gamma_prior.check("gamma_prior");
    options.concentration_prior.check("concentration_prior");
  }

  void update(Update& update) {
    if (!update.learns()) return;
    const Eigen::ArrayXd evidence = evidence_of(update);
    const auto log_posterior = [&](double gamma) {
      double sum = options_.gamma_prior.log_density(gamma) -
                   log_rising(gamma, std::lround(evidence.head(components()).sum()));
      for (const double tables : evidence.head(components()))
        sum += log_rising(gamma / static_cast<double>(components()), std::lround(tables));
      return sum;
    };
    gamma_ = slice_sample(
        gamma_, log_posterior, update.rng(),
        {.lower = limits::smallest_prior, .upper = limits::largest_prior, .log_scale = true});
    redraw(evidence, update.rng());
  }

  void simulate(Rng& rng) {
    gamma_ = draw_within_limits(options_.gamma_prior, gamma_, rng);
    redraw(Eigen::ArrayXd::Zero(components() + 1), rng);
  }

  /// Nothing that belongs to one component, since most of them are unused.
  void report(Parameters& parameters) const {
    parameters.add("gamma", gamma_);
    parameters.add("concentration", pseudo_counts().sum());
  }

  void state(State& state) {
    Dirichlet::state(state);
    options_.gamma_prior.same_rule(state, "gamma", true);
    options_.concentration_prior.same_rule(state, "concentration", true);
    state.prior("gamma", gamma_, true);
  }

 private:
  void redraw(const Eigen::ArrayXd& evidence, Rng& rng) {
    const Eigen::ArrayXd tables = evidence.head(components());
    const Gamma concentration{options_.concentration_prior.shape + tables.sum(),
                              options_.concentration_prior.rate + evidence[components()]};
    const double sum = draw_within_limits(concentration, pseudo_counts().sum(), rng);
    // Below the least prior, a component would wait for its first token longer than any run lasts.
    set_alphas((sum * draw_dirichlet(tables + (gamma_ / static_cast<double>(components())), rng))
                   .max(limits::smallest_prior));
  }

  HierarchicalOptions options_;
  double gamma_ = 10;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
