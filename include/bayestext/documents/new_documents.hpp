#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/sweeps/context_factor.hpp>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Which tokens are to be predicted. Their words are hidden from the prior, whose seeds and
/// features would otherwise give the answer away.
enum class Scored : std::uint8_t { none, even_tokens, all };

/// New documents, less the words that training never saw, and less their labels.
class NewDocuments {
 public:
  NewDocuments(const Vocabulary& known, const Corpus& documents, Scored scored)
      : corpus_(keep_known(known, documents, scored)) {}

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
    Corpus::Data data{.columns = documents.columns()};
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

  std::vector<WordId> words_;
  std::vector<Index> unknown_;
  Corpus corpus_;
};

/// Each of one new document's tokens' probabilities in the components, as padded rows.
class TokenWords {
 public:
  TokenWords(const NewDocuments& documents, Index document, const Rows<float>& phi)
      : documents_(&documents), tokens_(documents.corpus().tokens(document)), phi_(&phi) {}

  /// Gives each token a row of its own, which `fill(word, typical row, zeros)` writes.
  void vary(FunctionRef<void(WordId, std::span<const float>, std::span<float>)> fill) {
    own_ = Rows<float>(tokens_.size(), phi_->columns());
    for (Index i = 0; i < tokens_.size(); ++i) {
      const WordId word = documents_->word(tokens_.begin + i);
      fill(word, (*phi_)[word], own_[i]);
    }
  }

  const float* operator[](Index token) const {
    return own_.rows() > 0 ? own_.padded(token - tokens_.begin)
                           : phi_->padded(documents_->word(token));
  }

  /// Of the token's word, under the first row of `shares`.
  [[nodiscard]] float probability(Index token, const Rows<float>& shares) const {
    simd::Floats sum{};
    for (Index v = 0; v < shares.vectors(); ++v)
      sum += shares.load(0, v) * simd::load((*this)[token], v);
    return simd::sum(sum);
  }

 private:
  const NewDocuments* documents_;
  Range tokens_;
  const Rows<float>* phi_;
  Rows<float> own_;
};

/// Gibbs sampling of new documents' components, with the word distributions held fixed. Different
/// documents may be sampled on different threads.
template <class Factor>
class QuerySampler {
 public:
  using Visit = FunctionRef<void(Index, const Context&, Rows<float>&)>;

  template <class Prior>
  QuerySampler(const NewDocuments& documents, const Prior& prior, const Rows<float>& phi)
      : documents_(&documents),
        phi_(&phi),
        assignments_(documents.corpus(), 1, prior),
        factor_(make_factor(prior, assignments_, tables_, 1)) {}
  QuerySampler(const QuerySampler&) = delete;
  QuerySampler& operator=(const QuerySampler&) = delete;
  ~QuerySampler() = default;

  /// Samples the tokens that are not scored. Calls `visit(sweep, context, scratch)` after each
  /// sweep.
  [[gnu::noinline]] void run(Index document, const TokenWords& words, Index sweeps, Rng& rng,
                             const Visit& visit) {
    simd::with_vectors<group == 1 ? 0 : 4>(phi_->vectors(), [&](auto vectors) {
      run_with<vectors>(document, words, sweeps, rng, visit);
    });
  }

  /// The probability of a scored token's word, given the document's current counts.
  [[nodiscard]] double predictive(Index document, const TokenWords& words, Index token,
                                  Rows<float>& scratch) const {
    const auto factor = lanes(document, token, scratch);
    simd::Floats joint{};
    simd::Floats total{};
    for (Index v = 0; v < phi_->vectors(); ++v) {
      const simd::Floats weights = simd::keep_within(phi_->columns(), v, factor(v));
      joint += weights * simd::load(words[token], v);
      total += weights;
    }
    return simd::sum(joint) / simd::sum(total);
  }

