#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/components/slice.hpp>
#include <bayestext/priors/word_factor.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Extra prior weight for one word in one component.
struct WordPrior {
  std::string word;
  Index component = 0;
  double extra = 0;
  /// More of it, which a run from before format 5 goes on without.
  double anchor = 0;
};

struct DirichletWordsOptions {
  /// Fixes the prior of each word, for each family in turn. One that is left out is learned.
  std::vector<std::optional<double>> beta_per_word = {};
  /// The prior of each learned value.
  Gamma beta_prior = {};
  std::vector<WordPrior> extra = {};
};

/// phi ~ Dirichlet(beta, ..., beta) in each component, integrated out, with a beta for each family.
/// It reports b, the sum of beta over the vocabulary.
class DirichletWords {
 public:
  explicit DirichletWords(DirichletWordsOptions options = {}) : options_(std::move(options)) {
    for (const auto& beta : options_.beta_per_word) {
      if (beta) require_prior("beta per word", *beta);
    }
    options_.beta_prior.check("beta_prior");
  }

  void attach(const Vocabulary& vocabulary, const std::vector<Family>& families) {
    families_ = families;
    seeded_.clear();
    auto& given = options_.beta_per_word;
    if (given.empty()) given.resize(families.size());
    require_size("beta_per_word, which needs one for each family,", std::ssize(given),
                 std::ssize(families));
    for (const WordPrior& prior : options_.extra) {
      const auto id = vocabulary.find(prior.word);
      if (!id) fail("\"", prior.word, "\" has an extra prior; expected a word of the vocabulary");
      seeded_.push_back(*id);
    }
    start_counts(vocabulary.size());
  }

  [[nodiscard]] DirichletMultinomial& counts() { return counts_; }
  [[nodiscard]] const DirichletMultinomial& counts() const { return counts_; }

  /// None if it is learned.
  [[nodiscard]] std::optional<double> fixed_beta(Index family) const {
    return options_.beta_per_word.at(family);
  }

  /// Returns log p(words | assignments) if that came as a by-product, which saves the trace a pass.
  std::optional<double> update(Phase phase, Rng& rng, Index threads) {
    if (phase == Phase::settling) return {};
    double log_prob = 0;
    std::size_t learned = 0;
    redraw_learned([&](Range family, double beta) {
      const auto log_marginal = counts_.log_marginal_function(family, threads);
      const auto log_posterior = [&](double x) {
        return log_marginal(x) + options_.beta_prior.log_density(x);
      };
      beta = slice_sample(beta, log_posterior, rng,
                          {.width = 0.25,
                           .lower = limits::smallest_prior,
                           .upper = limits::largest_prior,
                           .log_scale = true});
      log_prob += log_marginal(beta);
      ++learned;
      return beta;
    });
    return learned == families_.size() ? std::optional(log_prob) : std::nullopt;
  }

  void simulate(Rng& rng) {
    redraw_learned(
        [&](Range, double beta) { return draw_within_limits(options_.beta_prior, beta, rng); });
  }

  void report(Parameters& parameters) const {
    for (const Family& family : families_) {
      parameters.add(
          families_.size() == 1 ? "b" : "b_" + family.kind,
          counts_.per_word(family.components.begin) * static_cast<double>(counts_.words()));
    }
  }

  void state(State& state) {
    const bool anchored = anchored_;
    state.format() >= 5 ? state("anchored", anchored_) : void(anchored_ = false);
    if (anchored_ != anchored) start_counts(counts_.words());
    if (state.checks_sampling()) same_extra_priors(state);
    for (Index f = 0; f < std::ssize(families_); ++f) {
      const Range family = families_[f].components;
      double beta = counts_.per_word(family.begin);
      const std::string name = "beta_" + families_[f].kind;
      options_.beta_prior.same_rule(state, name, !options_.beta_per_word[f]);
      state.prior(name, beta, !options_.beta_per_word[f]);
      if (state.loading()) counts_.set_per_word(family, beta);
    }
  }

 private:
  static constexpr double start = 0.02;

  [[nodiscard]] double weight_of(const WordPrior& prior) const {
    return prior.extra + (anchored_ ? prior.anchor : 0);
  }

  void start_counts(Index words) {
    counts_ = DirichletMultinomial(families_.back().components.end, words, start);
    for (Index f = 0; f < std::ssize(families_); ++f)
      counts_.set_per_word(families_[f].components, options_.beta_per_word[f].value_or(start));
    for (Index i = 0; const WordPrior& prior : options_.extra)
      counts_.add_prior(seeded_[i++], prior.component, weight_of(prior));
  }

  void same_extra_priors(State& state) const {
    std::map<std::string, double> own;
    for (const WordPrior& prior : options_.extra)
      own[concat('"', prior.word, "\" in component ", prior.component)] += weight_of(prior);
    auto saved = own;
    state("extra", saved);
    for (const auto& [place, extra] : own) saved.try_emplace(place, 0);
    for (const auto& [place, extra] : saved) {
      if (extra != own[place])
        fail("was saved with an extra prior of ", extra, " for ", place, "; expected ", own[place]);
    }
  }

  void redraw_learned(FunctionRef<double(Range, double)> draw) {
    for (Index f = 0; f < std::ssize(families_); ++f) {
      if (options_.beta_per_word[f]) continue;
      const Range family = families_[f].components;
      counts_.set_per_word(family, draw(family, counts_.per_word(family.begin)));
    }
  }

  DirichletWordsOptions options_;
  std::vector<Family> families_;
  std::vector<WordId> seeded_;  // For each extra prior.
  bool anchored_ = true;
  DirichletMultinomial counts_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
