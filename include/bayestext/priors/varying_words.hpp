#pragma once

#include <bayestext/components/dirichlet_concentration.hpp>
#include <bayestext/parallel/memory.hpp>
#include <bayestext/priors/dirichlet_words.hpp>
#include <bayestext/priors/word_variants.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Words that vary by group, over time or both. A topic has typical words, with the prior of a
/// `DirichletWords`. Each of its variants is Dirichlet(similarity * typical words), and each topic
/// learns its own similarity.
///
/// It draws a variant's probabilities only for the words that its documents have. By the
/// Dirichlet's aggregation property, one more draw stands for all the rest.
class VaryingWords {
 public:
  /// How many tokens of a word a topic has in a variant.
  struct Seen {
    WordId word;
    Index variant;
    Index component;
    Count count;
  };

  explicit VaryingWords(WordVariation variation, DirichletWords typical = DirichletWords(),
                        const Gamma& similarity_prior = {1, 1e-4})
      : variation_(std::move(variation)),
        typical_(std::move(typical)),
        similarity_prior_(similarity_prior) {
    similarity_prior.check("similarity_prior");
  }

  /// An estimate of its memory in each process, with that of a `VariantMeans`.
  static double bytes(const Corpus& corpus, const WordVariation& variation, Index components) {
    const Index rows = detail::VariantRows(corpus, WordVariants(corpus, variation), false).size();
    const Index row = simd::vectors_for(components) * simd::bytes;
    return static_cast<double>(((rows + corpus.vocabulary().size()) * row) +
                               (80 * corpus.all_tokens()));
  }

  [[nodiscard]] const WordVariants& variants() const { return variants_; }
  /// In tokens: a variant with many more than this follows its own counts.
  [[nodiscard]] const Eigen::ArrayXd& similarities() const { return similarities_; }
  /// What the variants pass on to the typical words: the tables of a Chinese restaurant franchise.
  [[nodiscard]] const DirichletMultinomial& counts() const { return typical_.counts(); }
  [[nodiscard]] std::optional<double> fixed_beta(Index family) const {
    return typical_.fixed_beta(family);
  }

  /// As of the last update, by word, variant and component.
  void for_each_seen(FunctionRef<void(const Seen&)> visit) const {
    for (Index i = 0; const Index cell : cells_) {
      const Index row = cell / components();
      visit({rows_->word(row), rows_->variant(row), cell % components(), cell_counts_[i++]});
    }
  }

  [[gnu::noinline]] void attach(const Corpus& corpus, const std::vector<Family>& families) {
    corpus_ = corpus;
    variants_ = WordVariants(corpus, variation_);
    typical_.attach(corpus.vocabulary(), families);
    similarities_.setConstant(counts().components(), 1000);
    lay_out(false);
  }

  void weights(WordId word, std::optional<Index> document, std::span<float> out) const {
    if (!document) {
      counts().predictive(word, out);
      return;
    }
    const Index row = rows_->row(word, *document);
    const float next = rows_->next(*document);
    for (Index v = 0; v < phi_.vectors(); ++v)
      simd::store(
          out, v,
          ((1 - next) * phi_.load(row, v)) + (next * phi_.load(row + variants_.blended() - 1, v)));
  }

  [[nodiscard]] float weight(WordId word, Index document, Index k) const {
    const Index row = rows_->row(word, document);
    return std::lerp(phi_[row][k], phi_[row + variants_.blended() - 1][k], rows_->next(document));
  }

  [[gnu::noinline]] void update(Update& update) {
    count(update);
    seat(update.rng());
    if (update.learns()) redraw_similarities(update.rng());
    typical_.update(update.phase(), update.rng(), update.threads());
    seed_ = update.rng()();
    draw(update.threads());
  }

