#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/ranking.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/parallel/threads.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/priors/word_factor.hpp>
#include <bayestext/run/run.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A table with a column for each component.
using ComponentTable = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The same for posterior means, which are as large as the model and known to a few digits at best.
using MeanTable = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct WordProbability {
  std::string word;
  double probability = 0;
};

/// An observer that averages each component's words and each context's shares over the draws.
class Posterior {
 public:
  template <class Model>
  explicit Posterior(const Model& model)
      : corpus_(model.corpus()),
        families_(model.families()),
        phi_(MeanTable::Zero(corpus_.vocabulary().size(), model.components())),
        shares_(MeanTable::Zero(corpus_.contexts(), model.components())) {}

  static double bytes(const Corpus& corpus, Index components) {
    const Index rows = (corpus.all_contexts() / corpus.parts()) + corpus.vocabulary().size();
    return static_cast<double>(Index{sizeof(float)} * components * rows);
  }

  /// The truth behind a simulation: the model's current shares, with the `phi` that it drew.
  template <class Model>
  Posterior(const Model& model, const Eigen::ArrayXXd& phi) : Posterior(model) {
    require_size("phi", phi.size(), phi_.size());
    add(model);
    phi_ = phi.cast<float>();
  }

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    if (progress.is_draw) add(model);
  }

  /// Counts the model's current state as a draw.
  template <class Model>
  void add(const Model& model) {
    ++draws_;
    for (Index k = 0; const Count total : model.totals()) token_sums_[k++] += total;
    average_into(phi_, model.threads(), phi_function(model.words()));
    average_into(shares_, model.threads(),
                 [&](Index c, std::span<float> out) { model.shares(c, out); });
  }

  /// Component k takes the values of component `order[k]`.
  void relabel(const std::vector<Index>& order) {
    require_size("the order of components", std::ssize(order), components());
    reorder_columns(as_span(phi_), order, components());
    reorder_columns(as_span(shares_), order, components());
    reorder_columns(as_span(token_sums_), order, components());
  }

  /// Drops the later components of a model with one family. The others divide their shares.
  void keep_first(Index count) {
    require_size("the list of families", std::ssize(families_), 1);
    families_.front().components.end =
        require_between("the components to keep", count, 1, components());
    phi_ = phi_.leftCols(count).eval();
    shares_ = shares_.leftCols(count).eval();
    for (Index c = 0; c < shares_.rows(); ++c) normalise(std::span(&shares_(c, 0), count));
    token_sums_ = token_sums_.head(count).eval();
  }

  /// Adds the draws of another chain, whose components must be aligned with this one's.
  void merge(const Posterior& other) {
    require_size("the shares of a chain to merge", other.shares_.size(), shares_.size());
    draws_ += other.draws_;
    const float weight = static_cast<float>(other.draws_) / static_cast<float>(draws_);
    move_toward(as_span(phi_), other.phi_.data(), weight);
    move_toward(as_span(shares_), other.shares_.data(), weight);
    token_sums_ += other.token_sums_;
  }

  /// Gives each named component the mean of its shares in all `chains`, since a name means the same
  /// in every mode. The other components divide the rest as they did.
  void pool_named(std::span<const Posterior* const> chains) {
    Eigen::ArrayXf named = Eigen::ArrayXf::Zero(components());
    for (const Family& family : families_)
      named.segment(family.components.begin, std::ssize(family.names)) = 1;
    if (named.sum() == 0) return;
    float draws = 0;
    for (const Posterior* chain : chains) draws += static_cast<float>(chain->draws_);
    const auto pool = [&](const auto& shares_of) -> Eigen::ArrayXf {
      Eigen::ArrayXf mean = Eigen::ArrayXf::Zero(components());
      for (const Posterior* chain : chains)
        mean += static_cast<float>(chain->draws_) / draws * shares_of(*chain);
      const Eigen::ArrayXf others = shares_of(*this) * (1 - named);
      const float room = (mean * (1 - named)).sum();
      return (mean * named) + (others * (others.sum() > 0 ? room / others.sum() : 0));
    };
    for (Index c = 0; c < shares_.rows(); ++c)
      shares_.row(c) =
          pool([c](const Posterior& own) -> Eigen::ArrayXf { return own.shares_.row(c); });
    const auto overall = [](const Posterior& own) -> Eigen::ArrayXf {
      return own.overall_shares().cast<float>();
    };
    token_sums_ = token_sums_.sum() * pool(overall).cast<double>();
  }

  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  [[nodiscard]] Index components() const { return phi_.cols(); }
  [[nodiscard]] Index draws() const { return draws_; }
  /// A row for each word; each column sums to 1.
  [[nodiscard]] const MeanTable& phi() const { return phi_; }
  /// A row for each of this process's contexts, which sums to 1.
  [[nodiscard]] const MeanTable& shares() const { return shares_; }
  [[nodiscard]] const std::vector<Family>& families() const { return families_; }

  [[nodiscard]] const Family& family(Index k) const { return family_of(families_, k); }
  [[nodiscard]] const std::string& kind(Index k) const { return family(k).kind; }
  [[nodiscard]] std::string name(Index k) const { return component_name(families_, k); }

  /// Each component's share of all tokens.
  [[nodiscard]] Eigen::ArrayXd overall_shares() const { return token_sums_ / token_sums_.sum(); }

  /// Most probable first.
  [[nodiscard]] std::vector<WordId> top_word_ids(Index k, Index count) const {
    return highest<WordId>(
        phi_.col(require_between("the component", k, 0, components() - 1)).cast<double>(), count);
  }

  [[nodiscard]] std::vector<WordProbability> top_words(Index k, Index count = 10) const {
    std::vector<WordProbability> words;
    for (const WordId w : top_word_ids(k, count)) {
      words.push_back({corpus_.vocabulary()[w], phi_(w, k)});
    }
    return words;
  }

  void state(State& state) {
    state("draws", draws_);
    state("phi", phi_);
    state.spread("shares", shares_);
    state("token_sums", token_sums_);
    require_between("the number of draws", draws_, 0, limits::sweeps * limits::chains);
  }

 private:
  static void move_toward(std::span<float> mean, const float* draw, float weight) {
    simd::for_each_vector<float>(std::ssize(mean), [&](auto part) {
      const simd::Floats old = part.load(mean.data());
      part.store(mean.data(), old + (weight * (part.load(draw) - old)));
    });
  }

  void average_into(MeanTable& means, Index threads,
                    FunctionRef<void(Index, std::span<float>)> row) const {
    const float weight = 1 / static_cast<float>(draws_);
    parallel_ranges(means.rows(), components(), threads, [&](Range rows) {
      std::vector<float> draw(components());
      for (Index r = rows.begin; r < rows.end; ++r) {
        row(r, draw);
        move_toward({&means(r, 0), draw.size()}, draw.data(), weight);
      }
    });
  }

  Corpus corpus_;
  std::vector<Family> families_;
  MeanTable phi_;
  MeanTable shares_;
  Eigen::ArrayXd token_sums_ = Eigen::ArrayXd::Zero(components());
  Index draws_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
