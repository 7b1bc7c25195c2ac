#pragma once

#include <bayestext/components/count_histogram.hpp>
#include <bayestext/core/error.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/special.hpp>
#include <bayestext/parallel/threads.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Word counts of several components, whose word distributions are integrated out.
/// The prior of word w in component k is `per_word(k)`, plus whatever `add_prior` gave it.
class DirichletMultinomial {
 public:
  DirichletMultinomial() = default;
  DirichletMultinomial(Index components, Index words, double prior_per_word)
      : counts_(require_between("the number of words", words, 1, limits::words),
                require_components("the number of components", components), 0, true),
        totals_(components),
        per_word_(components, require_prior("the prior per word", prior_per_word)),
        extra_mass_(components),
        extra_row_(words),
        extras_(1, std::vector<double>(components)) {}

  /// One prior for each word, the same in every component.
  DirichletMultinomial(Index components, const std::vector<double>& priors)
      : DirichletMultinomial(components, std::ssize(priors),
                             priors.empty() ? 1 : std::ranges::min(priors)) {
    for (WordId w = 0; w < words(); ++w) {
      const double extra = require_prior(concat("the prior of word ", w), priors[w]) - per_word_[0];
      for (Index k = 0; k < components && extra > 0; ++k) add_prior(w, k, extra);
    }
  }

  [[nodiscard]] Index components() const { return counts_.columns(); }
  [[nodiscard]] Index words() const { return counts_.rows(); }

  void add(WordId word, Index k, Count times = 1) {
    check(word, k);
    counts_[word][k] += require_between<Count>("DirichletMultinomial: the count to add", times, 0,
                                               static_cast<Count>(limits::tokens) - totals_[k]);
    totals_[k] += times;
  }

  void remove(WordId word, Index k, Count times = 1) {
    check(word, k);
    counts_[word][k] -=
        require_between("DirichletMultinomial: the count to remove", times, 0, count(word, k));
    totals_[k] -= times;
  }

  /// Component k takes the counts of component `order[k]`, and keeps its prior.
  void relabel(std::span<const Index> order) {
    require_size("the order of components", std::ssize(order), components());
    counts_.reorder_columns(order);
    reorder_columns(totals(), order, components());
  }

  void clear() {
    counts_.fill(0);
    std::ranges::fill(totals_, 0);
  }

  [[nodiscard]] Count count(WordId word, Index k) const { return counts_[word][k]; }
  [[nodiscard]] Count total(Index k) const { return totals_[k]; }

  void add_prior(WordId word, Index k, double extra) {
    check(word, k);
    require_between("the extra prior of a word", extra, 0, limits::largest_prior);
    if (extra_row_[word] == 0) {
      extra_row_[word] = static_cast<WordId>(extras_.size());
      extras_.emplace_back(components());
      seeded_words_.push_back(word);
    }
    extras_[extra_row_[word]][k] += extra;
    extra_mass_[k] += extra;
  }

  void set_per_word(Range family, double prior) {
    std::fill(per_word_.begin() + family.begin, per_word_.begin() + family.end,
              require_prior("the prior per word", prior));
  }

  [[nodiscard]] double per_word(Index k) const { return per_word_[k]; }
  [[nodiscard]] double extra(WordId word, Index k) const { return extras_[extra_row_[word]][k]; }
  [[nodiscard]] double prior(WordId word, Index k) const { return per_word_[k] + extra(word, k); }
  [[nodiscard]] double prior_mass(Index k) const { return mass_with(per_word_[k], k); }

  /// The probability that component k's next word is `word`; also phi's posterior mean.
  [[nodiscard]] double predictive(WordId word, Index k) const {
    return (count(word, k) + prior(word, k)) / (totals_[k] + prior_mass(k));
  }

  /// The same for every component.
  template <std::floating_point Real>
  void predictive(WordId word, std::span<Real> out) const {
    require_size("predictive: the output", std::ssize(out), components());
    const std::vector<double>& extra = extras_[extra_row_[word]];
    const std::span<const Count> counts = counts_[word];
    for (Index k = 0; k < components(); ++k) {
      out[k] =
          static_cast<Real>((counts[k] + per_word_[k] + extra[k]) / (totals_[k] + prior_mass(k)));
    }
  }