  /// From here on it keeps every word in every variant.
  void simulate(Rng& rng) {
    if (rows_->size() < variants_.size() * counts().words()) lay_out(true);
    typical_.simulate(rng);
    typical_.counts().clear();
    for (double& similarity : similarities_)
      similarity = draw_within_limits(similarity_prior_, similarity, rng);
    cells_.clear();
    cell_counts_.clear();
    seed_ = rng();
    draw(1);
  }

  void report(Parameters& parameters) const {
    typical_.report(parameters);
    parameters.add_per_component("similarity", similarities_);
  }

  /// The counts and a seed stand for the table of probabilities, which is many times their size.
  [[gnu::noinline]] void state(State& state) {
    similarity_prior_.same_rule(state, "similarity", true);
    state.same("rows", rows_->size());
    state("typical", typical_);
    state("tables", typical_.counts().table());
    state("totals", typical_.counts().totals());
    state("similarities", similarities_);
    state("cells", cells_);
    state("counts", cell_counts_);
    state("seed", seed_);
    if (!state.loading() || seed_ == 0) return;
    require_size("the counts of varying words", std::ssize(cell_counts_), std::ssize(cells_));
    for (const Index cell : cells_)
      require_between("a cell of varying words", cell, 0, (rows_->size() * components()) - 1);
    draw(1);
  }

 private:
  /// Smaller probabilities would make subnormal weights, which are slow and never drawn.
  static constexpr float least = 1e-20F;

  [[nodiscard]] Index components() const { return similarities_.size(); }

  void lay_out(bool all_pairs) {
    rows_ = std::make_shared<const detail::VariantRows>(corpus_, variants_, all_pairs);
    require_memory(
        "the words' variants",
        static_cast<double>(rows_->size() * simd::vectors_for(components()) * simd::bytes));
    const float uniform = 1 / static_cast<float>(counts().words());
    base_ = Rows<float>(counts().words(), components(), uniform);
    phi_ = Rows<float>(rows_->size(), components(), uniform);
  }

  /// Draws the variant that each token came from. The table then holds their counts for a while.
  void count(Update& update) {
    const Corpus& corpus = update.corpus();
    std::vector<float*> cells(corpus.tokens());
    update.sum(0, [&](const Block& block, Rng& rng, Eigen::ArrayXd&) {
      for (Index d = block.contexts.begin; d < block.contexts.end; ++d) {
        const float next = rows_->next(d);
        for (Index i = corpus.tokens(d).begin; const Index k : update.context(d).assignments) {
          float* cell = &phi_[rows_->row(corpus.words()[i], d)][k];
          const float later = next > 0 ? next * cell[phi_.stride()] : 0;
          const bool moves = draw_uniform<float>(rng) * (later + ((1 - next) * *cell)) < later;
          cells[i++] = cell + (moves ? phi_.stride() : 0);
        }
      }
    });
    phi_.fill(0);
    for (float* cell : cells) ++*cell;
    corpus.reduce(phi_.cells());
    cells_.clear();
    cell_counts_.clear();
    for (Index row = 0; row < phi_.rows(); ++row) {
      simd::for_each_positive(
          phi_.vectors(), [&](Index v) { return phi_.load(row, v); },
          [&](Index k) {
            cells_.push_back((row * components()) + k);
            cell_counts_.push_back(static_cast<Count>(phi_[row][k]));
          });
    }
  }

  void seat(Rng& rng) {
    typical_.counts().clear();
    for_each_seen([&](const Seen& seen) {
      const Index k = seen.component;
      typical_.counts().add(seen.word, k,
                            draw_tables(seen.count, similarities_[k] * base_[seen.word][k], rng));
    });
  }

