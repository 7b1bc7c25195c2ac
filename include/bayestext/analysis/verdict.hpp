#pragma once

#include <bayestext/analysis/pooling.hpp>
#include <bayestext/analysis/seed_error.hpp>

#include <algorithm>
#include <iomanip>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// "topics" or "frames", or "components" if there are several kinds.
inline std::string plural_of_components(const PooledFit& fit) {
  const std::vector<Family>& families = fit.posterior().families();
  return (families.size() == 1 ? families.front().kind : "component") + 's';
}

/// A result, still without numbers, that has some for each stable component: "the topics' shares".
inline Published of_stable_components(const PooledFit& fit, const std::string& what) {
  const bool some = (fit.stability < stable_from).any();
  return {.name = concat("the ", some ? "stable " : "", plural_of_components(fit), "' ", what),
          .pools_chains = fit.modes.size() == 1,
          .is_share = true};
}

/// Says in plain sentences which of a fit's results another seed would reproduce, and what would
/// help the others.
class SeedVerdict {
 public:
  /// `results` are what is published beside the components and their overall shares.
  explicit SeedVerdict(const PooledFit& fit, std::vector<Published> results = {})
      : fit_(&fit), results_(std::move(results)) {
    Published shares = of_stable_components(fit, "overall shares");
    for (Index k = 0; k < fit.stability.size(); ++k) {
      (fit.is_stable(k) ? stable_ : unstable_).push_back(fit.posterior().name(k));
      if (fit.is_stable(k) || fit.chains() == 1)
        shares.error.add(fit.overall_share_draws(k), fit.averaged_chains(k));
    }
    results_.insert(results_.begin(), shares);
    std::erase_if(results_, [](const Published& own) { return own.error.empty(); });
  }

  [[nodiscard]] const std::vector<Published>& results() const { return results_; }

  /// Whether another seed would reproduce everything.
  [[nodiscard]] bool is_good() const {
    return can_judge() && unstable_.empty() &&
           std::ranges::all_of(results_, &Published::reproducible);
  }

  [[nodiscard]] std::vector<std::string> sentences(bool with_advice = true) const {
    std::vector<std::string> all;
    if (!can_judge()) {
      all.emplace_back("There are too few draws after warm-up to say what depends on the seed.");
      if (with_advice)
        all.push_back(concat("Run at least ", std::max(2 * sweeps(), full_run), " sweeps."));
      return all;
    }
    if (fit_->chains() == 1) {
      all.emplace_back(
          "One chain cannot show which results another seed would reproduce; that takes several.");
    } else {
      describe_components(all);
      for (const Published& result : results_) all.push_back(describe(result));
    }
    if (with_advice && !is_good()) advise(all);
    return all;
  }

 private:
  /// Up to about this many sweeps, the components that a chain finds get better fast.
  static constexpr Index full_run = 500;

  [[nodiscard]] Index sweeps() const { return fit_->traces.front().sweeps(); }
  [[nodiscard]] Index kept_sweeps() const { return sweeps() - fit_->traces.front().warmup(); }
  [[nodiscard]] bool can_judge() const { return fit_->draws_per_chain() >= 4; }

  static std::string listed(const std::vector<std::string>& names) {
    const Index shown = std::min<Index>(std::ssize(names) - 1, 20);
    const Index rest = std::ssize(names) - shown;
    return concat(joined(std::span(names).first(shown)), shown > 0 ? " and " : "",
                  rest > 1 ? concat(rest, " more") : names.back());
  }