 private:
  [[nodiscard]] auto lanes(Index document, Index token, Rows<float>& scratch) const {
    return factor_.lanes(document * phi_->stride(), token, factor_.second_scale(document, token),
                         scratch.padded(0));
  }

  /// Tokens that are weighed together, so that their instructions overlap. That needs weights which
  /// are linear in the counts.
  static constexpr Index group = std::same_as<Factor, PseudoCountFactor> ? 4 : 1;

  template <Index Vectors>
  void run_with(Index document, const TokenWords& words, Index sweeps, Rng& rng,
                const Visit& visit) {
    std::vector<Index> tokens;
    const Range own = documents_->corpus().tokens(document);
    for (Index i = own.begin; i < own.end; ++i) {
      if (!documents_->is_scored(i)) tokens.push_back(i);
    }
    const Index size = std::ssize(tokens);
    Rows<float> scratch(1, phi_->columns());
    Rows<float> sums(group, phi_->stride() + (LanePicker::extra_vectors * simd::width));
    Rows<float> uniforms(1, 2 * size);
    for (Index sweep = 0; sweep < sweeps; ++sweep) {
      rng.fill_uniforms(uniforms.padded(0), uniforms.vectors());
      const auto redraw_from = [&](Index first, auto count) {
        redraw<Vectors>(document, words, std::span<const Index, count>(&tokens[first], count),
                        sweep > 0, uniforms.padded(0) + (2 * first), scratch, sums);
      };
      Index done = 0;
      for (; done + group <= size; done += group)
        redraw_from(done, std::integral_constant<Index, group>());
      for (; done < size; ++done) redraw_from(done, std::integral_constant<Index, 1>());
      visit(sweep, assignments_.context(document), scratch);
    }
  }

  /// Gibbs steps for the tokens in turn. All are weighed with the whole group out of the counts.
  /// What that leaves out is one count for each companion, so a token copies a companion's
  /// component with the weight of its word there.
  template <Index Vectors, std::size_t Size>
  [[gnu::flatten]] void redraw(Index document, const TokenWords& words,
                               std::span<const Index, Size> tokens, bool assigned,
                               const float* uniforms, Rows<float>& scratch, Rows<float>& sums) {
    const Index row = document * phi_->stride();
    std::array<Index, Size> components{};
    std::array<const float*, Size> phi{};
    for (std::size_t i = 0; i < Size; ++i) {
      components[i] = assignments_.components[tokens[i]];
      phi[i] = words[tokens[i]];
      if (assigned) factor_.add(document, row, components[i], -1);
    }
    const auto picker = [first = sums.padded(0), stride = sums.stride(),
                         vectors = Vectors > 0 ? Vectors : phi_->vectors()](std::size_t i) {
      return LanePicker(first + (i * stride), vectors);
    };
    for (std::size_t i = 0; i < Size; ++i) {
      const auto context_factor = lanes(document, tokens[i], scratch);
      picker(i).weigh(
          [&, own = phi[i]](Index v) { return context_factor(v) * simd::load(own, v); });
    }
    for (std::size_t i = 0; i < Size; ++i) {
      std::array<float, Size> copies{};
      for (std::size_t j = 0; j < Size; ++j)
        copies[j] = j < i || (j > i && assigned) ? phi[i][components[j]] : 0;
      const float copying = std::accumulate(copies.begin(), copies.end(), 0.0F);
      const float point = uniforms[2 * i] * (copying + picker(i).total());
      components[i] = point < copying ? components[pick(copies, point / copying)]
                                      : picker(i).pick(uniforms[(2 * i) + 1]);
    }
    for (std::size_t i = 0; i < Size; ++i) {
      assignments_.components[tokens[i]] = static_cast<Component>(components[i]);
      factor_.add(document, row, components[i], +1);
    }
  }

  const NewDocuments* documents_;
  const Rows<float>* phi_;
  Assignments assignments_;
  FactorTables tables_;
  Factor factor_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
