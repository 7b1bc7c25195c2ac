#pragma once

// From raw text to a corpus. Link the CMake target bayestext::text, which adds ICU and Gumbo.

#include <bayestext/models/guidance.hpp>
#include <bayestext/text/phrases.hpp>
#include <bayestext/text/pruning.hpp>
#include <bayestext/text/seed_terms.hpp>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

struct TextOptions {
  StripOptions strip = {};
  /// Phrases that are to be terms, as a person would type them. A star matches any ending.
  std::vector<std::string> seeds = {};
  PhraseOptions phrases = {};
  /// Default: the language's, and for topics the `ubiquitous_words` too. Below 1,000 words there
  /// are none, unless the language is given.
  std::optional<std::vector<std::string>> stop_words = {};
  PruneOptions prune = {};
  Index threads = 0;
  /// Its ranks each bring some of the texts.
  Team team = {};
  Purpose purpose = Purpose::stance;
  /// Such as "german" or "de". Default: the `likeliest_language`, or else English.
  std::optional<std::string> language = {};
  /// A regular expression for a word, in place of the built-in rules.
  std::string token_pattern = {};
  /// Bare numbers are terms for topics too. They always are if most words are numbers.
  bool keep_numbers = false;
};

struct TextCorpus {
  Corpus corpus;
  /// Each token's place in its text.
  std::vector<TextSpan> spans;
  /// Treats new texts in the same way.
  TermExtractor extractor = TermExtractor();
  /// Tokens that were dropped.
  Index stop_words = 0;
  Index pruned = 0;
  /// Texts whose quoted replies were kept, since they have no other words.
  Index all_quoted = 0;
  /// Stop words that are on no list.
  std::vector<std::string> ubiquitous = {};

  /// For seeds whose phrases were among the options' `seeds`.
  [[nodiscard]] Guidance guidance(std::vector<Seed> seeds) const {
    const TermRules& rules = extractor.rules();
    std::vector<std::string> terms;
    terms.reserve(seeds.size());
    for (const Seed& seed : seeds) terms.push_back(seed.term);
    for (Index i = 0; std::string& term : as_terms(terms, rules.words)) {
      // One that has no word keeps its spelling, to be reported as absent.
      if (!term.empty() && !has_wildcard(seeds[i].term)) seeds[i].term = std::move(term);
      ++i;
    }
    seeds = expand_wildcards(std::move(seeds), rules.seeds, rules.words);
    std::multimap<std::string, std::string> names;
    for (const Seed& seed : seeds) names.emplace(seed.term, seed.name);
    Guidance result{.seeds = std::move(seeds)};
    const std::vector<std::string>& phrases = rules.phrases;
    const Corpus parts =
        TermExtractor({.words = rules.words, .seeds = rules.seeds, .purpose = rules.purpose})
            .corpus(phrases, {}, 1);
    for (Index p = 0; p < parts.contexts(); ++p) {
      if (parts.words(p).size() == 1) continue;
      for (const WordId part : parts.words(p)) {
        for (auto [entry, end] = names.equal_range(parts.vocabulary()[part]); entry != end;
             ++entry) {
          result.carriers.push_back({{entry->second, entry->first}, phrases[p]});
        }
      }
    }
    return result;
  }

  void state(State& state) {
    state("corpus", corpus);
    state("extractor", extractor);
    state("stop_words", stop_words);
    state("pruned", pruned);
    if (state.format() >= 2) {
      state("all_quoted", all_quoted);
      state("ubiquitous", ubiquitous);
    }
    std::vector<std::int32_t> offsets;
    for (const auto [begin, end] : spans) offsets.insert(offsets.end(), {begin, end});
    const auto own_tokens = [&](Index size) {
      const Range own = corpus.own_tokens();
      return size == 0 ? Range() : Range{2 * own.begin, 2 * own.end};
    };
    state.divided(corpus.parts(), [&] { state.slice("spans", offsets, own_tokens); });
    spans.resize(offsets.size() / 2);
    for (std::size_t i = 0; i < spans.size(); ++i)
      spans[i] = {offsets[2 * i], offsets[(2 * i) + 1]};
  }
};

