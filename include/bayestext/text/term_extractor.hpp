#pragma once

#include <bayestext/core/pair_index.hpp>
#include <bayestext/text/english.hpp>
#include <bayestext/text/split_words.hpp>
#include <bayestext/text/stop_words.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// All that decides how a text becomes terms. Each entry is written as `as_terms` gives it.
struct TermRules {
  WordRules words = {};
  /// Phrases that may also span a comma, and that no other term may cut in two.
  std::vector<std::string> seeds = {};
  std::vector<std::string> phrases = {};
  /// A term of nothing but these is dropped, unless it holds a seed.
  std::vector<std::string> stop_words = {};
  Purpose purpose = Purpose::stance;
  /// Both then count as stop words.
  bool drop_marks = false;
  bool drop_numbers = false;

  void state(State& state) {
    words.state(state);
    state("seeds", seeds);
    state("phrases", phrases);
    state("stop_words", stop_words);
    if (state.format() < 2) return;
    bool for_topics = purpose == Purpose::topics;
    state("for_topics", for_topics);
    if (state.loading()) purpose = for_topics ? Purpose::topics : Purpose::stance;
    state("drop_marks", drop_marks);
    state("drop_numbers", drop_numbers);
  }
};

/// Texts as terms. The documents have no ids yet.
struct Terms {
  Corpus::Data data;
  /// Each token's place in its text.
  std::vector<TextSpan> spans;
  /// The term of each token that holds a seed.
  std::vector<WordId> with_seeds;
  Index stop_words_dropped = 0;
};

/// Cuts texts into terms that never overlap: from left to right, the longest seed or phrase that
/// cuts no seed in two. For stance, a negation takes the seed after it into a term of its own.
/// Threads may share one object.
class TermExtractor {
 public:
  explicit TermExtractor(TermRules rules = {}) : rules_(std::move(rules)) {
    for (const std::string& seed : rules_.seeds) nodes_[insert(seed)].seed = true;
    for (const std::string& phrase : rules_.phrases) nodes_[insert(phrase)].phrase = true;
    for (const std::string& word : rules_.stop_words) stop_words_.add(word);
  }

  [[nodiscard]] const TermRules& rules() const { return rules_; }

  [[nodiscard]] bool is_stop_word(std::string_view word) const {
    return stop_words_.find(word) || (rules_.drop_marks && is_mark(word)) ||
           (rules_.drop_numbers && is_bare_number(word));
  }

  [[nodiscard]] Terms operator()(const WordStream& stream) const {
    Pass pass(*this, stream);
    for (Index t = 0; t < stream.texts(); ++t)
      pass.add_text({stream.starts[t], stream.starts[t + 1]});
    return std::move(pass).finish();
  }

  /// One document for each text, with these ids if there are any.
  [[nodiscard]] Corpus corpus(std::span<const std::string> texts, std::vector<std::string> ids = {},
                              Index threads = 0) const {
    Corpus::Data data = (*this)(split_words(texts, rules_.words, threads)).data;
    data.ids = std::move(ids);
    return Corpus(std::move(data));
  }

  void state(State& state) {
    if (state.loading()) rules_ = {};
    state("rules", rules_);
    if (state.loading()) *this = TermExtractor(rules_);
  }

 private:
  using Id = PairIndex::Id;
  static constexpr Id root = -1;

  /// Of a tree of all seeds and phrases, word by word.
  struct Node {
    bool seed = false;
    bool phrase = false;
  };

  /// The work on one stream.
  class Pass {
   public:
    Pass(const TermExtractor& extractor, const WordStream& stream)
        : extractor_(&extractor), stream_(&stream), kinds_(stream.vocabulary.size()) {
      for (Index w = 0; w < std::ssize(kinds_); ++w) {
        const std::string& word = stream.vocabulary[w];
        kinds_[w] = {extractor.words_.find(word).value_or(PairIndex::absent),
                     extractor.is_stop_word(word),
                     extractor.rules_.purpose == Purpose::stance && is_english_negation(word)};
      }
    }