  /// `predictive(word, out)` for many words, in vector lanes. It is valid until the counts change.
  [[nodiscard]] auto predictive_function() const {
    Rows<float> terms(2, components());
    terms.assign(0, per_word_);
    for (Index k = 0; k < components(); ++k)
      terms[1][k] = static_cast<float>(1 / (totals_[k] + prior_mass(k)));
    return [this, terms](Index word, std::span<float> out) {
      if (extra_row_[word] != 0) {
        predictive(static_cast<WordId>(word), out);
        return;
      }
      for (Index v = 0; v < terms.vectors(); ++v) {
        simd::store(out, v,
                    (simd::to_floats(counts_.load(word, v)) + terms.load(0, v)) * terms.load(1, v));
      }
    };
  }

  /// The posterior mean of component k's word distribution.
  [[nodiscard]] Eigen::ArrayXd mean(Index k) const {
    return posterior(k) / (totals_[k] + prior_mass(k));
  }

  /// A posterior draw of component k's word distribution.
  template <class Engine>
  Eigen::ArrayXd draw(Index k, Engine& engine) const {
    return draw_dirichlet(posterior(k), engine);
  }

  /// log p(words | assignments) for the components in `family`, as a function of their prior per
  /// word. Each call takes time in the number of distinct counts, not in the size of the table.
  /// It is valid until the counts change.
  [[nodiscard]] auto log_marginal_function(Range family, Index threads = 1) const {
    return [this, family, histogram = histogram(family, threads)](double per_word) {
      double total = histogram.log_rising_sum(per_word);
      for (Index k = family.begin; k < family.end; ++k) {
        total -= log_rising(mass_with(per_word, k), totals_[k]);
        for (const WordId w : seeded_words_) {
          if (count(w, k) > 0) total += log_rising(per_word + extra(w, k), count(w, k));
        }
      }
      return total;
    };
  }

  /// log p(words | assignments).
  [[nodiscard]] double log_marginal(Index threads = 1) const {
    double total = 0;
    for (Range family; family.end < components(); family.begin = family.end) {
      const double shared = per_word_[family.begin];
      while (family.end < components() && per_word_[family.end] == shared) ++family.end;
      total += log_marginal_function(family, threads)(shared);
    }
    return total;
  }

  [[nodiscard]] bool has_extra_prior(Index k) const { return extra_mass_[k] > 0; }
  /// The words that `add_prior` was called for.
  [[nodiscard]] std::span<const WordId> seeded_words() const { return seeded_words_; }
  /// For each word, 0 or one more than its place in `seeded_words`.
  [[nodiscard]] std::span<const WordId> seeded_places() const { return extra_row_; }

  /// The counts, a row for each word. A sweep that writes here also sets `totals`.
  [[nodiscard]] Rows<Count>& table() { return counts_; }
  [[nodiscard]] const Rows<Count>& table() const { return counts_; }
  [[nodiscard]] std::span<Count> totals() { return totals_; }

 private:
  void check(WordId word, Index k) const {
    require_between<Index>("DirichletMultinomial: the word", word, 0, words() - 1);
    require_between("DirichletMultinomial: the component", k, 0, components() - 1);
  }

  [[nodiscard]] double mass_with(double per_word, Index k) const {
    return (per_word * static_cast<double>(words())) + extra_mass_[k];
  }

  [[nodiscard]] Eigen::ArrayXd posterior(Index k) const {
    check(0, k);
    Eigen::ArrayXd parameters(words());
    for (WordId w = 0; w < words(); ++w) parameters[w] = count(w, k) + prior(w, k);
    return parameters;
  }

  [[nodiscard]] CountHistogram histogram(Range family, Index threads) const {
    const Index tasks = task_count(words() * family.size() / 4);
    return parallel_sum(tasks, threads, CountHistogram(), [&](Index task) {
      CountHistogram part;
      const Range rows = even_part(words(), tasks, task);
      for (Index w = rows.begin; w < rows.end; ++w) {
        if (extra_row_[w] != 0) continue;
        simd::for_each_count(counts_[w].subspan(family.begin, family.size()),
                             [&](Index, Count count) { part.add(count); });
      }
      return part;
    });
  }

  Rows<Count> counts_;
  std::vector<Count> totals_;
  std::vector<double> per_word_;
  std::vector<double> extra_mass_;
  std::vector<WordId> extra_row_;
  std::vector<std::vector<double>> extras_;  // Row 0 is zeros, shared by ordinary words.
  std::vector<WordId> seeded_words_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
