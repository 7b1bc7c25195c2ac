#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/components/dirichlet_concentration.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/special.hpp>
#include <bayestext/priors/context_prior.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct DirichletOptions {
  Index components = 0;
  /// Fixes every component's alpha at this value. Left out, alpha is learned.
  std::optional<double> alpha_per_component = {};
  /// Fixes each component's alpha at its own value.
  std::vector<double> alphas = {};
  /// Learns one alpha for all components.
  bool symmetric = false;
  /// The prior of each learned alpha.
  Gamma alpha_prior = {};
  std::string kind = "topic";
  /// Of the first components.
  std::vector<std::string> names = {};
  /// Gives each context of a corpus a row of its own pseudo-counts, on top of alpha.
  std::function<Rows<float>(const Corpus&)> guides = {};
};

/// theta ~ Dirichlet(alpha) in each context, integrated out.
class Dirichlet {
 public:
  static constexpr auto capabilities = Has::attach | Has::update | Has::report | Has::state |
                                       Has::simulate | Has::families | Has::draw_shares |
                                       Has::pseudo_counts | Has::guides;

  explicit Dirichlet(DirichletOptions options) : options_(std::move(options)) {
    const std::string& kind = options_.kind;
    const Index size = require_components("the number of " + kind + "s", options_.components);
    options_.alpha_prior.check("alpha_prior");
    const double start = std::min(1.0, 5.0 / static_cast<double>(size));
    alpha_.setConstant(size, options_.alpha_per_component.value_or(start));
    if (!options_.alphas.empty()) {
      if (options_.alpha_per_component) fail("alpha is given twice; expected one value or a list");
      require_size("the list of alphas", std::ssize(options_.alphas), size);
      alpha_ = as_array(as_span(options_.alphas));
    }
    for (const double alpha : alpha_) require_prior("alpha per " + kind, alpha);
    if (std::ssize(options_.names) > size) {
      fail("there are ", options_.names.size(), " named ", kind, "s (", joined(options_.names),
           "); expected at most the number of ", kind, "s, ", size);
    }
    tabulate();
  }

  [[nodiscard]] Index components() const { return alpha_.size(); }
  [[nodiscard]] std::vector<Family> families() const {
    return {{options_.kind, {0, components()}, options_.names}};
  }
  [[nodiscard]] const Eigen::ArrayXd& pseudo_counts() const { return alpha_; }
  [[nodiscard]] const Rows<float>* guides() const { return guides_.get(); }

  void attach(const Corpus& corpus) {
    if (!options_.guides) return;
    guides_ = std::make_shared<const Rows<float>>(options_.guides(corpus));
    require_size("a column of the guides", guides_->rows(), corpus.contexts());
    require_size("a row of the guides", guides_->columns(), components());
    for (Index c = 0; c < corpus.contexts(); ++c) {
      for (const double guide : guides(c)) {
        require_between("a guiding pseudo-count", guide, 0, limits::largest_prior);
      }
    }
  }

  void weights(const Context& context, std::span<float> out) const {
    for (Index k = 0; k < components(); ++k) {
      out[k] = static_cast<float>(context.counts[k] + alpha_[k]);
    }
    if (guides_) as_array(out) += as_array(guides(context.index));
  }

  /// Draws theta given the counts.
  void draw_shares(const Context& context, Rng& rng, std::span<float> out) const {
    weights(context, out);
    draw_dirichlet_in_place(out, rng);
  }

  [[nodiscard]] double log_prob(const Context& context) const {
    const std::span<const float> own = guides(context.index);
    double sum = 0;
    Count total = 0;
    simd::for_each_count(context.counts, [&](Index k, Count count) {
      sum += log_rising_of(k, alpha_[k], own.empty() ? 0 : own[k], count);
      total += count;
    });
    const double guided = std::accumulate(own.begin(), own.end(), 0.0);
    return sum - log_rising_of(components(), alpha_sum_, guided, total);
  }

  void update(Update& update) {
    if (!fixed() && update.learns()) redraw(evidence_of(update), update.rng());
  }