    void add_text(Range words) {
      find_seeds(words);
      const auto spares_seeds = [&](Index end) {
        return seed_lengths_[end - words.begin] != inside;
      };
      for (Index i = words.begin; i < words.end;) {
        const Index seed = seed_lengths_[i - words.begin];
        const Index phrase = longest({i, words.end}, &Node::phrase, Gap::space, spares_seeds);
        const Index length = std::max({Index{1}, seed, phrase});
        const auto covered = std::span(seed_lengths_).subspan(i - words.begin, length);
        add_term({i, i + length}, std::ranges::max(covered) > 0);
        i += length;
      }
      terms_.data.starts.push_back(std::ssize(terms_.data.words));
    }

    Terms finish() && {
      stream_->join(terms_.data, terms_.with_seeds);
      terms_.stop_words_dropped = stream_->reduce(terms_.stop_words_dropped);
      return std::move(terms_);
    }

   private:
    static constexpr Index inside = -1;

    struct Kind {
      WordId in_tree;
      bool stop_word;
      bool negation;
    };

    [[nodiscard]] const Word& word(Index i) const { return stream_->words[i]; }

    /// The words in the longest entry that starts `within`, spans no gap above `widest` and ends
    /// where it `may_end`.
    template <class MayEnd>
    [[nodiscard]] Index longest(Range within, bool Node::* entry, Gap widest,
                                const MayEnd& may_end) const {
      Index length = 0;
      Id node = root;
      for (Index i = within.begin; i < within.end && (node == root || word(i).gap <= widest); ++i) {
        node = extractor_->tree_.find(node, kinds_[word(i).id].in_tree);
        if (node == PairIndex::absent) break;
        if (extractor_->nodes_[node].*entry && may_end(i + 1)) length = i + 1 - within.begin;
      }
      return length;
    }

    void find_seeds(Range words) {
      seed_lengths_.assign(words.size() + 1, 0);
      const auto seed_at = [&](Index i) {
        return longest({i, words.end}, &Node::seed, Gap::pause, [](Index) { return true; });
      };
      for (Index i = words.begin; i < words.end && !extractor_->rules_.seeds.empty();) {
        const bool negates = kinds_[word(i).id].negation && i + 1 < words.end &&
                             word(i + 1).gap == Gap::space && seed_at(i + 1) > 0;
        const Index length = std::max(seed_at(i), negates ? 1 + seed_at(i + 1) : 0);
        seed_lengths_[i - words.begin] = length;
        for (const Index end = i++ + length; i < end; ++i) seed_lengths_[i - words.begin] = inside;
      }
    }

    void add_term(Range words, bool seed) {
      Id run = root;
      bool empty = !seed;
      for (Index i = words.begin; i < words.end; ++i) {
        run = runs_.add(run, word(i).id);
        empty = empty && kinds_[word(i).id].stop_word;
      }
      if (empty) {
        ++terms_.stop_words_dropped;
        return;
      }
      if (run >= std::ssize(term_ids_)) term_ids_.resize(2 * runs_.size(), PairIndex::absent);
      if (term_ids_[run] == PairIndex::absent) {
        term_ids_[run] = terms_.data.vocabulary.add(stream_->phrase(words.begin, words.size()));
      }
      if (seed) terms_.with_seeds.push_back(term_ids_[run]);
      terms_.data.words.push_back(term_ids_[run]);
      terms_.spans.push_back({word(words.begin).span.begin, word(words.end - 1).span.end});
    }

    const TermExtractor* extractor_;
    const WordStream* stream_;
    std::vector<Kind> kinds_;
    std::vector<Index> seed_lengths_;  // By first word, in the current text; else 0 or `inside`.
    PairIndex runs_;                   // Numbers the runs of words, so that each is spelled once.
    std::vector<WordId> term_ids_;
    Terms terms_;
  };

  /// A phrase without words gets a node that nothing leads to.
  Id insert(const std::string& phrase) {
    Id node = root;
    for_each_term(phrase, [&](std::string_view word) { node = tree_.add(node, words_.add(word)); });
    if (node == root) node = tree_.add(root, words_.add(""));
    nodes_.resize(tree_.size());
    return node;
  }

  TermRules rules_;
  Vocabulary words_;
  PairIndex tree_;
  std::vector<Node> nodes_;
  Vocabulary stop_words_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
