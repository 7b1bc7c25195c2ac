#pragma once

#include <bayestext/core/sorting.hpp>
#include <bayestext/core/types.hpp>
#include <bayestext/corpus/corpus.hpp>
#include <bayestext/corpus/placement.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct Token {
  std::int32_t context;
  WordId word;
};

/// The tokens in sweep order. Contexts and words are each cut into the same number of blocks, with
/// about equal numbers of tokens. A cell holds one context block's tokens of one word block, in the
/// corpus's order. The cells of other processes' context blocks are empty.
class Grid {
 public:
  static Index require_blocks(Index blocks) {
    return require_between("the number of grid blocks", blocks, 1, 256);
  }

  /// P bounds the useful threads and processes. The masses cost K P^2 gamma draws a sweep, which is
  /// held to a small share of the tokens. Eight blocks, enough for two threads to interleave, are
  /// worth a larger share.
  static Index affordable_blocks(const Corpus& corpus, Index components) {
    Index blocks = 1;
    for (const Index more : {2, 4, 8, 16, 32, 64, 128, 256}) {
      const Index tokens_per_draw = more <= 8 ? 4 : 50;
      if ((components + 32) * more * more * tokens_per_draw <= corpus.all_tokens()) blocks = more;
    }
    return blocks;
  }

  [[gnu::noinline]] Grid(const Corpus& corpus, Index blocks)
      : blocks_(require_blocks(blocks)),
        cuts_(corpus, blocks),
        corpus_(cuts_.in_place(corpus)),
        word_block_(corpus.vocabulary().size()),
        block_words_(blocks),
        cell_starts_((blocks * blocks) + 1),
        tokens_(corpus_.tokens()) {
    deal_words();
    for_each_cell_visit([&](Token, Index cell) { ++cell_starts_[cell + 1]; });
    std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
    in_corpus_order([&](Token token, Index slot) { tokens_[slot] = token; });
  }

  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  [[nodiscard]] Index blocks() const { return blocks_; }
  [[nodiscard]] const ContextCuts& cuts() const { return cuts_; }
  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }
  [[nodiscard]] std::span<const WordId> words_in(Index block) const { return block_words_[block]; }
  [[nodiscard]] Index block_of(WordId word) const { return word_block_[word]; }

  /// Of one context in one cell, on average.
  [[nodiscard]] Index tokens_per_visit() const {
    return corpus_.all_tokens() / std::max<Index>(corpus_.all_contexts() * blocks_, 1);
  }

  /// The cell's slots in `tokens`.
  [[nodiscard]] Range cell(Index context_block, Index word_block) const {
    const Index index = (context_block * blocks_) + word_block;
    return {cell_starts_[index], cell_starts_[index + 1]};
  }

  [[nodiscard]] Range slots(Index context_block) const {
    return {cell(context_block, 0).begin, cell(context_block, blocks_ - 1).end};
  }

  /// Calls `visit(token, slot)` in the corpus's order, which is how a token keeps its identity.
  [[gnu::noinline]] void in_corpus_order(FunctionRef<void(Token, Index)> visit) const {
    std::vector<Index> next = cell_starts_;
    for_each_cell_visit([&](Token token, Index cell) { visit(token, next[cell]++); });
  }

 private:
  /// Each word, most frequent first, joins the block with the fewest tokens.
  void deal_words() {
    const std::vector<Index> frequency = corpus_.frequencies();
    std::vector<WordId> order(frequency.size());
    std::ranges::iota(order, 0);
    sort_by(order, [&](WordId word) { return std::pair(-frequency[word], word); });
    std::vector<Index> load(blocks_);
    for (const WordId word : order) {
      const auto lightest = std::ranges::min_element(load);
      *lightest += frequency[word];
      word_block_[word] = static_cast<std::uint8_t>(lightest - load.begin());
    }
    for (WordId w = 0; w < std::ssize(word_block_); ++w) block_words_[block_of(w)].push_back(w);
  }

  template <class Visit>
  void for_each_cell_visit(const Visit& visit) const {
    for (Index block = cuts_.own_blocks().begin; block < cuts_.own_blocks().end; ++block) {
      const Range own = cuts_.contexts({block, block + 1});
      for (auto c = static_cast<std::int32_t>(own.begin); c < own.end; ++c) {
        for (const WordId word : corpus_.words(c))
          visit(Token{c, word}, (block * blocks_) + block_of(word));
      }
    }
  }

  Index blocks_;
  ContextCuts cuts_;
  Corpus corpus_;
  std::vector<std::uint8_t> word_block_;
  std::vector<std::vector<WordId>> block_words_;
  std::vector<Index> cell_starts_;
  std::vector<Token> tokens_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