  /// The prior of those components alone, at their present alphas. The named ones must come first.
  [[nodiscard]] Dirichlet of_components(std::span<const Index> kept) const {
    DirichletOptions fewer = options_;
    fewer.components = std::ssize(kept);
    fewer.alpha_per_component.reset();
    fewer.alphas.clear();
    for (const Index k : kept) fewer.alphas.push_back(alpha_[k]);
    if (options_.guides) {
      fewer.guides = [all = options_.guides, size = fewer.components](const Corpus& corpus) {
        const Rows<float> wide = all(corpus);
        Rows<float> first(wide.rows(), size);
        for (Index c = 0; c < first.rows(); ++c) first.assign(c, wide[c]);
        return first;
      };
    }
    return Dirichlet(std::move(fewer));
  }

  /// Multiplies the alphas by `factors`, as far as they are free; see `rescale_concentration`.
  double rescale(const Eigen::ArrayXd& factors) {
    if (fixed()) return 0;
    double log_ratio = 0;
    if (options_.symmetric) {
      double common = alpha_[0];
      log_ratio =
          rescale_concentration(common, std::exp(factors.log().mean()), options_.alpha_prior);
      alpha_.setConstant(common);
    }
    for (Index k = 0; k < components() && !options_.symmetric; ++k) {
      log_ratio += rescale_concentration(alpha_[k], factors[k], options_.alpha_prior);
    }
    tabulate();
    return log_ratio;
  }

  void simulate(Rng& rng) {
    if (!fixed()) redraw(Eigen::ArrayXd::Zero(components() + 1), rng);
  }

  void report(Parameters& parameters) const { parameters.add_per_component("alpha", alpha_); }

  void state(State& state) {
    Eigen::ArrayXd saved = alpha_;
    state("alpha", saved);
    for (Index k = 0; k < components(); ++k) {
      if (require_prior("alpha", saved[k]) != alpha_[k] && fixed()) {
        fail("was saved with alpha = ", saved[k], "; expected ", alpha_[k]);
      }
    }
    options_.alpha_prior.same_rule(state, "alpha", !fixed());
    if (state.checks_sampling()) same_structure(state);
    if (state.loading()) set_alphas(saved);
  }

 protected:
  [[nodiscard]] bool fixed() const {
    return options_.alpha_per_component || !options_.alphas.empty();
  }

  /// See `add_concentration_evidence`.
  Eigen::ArrayXd evidence_of(Update& update) const {
    return update.sum(components() + 1, [&](const Block& block, Rng& rng, Eigen::ArrayXd& sums) {
      for (Index c = block.contexts.begin; c < block.contexts.end; ++c)
        add_concentration_evidence(alpha_, update.context(c).counts, rng, sums, guides(c));
    });
  }

  void set_alphas(const Eigen::ArrayXd& alphas) {
    alpha_ = alphas;
    tabulate();
  }

 private:
  /// Most counts are smaller than this, and the log joint is wanted after every sweep.
  static constexpr Count tabulated = 16;

  [[nodiscard]] std::span<const float> guides(Index context) const {
    return guides_ ? (*guides_)[context] : std::span<const float>();
  }

  void same_structure(State& state) const {
    if (!fixed()) state.same("symmetric", options_.symmetric);
    state.same("names", concat('{', joined(options_.names), '}'));
    state.same_spread(
        "guides", guides_ ? guides_->rows() * components() : 0,
        [&](Index i) { return guides(i / components())[i % components()]; },
        "seeds, labels and weights");
  }

  void redraw(const Eigen::ArrayXd& evidence, Rng& rng) {
    draw_concentration(alpha_, evidence, options_.alpha_prior, options_.symmetric, rng);
    tabulate();
  }

  void tabulate() {
    alpha_sum_ = alpha_.sum();
    log_rising_.resize(tabulated, components() + 1);
    for (Index k = 0; k <= components(); ++k) {
      const double alpha = k < components() ? alpha_[k] : alpha_sum_;
      for (Count n = 0; n < tabulated; ++n) log_rising_(n, k) = log_rising(alpha, n);
    }
  }

  [[nodiscard]] double log_rising_of(Index k, double alpha, double guide, Count count) const {
    return count < tabulated && guide == 0 ? log_rising_(count, k)
                                           : log_rising(alpha + guide, count);
  }

  DirichletOptions options_;
  Eigen::ArrayXd alpha_;
  double alpha_sum_ = 0;
  std::shared_ptr<const Rows<float>> guides_;
  Eigen::ArrayXXd log_rising_;  // A column for each alpha, and one for their sum.
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
