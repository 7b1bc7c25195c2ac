#pragma once

// Greedy merging of LDA's components.

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/ranking.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Of two components into the first.
struct Merge {
  Index kept = 0;
  Index absorbed = 0;
  /// The change in the collapsed log joint, but for a term that is the same for all pairs.
  double gain = 0;
  /// About how many nats less the contexts would tell of their words.
  double information = 0;
  /// About the entropy of a token's choice between the two, given its context and its word.
  double doubt = 0;

  /// By the log joint alone, one component would swallow all broad ones where counts are sparse.
  [[nodiscard]] double score() const { return gain - (0.6 * information); }
};

/// Merges the columns of a model's two tables of counts in place. Each component is weighed against
/// a few likely partners, so the time grows with the tables and not with the pairs of components.
class Merger {
 public:
  /// It takes `alpha` and the first component's prior per word for those of all.
  Merger(const Corpus& corpus, Rows<Count>& contexts, double alpha, DirichletMultinomial& words,
         Index threads)
      : corpus_(&corpus),
        contexts_(&contexts),
        words_(&words),
        alpha_(alpha),
        threads_(threads),
        left_(indices_in({0, words.components()})) {}

  /// Merges until `most` components are left, and then down to `least` while that improves the fit.
  /// Returns each old one's place among those left.
  std::vector<Index> merge_down_to(Index least, Index most) {
    std::vector<Index> home = left_;
    while (std::ssize(left_) > least) {
      const bool must = std::ssize(left_) > most;
      // A merge changes the gains of others, so a round does only the best half of what remains.
      std::vector<Merge> merges = candidates();
      // Less the entropy that a merge removes, its gain estimates the change in the evidence.
      if (!must)
        std::erase_if(
            merges, [common = common_gain()](const Merge& m) { return m.gain + common < m.doubt; });
      if (merges.empty()) break;
      merges = best_apart(std::move(merges), (std::ssize(left_) - (must ? most : least) + 1) / 2);
      fold(merges);
      for (const Merge& merge : merges) std::ranges::replace(home, merge.absorbed, merge.kept);
    }
    for (Index& k : home) k = std::ranges::lower_bound(left_, k) - left_.begin();
    return home;
  }

  /// The likely pairs, of two components or more.
  [[nodiscard]] std::vector<Merge> candidates() const {
    const std::vector<std::vector<Index>> partners = likely_partners();
    std::vector<Index> starts{0};
    for (const auto& own : partners) starts.push_back(starts.back() + std::ssize(own));
    std::vector<Fixed> by_context = shared_sums(*contexts_, alpha_, partners, starts);
    corpus_->reduce(std::span(by_context.front().data(), 2 * by_context.size()));
    const std::vector<Fixed> by_word =
        shared_sums(words_->table(), words_->per_word(0), partners, starts);
    std::vector<Merge> merges;
    for (const Index a : left_) {
      for (const Index b : partners[a]) {
        const auto whole = [&](Count n) { return terms(words_->prior_mass(0), n); };
        const Eigen::Array2d all = whole(total(a) + total(b)) - whole(total(a)) - whole(total(b));
        const Eigen::Array2d contexts = by_context[merges.size()].cast<double>() / unit;
        const Eigen::Array2d words = by_word[merges.size()].cast<double>() / unit;
        // What contexts tell of the choice between a and b, times the part of it that words tell.
        const double information = (all[1] - contexts[1]) * (all[1] - words[1]) / (all[1] + 1e-3);
        merges.push_back({a, b, contexts[0] + words[0] - all[0], information,
                          contexts[1] * words[1] / (all[1] + 1e-3)});
      }
    }
    return merges;
  }

 private:
  /// Sums are of multiples of 1 / unit, and so do not depend on the order.
  using Fixed = Eigen::Array<std::int64_t, 2, 1>;
  static constexpr double unit = 1U << 20U;
  static constexpr std::size_t telling_words = 32;
  static constexpr Index partners_by_words = 6;

  /// What a count adds to a log joint, and to a negative entropy.
  static Eigen::Array2d terms(double prior, Count count) {
    return {log_rising(prior, count), count > 0 ? count * std::log(count) : 0};
  }

  [[nodiscard]] Count total(Index k) const { return words_->total(k); }

  /// What `Merge::gain` leaves out, as if all contexts had the mean length.
  [[nodiscard]] double common_gain() const {
    const Index length = corpus_->all_tokens() / corpus_->all_contexts();
    const double mass = alpha_ * static_cast<double>(left_.size());
    return static_cast<double>(corpus_->all_contexts()) *
           (log_rising(mass, length) - log_rising(mass - alpha_, length));
  }

  [[nodiscard]] std::vector<Merge> best_apart(std::vector<Merge> all, Index count) const {
    sort_by(all, [](const Merge& m) { return std::tuple(-m.score(), m.kept, m.absorbed); });
    std::vector<char> taken(words_->components());
    std::vector<Merge> best;
    for (const Merge& merge : all) {
      if (std::ssize(best) == count) break;
      if (taken[merge.kept] != 0 || taken[merge.absorbed] != 0) continue;
      taken[merge.kept] = taken[merge.absorbed] = 1;
      best.push_back(merge);
    }
    return best;
  }