namespace detail {

inline bool mostly_numbers(const WordStream& stream) {
  Index lead = 0;
  for (Index w = 0; const Index count : stream.frequencies())
    lead += is_bare_number(stream.vocabulary[w++]) ? count : -count;
  return lead > 0;
}

/// Sets what `rules` drop. Returns the stop words that are on no list.
inline std::vector<std::string> choose_stop_words(TermRules& rules, const WordStream& stream,
                                                  const TextOptions& options, bool enough_words) {
  const bool for_topics = options.purpose == Purpose::topics;
  rules.drop_marks = for_topics && options.token_pattern.empty();
  rules.drop_numbers = rules.drop_marks && !options.keep_numbers && !mostly_numbers(stream);
  if (const auto& given = options.stop_words) {
    rules.stop_words = as_terms(*given, rules.words);
    // As typed too, for words such as "l'" that are one only before another.
    for (const std::string& word : *given) rules.stop_words.push_back(rules.words.usual(word));
    return {};
  }
  if (!enough_words && !options.language) return {};
  for (const std::string& word : stop_words(language_named(rules.words.language), options.purpose))
    rules.stop_words.push_back(rules.words.usual(word));
  if (!for_topics) return {};
  std::vector<std::string> others = ubiquitous_words(stream);
  std::erase_if(others, [listed = TermExtractor(rules)](const std::string& word) {
    return listed.is_stop_word(word);
  });
  rules.stop_words.append_range(others);
  return others;
}

inline std::vector<std::string> choose_phrases(const TermRules& rules, const WordStream& stream,
                                               const PhraseOptions& options) {
  std::vector<std::string> phrases = learn_phrases(stream, options);
  if (rules.purpose != Purpose::topics) return phrases;
  std::erase_if(phrases, [listed = TermExtractor(rules)](std::string_view phrase) {
    return listed.is_stop_word(phrase.substr(0, phrase.find(' '))) ||
           listed.is_stop_word(phrase.substr(phrase.rfind(' ') + 1));
  });
  return phrases;
}

inline TextCorpus cut_and_prune(const WordStream& stream, TermExtractor extractor,
                                const PruneOptions& options, std::vector<std::string> ids,
                                std::vector<std::string> labels) {
  Terms terms = extractor(stream);
  const Index before = std::ssize(terms.spans);
  prune(terms, terms_to_keep(terms, stream, options));
  terms.data.ids = std::move(ids);
  terms.data.labels = std::move(labels);
  const Index pruned = stream.reduce(before - std::ssize(terms.spans));
  return {Corpus(std::move(terms.data)),
          std::move(terms.spans),
          std::move(extractor),
          terms.stop_words_dropped,
          pruned,
          stream.all_quoted};
}

}  // namespace detail

/// Splits texts into words, learns their phrases, cuts them into terms and prunes the vocabulary.
/// `ids` and `labels` are empty, or have an entry for each text.
BAYESTEXT_BULK TextCorpus make_text_corpus(std::span<const std::string> texts,
                                           const TextOptions& options = {},
                                           std::vector<std::string> ids = {},
                                           std::vector<std::string> labels = {}) {
  const Language* language = options.language ? &language_named(*options.language) : nullptr;
  TermRules rules{.words = {options.strip, options.token_pattern}, .purpose = options.purpose};
  WordStream stream = detail::typed_words(texts, rules.words, options.threads);
  stream.join_ranks(options.team);
  const bool enough_words = stream.reduce(std::ssize(stream.words)) >= 1000;
  if (language == nullptr && enough_words) language = likeliest_language(stream);
  rules.words.language = language != nullptr ? language->name : "english";
  rules.words.learn_spellings(stream);
  stream.respell([&](const std::string& word) { return rules.words.usual(word); });

  std::vector<std::string> ubiquitous =
      detail::choose_stop_words(rules, stream, options, enough_words);
  rules.phrases = detail::choose_phrases(rules, stream, options.phrases);
  rules.seeds = seed_terms(options.seeds, stream, rules.words);
  TextCorpus all = detail::cut_and_prune(stream, TermExtractor(std::move(rules)), options.prune,
                                         std::move(ids), std::move(labels));
  all.ubiquitous = std::move(ubiquitous);
  return all;
}

/// The same under the rules that gave an `earlier` corpus. The vocabulary is pruned anew.
BAYESTEXT_BULK TextCorpus remake_text_corpus(const TextCorpus& earlier,
                                             std::span<const std::string> texts,
                                             const TextOptions& options,
                                             std::vector<std::string> ids = {}) {
  const WordStream stream = split_words(texts, earlier.extractor.rules().words, options.threads);
  TextCorpus all =
      detail::cut_and_prune(stream, earlier.extractor, options.prune, std::move(ids), {});
  all.ubiquitous = earlier.ubiquitous;
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