  void describe_components(std::vector<std::string>& all) const {
    const std::string kind = plural_of_components(*fit_);
    const bool most = (fit_->stability >= stable_from && fit_->stability < 1).any();
    const std::string finders =
        fit_->chains() == 2 ? "both chains"
                            : concat(most ? "most of the " : "all ", fit_->chains(), " chains");
    if (unstable_.empty()) {
      all.push_back(concat("Rely on all the ", kind, ": ", finders,
                           " found them, so another seed should too."));
    } else if (stable_.empty()) {
      all.push_back(concat("Do not rely on any of the ", kind, ": too few of the ", fit_->chains(),
                           " chains found the same ones."));
    } else {
      all.push_back(concat("Rely on ", stable_.size(), " of the ", fit_->stability.size(), ' ',
                           kind, ", which ", finders,
                           " found, so that another seed should too: ", listed(stable_), '.'));
      all.push_back(concat("Another seed may not find the rest: ", listed(unstable_), '.'));
    }
  }

  static std::string describe(const Published& result) {
    const std::string deviations = concat(std::setprecision(2), std::max(result.error.gap(), 0.01),
                                          " posterior standard deviations");
    const std::string gap =
        result.is_share
            ? concat(std::setprecision(2), std::max(100 * result.error.absolute_gap(), 0.001),
                     " percentage points (", deviations, ')')
            : deviations;
    return result.reproducible()
               ? concat("Rely on ", result.name, ": another seed would move them by about ", gap,
                        '.')
               : concat("Quote ", result.name,
                        " with their intervals: another seed would move them by about ", gap, '.');
  }

  /// How many times the draws would make a result reproducible, with a margin; none if no number
  /// would.
  [[nodiscard]] std::optional<double> more_draws_for(const Published& result) const {
    const SeedError& error = result.error;
    // Within one mode, all that parts the chains is slow mixing.
    const double within = fit_->modes.size() == 1 ? error.gap() : error.gap_within_chains();
    const double lasting = std::max(std::pow(error.gap(), 2) - (within * within),
                                    std::pow(SeedError::gap_per_error, 2) / result.most_draws);
    const double room = std::pow(0.8 * reproducible_gap, 2) - lasting;
    return room * 50 > within * within ? std::optional(within * within / room) : std::nullopt;
  }

  /// One piece of advice on sweeps, so that none can contradict another.
  void advise(std::vector<std::string>& all) const {
    std::vector<std::string> by_sweeps;
    std::vector<std::string> by_chains;
    double draws = 0;
    double chains = 0;
    bool modes_dominate = fit_->modes.size() > 1;
    for (const Published& result : results_) {
      if (result.reproducible()) continue;
      if (result.error.gap_within_chains() > 0.7 * result.error.gap()) modes_dominate = false;
      if (const auto factor = more_draws_for(result)) {
        by_sweeps.push_back(result.name);
        draws = std::max(draws, *factor);
      } else if (result.pools_chains && fit_->chains() > 1) {
        by_chains.push_back(result.name);
        chains = std::max(chains, std::pow(result.error.gap() / (0.8 * reproducible_gap), 2));
      }
    }
    const bool unstable = fit_->chains() > 1 && !unstable_.empty();
    if (sweeps() < full_run && fit_->modes.size() > 1 && !fit_->continued) {
      all.push_back(concat("This run was short. Start one of at least ", full_run,
                           " sweeps, or leave their number out."));
      return;
    }
    if (!by_sweeps.empty()) {
      // Half of a longer run is warm-up.
      const double total =
          2 * std::max(draws * static_cast<double>(kept_sweeps()), static_cast<double>(sweeps()));
      all.push_back(concat("To steady ", listed(by_sweeps), ", extend the run to ",
                           100 * std::llround(std::ceil(total / 100)), " sweeps."));
    } else if (modes_dominate) {
      all.push_back(concat(
          "The chains have settled on different fits, so more sweeps would change little.",
          unstable ? concat(" Fewer ", plural_of_components(*fit_), " may be more stable.") : ""));
    }
    chains = std::ceil(chains * static_cast<double>(fit_->chains()));
    if (!by_chains.empty() && chains <= limits::chains)
      all.push_back(concat("To steady ", listed(by_chains), ", run ", chains, " chains."));
  }

  const PooledFit* fit_;
  std::vector<Published> results_;
  std::vector<std::string> stable_;
  std::vector<std::string> unstable_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