  /// For each component, a heap of its commonest words with their counts.
  [[nodiscard]] std::vector<std::vector<std::pair<Count, Index>>> top_words() const {
    std::vector<std::vector<std::pair<Count, Index>>> tops(words_->components());
    std::vector<Count> least(tops.size());
    for (Index w = 0; w < words_->words(); ++w) {
      simd::for_each_count(words_->table()[w], [&](Index k, Count count) {
        if (count <= least[k]) return;
        tops[k].emplace_back(count, w);
        std::ranges::push_heap(tops[k], std::greater());
        if (tops[k].size() <= telling_words) return;
        std::ranges::pop_heap(tops[k], std::greater());
        tops[k].pop_back();
        least[k] = tops[k].front().first;
      });
    }
    return tops;
  }

  /// Those that use a component's top words most, and the next in size, since small ones merge
  /// cheaply. Each pair is listed once, under its lower number.
  [[nodiscard]] std::vector<std::vector<Index>> likely_partners() const {
    const auto tops = top_words();
    Rows<float> scales(1, words_->components());
    for (const Index k : left_) scales[0][k] = 1 / static_cast<float>(total(k) + 1);
    std::vector<std::vector<Index>> chosen(words_->components());
    parallel_ranges(std::ssize(left_), scales.columns() * 8, threads_, [&](Range part) {
      Rows<float> overlap(1, scales.columns());
      for (Index i = part.begin; i < part.end; ++i) {
        const Index a = left_[i];
        overlap.fill(0);
        for (const auto& [count, word] : tops[a]) {
          const simd::Floats own = simd::all(static_cast<float>(count) * scales[0][a]);
          for (Index v = 0; v < overlap.vectors(); ++v) {
            const auto others = simd::to_floats(words_->table().load(word, v)) * scales.load(0, v);
            overlap.store(0, v, overlap.load(0, v) + simd::min(own, others));
          }
        }
        overlap[0][a] = 0;
        while (std::ssize(chosen[a]) < partners_by_words) {
          const auto best = std::ranges::max_element(overlap[0]);
          if (std::exchange(*best, 0) == 0) break;
          chosen[a].push_back(best - overlap[0].begin());
        }
      }
    });
    std::vector<Index> by_size = left_;
    sort_by(by_size, [&](Index k) { return std::pair(total(k), k); });
    for (std::size_t i = 1; i < by_size.size(); ++i) chosen[by_size[i]].push_back(by_size[i - 1]);

    std::vector<std::vector<Index>> partners(chosen.size());
    for (const Index a : left_) {
      for (const Index b : chosen[a]) {
        std::vector<Index>& own = partners[std::min(a, b)];
        if (!std::ranges::contains(own, std::max(a, b))) own.push_back(std::max(a, b));
      }
    }
    return partners;
  }

  /// For each pair, how merging changes the sum of `terms` over the table.
  [[nodiscard]] std::vector<Fixed> shared_sums(const Rows<Count>& table, double prior,
                                               const std::vector<std::vector<Index>>& partners,
                                               const std::vector<Index>& starts) const {
    const auto exact = [&](Count n) -> Fixed {
      return (unit * terms(prior, n)).cast<std::int64_t>();
    };
    std::vector<Fixed> small(1024);
    for (Count n = 0; n < std::ssize(small); ++n) small[n] = exact(n);
    const auto of = [&](Count n) { return n < std::ssize(small) ? small[n] : exact(n); };
    std::vector parts(threads_, std::vector<Fixed>(starts.back(), Fixed::Zero()));
    parallel_for(threads_, threads_, [&](Index part) {
      const Range rows = even_part(table.rows(), threads_, part);
      for (Index r = rows.begin; r < rows.end; ++r) {
        simd::for_each_count(table[r], [&, row = table[r]](Index a, Count own) {
          Fixed* sum = parts[part].data() + starts[a];
          const Fixed alone = of(own);
          // A count of zero adds nothing, and is cheaper to add than to test for.
          for (const Index b : partners[a]) *sum++ += of(own + row[b]) - alone - of(row[b]);
        });
      }
    });
    for (Index part = 1; part < threads_; ++part) {
      for (Index pair = 0; pair < starts.back(); ++pair) parts[0][pair] += parts[part][pair];
    }
    return std::move(parts[0]);
  }

  void fold(const std::vector<Merge>& merges) {
    const auto fold_row = [&](std::span<Count> row) {
      for (const Merge& merge : merges) row[merge.kept] += std::exchange(row[merge.absorbed], 0);
    };
    for (Rows<Count>* table : {contexts_, &words_->table()}) {
      parallel_ranges(table->rows(), std::ssize(merges), threads_, [&](Range rows) {
        for (Index r = rows.begin; r < rows.end; ++r) fold_row((*table)[r]);
      });
    }
    fold_row(words_->totals());
    for (const Merge& merge : merges) std::erase(left_, merge.absorbed);
  }

  const Corpus* corpus_;
  Rows<Count>* contexts_;
  DirichletMultinomial* words_;
  double alpha_;
  Index threads_;
  std::vector<Index> left_;  // Rising.
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
