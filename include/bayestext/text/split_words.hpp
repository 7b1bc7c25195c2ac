#pragma once

#include <bayestext/parallel/threads.hpp>
#include <bayestext/text/first_edition.hpp>
#include <bayestext/text/tokenizer.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// All that decides how a text becomes words.
struct WordRules {
  StripOptions strip = {};
  /// A regular expression for a word, in place of the built-in rules.
  std::string pattern = {};
  /// It sets the rules of letter case.
  std::string language = {};
  /// How a word is printed, by its `Casing::key`, where the two differ.
  std::map<std::string, std::string> spellings = {};
  bool first_edition = false;

  void state(State& state) {
    state("strip_markup", strip.markup);
    state("strip_links", strip.links);
    state("strip_quotes", strip.quotes);
    if (state.format() < 2) {
      first_edition = true;
      return;
    }
    state("pattern", pattern);
    state("language", language);
    state("spellings", spellings);
    state("first_edition", first_edition);
  }

  /// The one spelling of a word, however it is typed.
  [[nodiscard]] std::string usual(std::string_view word) const {
    const Casing casing(language);
    const std::string key = casing.key(casing.lower(word));
    const auto entry = spellings.find(key);
    if (entry != spellings.end()) return entry->second;
    return key.empty() ? std::string(word) : key;
  }

  /// Takes each word's commonest spelling in `typed`. Those in capitals come last, as they may have
  /// lost an accent or an ß.
  void learn_spellings(const WordStream& typed) {
    const Casing casing(language);
    const std::vector<Index> counts = typed.frequencies();
    std::map<std::string, std::map<std::string, std::pair<Index, Index>>> uses;
    const auto count_uses = [&](bool ascii) {
      for (Index w = 0; w < typed.vocabulary.size(); ++w) {
        const std::string& word = typed.vocabulary[w];
        if (is_ascii(word) != ascii) continue;
        const std::string lower = casing.lower(word);
        const std::string key = casing.key(lower);
        if (ascii && key == lower && !uses.contains(key)) continue;
        const icu::UnicodeString text = detail::from_utf8(word);
        const bool capitals = icu::UnicodeString(text).toUpper(icu::Locale::getRoot()) == text;
        auto& [plain, in_capitals] = uses[key][lower];
        (capitals ? in_capitals : plain) += counts[w];
      }
    };
    // A word in ASCII is its own key, and matters only as the rival of another spelling.
    count_uses(false);
    count_uses(true);
    for (const auto& [key, rivals] : uses) {
      const auto best =
          std::ranges::max_element(rivals, {}, [](const auto& rival) { return rival.second; });
      if (best->first != key && !key.empty()) spellings[key] = best->first;
    }
  }
};

namespace detail {

/// The result does not depend on the threads.
template <class MakeTokenizer>
WordStream tokenize(std::span<const std::string> texts, Index threads, const MakeTokenizer& make) {
  std::vector<WordStream> parts(
      std::clamp<Index>(std::ssize(texts) / 256, 1, threads_or_all(threads)));
  parallel_for(std::ssize(parts), std::ssize(parts), [&](Index part) {
    auto tokenizer = make();
    const Range own = even_part(std::ssize(texts), std::ssize(parts), part);
    for (const std::string& text : texts.subspan(own.begin, own.size())) tokenizer.add(text);
    parts[part] = std::move(tokenizer).finish();
  });
  for (WordStream& part : std::span(parts).subspan(1))
    parts.front().append(std::exchange(part, {}));
  return std::move(parts.front());
}

inline WordStream typed_words(std::span<const std::string> texts, const WordRules& rules,
                              Index threads) {
  return tokenize(texts, threads, [&] { return Tokenizer(rules.strip, rules.pattern); });
}

}  // namespace detail

/// The words of the texts, each in its usual spelling.
BAYESTEXT_BULK WordStream split_words(std::span<const std::string> texts,
                                      const WordRules& rules = {}, Index threads = 0) {
  if (rules.first_edition)
    return detail::tokenize(texts, threads, [&] { return FirstEditionTokenizer(rules.strip); });
  WordStream stream = detail::typed_words(texts, rules, threads);
  stream.respell([&](const std::string& word) { return rules.usual(word); });
  return stream;
}

/// Each phrase as the term that it would be in a text: "I don’t AGREE" gives "i don't agree".
inline std::vector<std::string> as_terms(std::span<const std::string> phrases,
                                         WordRules rules = {}) {
  rules.strip = {false, false, false};
  const WordStream stream = split_words(phrases, rules, 1);
  std::vector<std::string> terms(phrases.size());
  for (Index t = 0; t < stream.texts(); ++t) {
    terms[t] = stream.phrase(stream.starts[t], stream.starts[t + 1] - stream.starts[t]);
  }
  return terms;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