  void redraw_similarities(Rng& rng) {
    Rows<Count> tokens(components(), variants_.size());
    for_each_seen([&](const Seen& seen) { tokens[seen.component][seen.variant] += seen.count; });
    for (Index k = 0; k < components(); ++k) {
      const auto log_posterior = [&](double similarity) {
        double sum =
            similarity_prior_.log_density(similarity) + (counts().total(k) * std::log(similarity));
        simd::for_each_count(tokens[k],
                             [&](Index, Count count) { sum -= log_rising(similarity, count); });
        return sum;
      };
      similarities_[k] = slice_sample(similarities_[k], log_posterior, rng,
                                      {.width = 0.25,
                                       .lower = limits::smallest_prior,
                                       .upper = limits::largest_prior,
                                       .log_scale = true});
    }
  }

  /// The typical words and then the variants, given the counts.
  void draw(Index threads) {
    const StreamKey key(seed_);
    base_.fill(1);  // For the padding.
    for (WordId word = 0; word < counts().words(); ++word) {
      for (Index k = 0; k < components(); ++k)
        base_[word][k] = static_cast<float>(counts().count(word, k) + counts().prior(word, k));
    }
    draw_dirichlets(
        base_, Rows<float>(1, components()), [](Index) { return Index{0}; }, key.child(0), threads);

    Rows<float> similarity(1, components(), 1);
    similarity.assign(0, similarities_);
    Rows<float> rest(variants_.size(), components());
    for (Index variant = 0; variant < rest.rows(); ++variant) rest.assign(variant, similarities_);
    for (Index row = 0; row < phi_.rows(); ++row) {
      for (Index v = 0; v < phi_.vectors(); ++v) {
        phi_.store(row, v, similarity.load(0, v) * base_.load(rows_->word(row), v));
        rest.store(rows_->variant(row), v, rest.load(rows_->variant(row), v) - phi_.load(row, v));
      }
    }
    for (Index i = 0; const Index cell : cells_)
      phi_[cell / components()][cell % components()] += static_cast<float>(cell_counts_[i++]);
    draw_dirichlets(
        phi_, std::move(rest), [&](Index row) { return rows_->variant(row); }, key.child(1),
        threads);
  }

  /// Replaces the parameters in each column of each group of rows with a draw. `rest` has those of
  /// each group's rows that the table lacks.
  template <class GroupOf>
  static void draw_dirichlets(Rows<float>& table, Rows<float> rest, const GroupOf& group_of,
                              StreamKey key, Index threads) {
    draw_gammas(table, key.child(0), threads);
    draw_gammas(rest, key.child(1), threads);
    Rows<float>& sums = rest;
    for (Index row = 0; row < table.rows(); ++row) {
      for (Index v = 0; v < table.vectors(); ++v)
        sums.store(group_of(row), v, sums.load(group_of(row), v) + table.load(row, v));
    }
    parallel_ranges(table.rows(), table.columns(), threads, [&](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        for (Index v = 0; v < table.vectors(); ++v) {
          const simd::Floats sum = sums.load(group_of(row), v);
          table.store(row, v, simd::max(table.load(row, v), least * sum) / sum);
        }
      }
    });
  }

  static void draw_gammas(Rows<float>& shapes, StreamKey key, Index threads) {
    parallel_ranges(shapes.rows(), shapes.columns(), threads, [&](Range rows) {
      Rng rng(key.child(rows.begin));
      for (Index v = 0; v < rows.size() * shapes.vectors(); ++v) {
        const simd::Floats logs =
            draw_log_gammas(simd::max(shapes.load(rows.begin, v), simd::all(least)), rng);
        shapes.store(rows.begin, v, simd::exp(simd::max(logs, simd::all(-40))));
      }
    });
  }

  WordVariation variation_;
  DirichletWords typical_;
  Gamma similarity_prior_;
  Corpus corpus_;
  WordVariants variants_;
  std::shared_ptr<const detail::VariantRows> rows_;
  Eigen::ArrayXd similarities_;
  std::vector<Index> cells_;  // Of the table, with tokens.
  std::vector<Count> cell_counts_;
  std::uint64_t seed_ = 0;  // Of the last draw, if there was one.
  Rows<float> base_;        // A draw of the typical words.
  Rows<float> phi_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
