#pragma once

#include <bayestext/core/corpus.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/sweeps/context_factor.hpp>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::detail {

/// Which tokens are to be predicted. Their words are hidden from the prior, whose seeds and
/// features would otherwise give the answer away.
enum class Scored : std::uint8_t { none, even_tokens, all };

/// New documents, less the words that training never saw, with a copy of the prior attached.
template <CountsOnly Prior>
class NewDocuments {
 public:
  NewDocuments(Prior prior, const Vocabulary& known, const Corpus& documents, Scored scored)
      : prior_(std::move(prior)), corpus_(keep_known(known, documents, scored)) {
    prior_.attach(corpus_);
  }

  [[nodiscard]] const Prior& prior() const { return prior_; }
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  /// In the training vocabulary.
  [[nodiscard]] WordId word(Index token) const { return words_[token]; }
  [[nodiscard]] bool is_scored(Index token) const { return corpus_.words()[token] == hidden; }
  /// Of the scored tokens, or of all if none is scored.
  [[nodiscard]] Index unknown(Index document) const { return unknown_[document]; }

  /// Depends on the document's words alone, and not on its place in a batch.
  [[nodiscard]] Rng stream(std::uint64_t seed, Index document) const {
    StreamKey key(seed);
    const Range own = corpus_.tokens(document);
    for (Index i = own.begin; i < own.end; ++i) key = key.child(words_[i]);
    return Rng(key);
  }

 private:
  static constexpr WordId hidden = 0;

  Corpus keep_known(const Vocabulary& known, const Corpus& documents, Scored scored) {
    constexpr WordId unseen = -1;
    constexpr WordId not_looked_up = -2;
    std::vector<std::pair<WordId, WordId>> ids(documents.vocabulary().size(), {not_looked_up, 0});
    Corpus::Data data;
    data.vocabulary.add("");
    unknown_.resize(documents.contexts());
    for (Index d = 0; d < documents.contexts(); ++d) {
      for (Index place = 0; const WordId word : documents.words(d)) {
        const bool hide =
            scored == Scored::all || (scored == Scored::even_tokens && place % 2 == 1);
        ++place;
        auto& [trained, local] = ids[word];
        if (trained == not_looked_up) {
          trained = known.find(documents.vocabulary()[word]).value_or(unseen);
          if (trained != unseen) local = data.vocabulary.add(documents.vocabulary()[word]);
        }
        if (trained == unseen) {
          unknown_[d] += hide || scored == Scored::none ? 1 : 0;
          continue;
        }
        words_.push_back(trained);
        data.words.push_back(hide ? hidden : local);
      }
      data.starts.push_back(std::ssize(data.words));
    }
    return Corpus(std::move(data));
  }

  Prior prior_;
  std::vector<WordId> words_;
  std::vector<Index> unknown_;
  Corpus corpus_;
};

/// Gibbs sampling of new documents' components, with the word distributions held fixed. Different
/// documents may be sampled on different threads.
template <CountsOnly Prior>
class QuerySampler {
 public:
  QuerySampler(const NewDocuments<Prior>& documents, const Rows<float>& phi)
      : documents_(&documents),
        phi_(&phi),
        assignments_(documents.corpus(), 1, documents.prior()),
        factor_(make_factor(documents.prior(), assignments_, tables_, 1)) {}
  QuerySampler(const QuerySampler&) = delete;
  QuerySampler& operator=(const QuerySampler&) = delete;
  ~QuerySampler() = default;

  /// Samples the tokens that are not scored. Calls `visit(context, scratch)` after each sweep of
  /// the second half.
  template <class Visit>
  void run(Index document, Index sweeps, Rng& rng, const Visit& visit) {
    const Range own = documents_->corpus().tokens(document);
    const Index row = document * phi_->stride();
    Rows<float> scratch(2, phi_->columns());
    for (Index sweep = 0; sweep < sweeps; ++sweep) {
      for (Index i = own.begin; i < own.end; ++i) {
        if (documents_->is_scored(i)) continue;
        Component& k = assignments_.components[i];
        if (sweep > 0) factor_.add(document, row, k, -1);
        const auto context_factor = factor_.lanes(document, row, i, scratch.padded(0));
        const float* phi = phi_->padded(documents_->word(i));
        const auto weight = [&](Index v) { return context_factor(v) * simd::load(phi, v); };
        const float uniform = static_cast<float>(rng() >> 40U) * 0x1p-24F;
        k = static_cast<Component>(
            pick_in_lanes(phi_->vectors(), weight, uniform, scratch.padded(1)));
        factor_.add(document, row, k, +1);
      }
      if (sweep >= sweeps / 2) visit(assignments_.context(document), scratch);
    }
  }

  /// The probability of a scored token's word, given the document's current counts.
  [[nodiscard]] double predictive(Index document, Index token, Rows<float>& scratch) const {
    const auto factor =
        factor_.lanes(document, document * phi_->stride(), token, scratch.padded(0));
    simd::Floats joint{};
    simd::Floats total{};
    for (Index v = 0; v < phi_->vectors(); ++v) {
      const simd::Floats weights = simd::keep_within(phi_->columns(), v, factor(v));
      joint += weights * phi_->load(documents_->word(token), v);
      total += weights;
    }
    return simd::sum(joint) / simd::sum(total);
  }

 private:
  const NewDocuments<Prior>* documents_;
  const Rows<float>* phi_;
  Assignments assignments_;
  FactorTables tables_;
  decltype(make_factor(std::declval<const Prior&>(), assignments_, tables_, 1)) factor_;
};

}  // namespace bayestext::detail
