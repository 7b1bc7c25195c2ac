#pragma once

#include <bayestext/text/languages.hpp>
#include <bayestext/text/spelling.hpp>
#include <bayestext/text/word_stream.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// What the terms are to show.
enum class Purpose : std::uint8_t {
  /// Pronouns, negations, numbers, "?" and "!" are terms.
  stance,
  /// They are left out, and no phrase starts or ends with one.
  topics
};

/// By its English name or its code, such as "german" or "de". Null if there is no such list.
inline const Language* find_language(std::string_view name) {
  const auto* found =
      std::ranges::find_if(languages, [lower = fold(name)](const Language& language) {
        return language.name == lower || language.code == lower;
      });
  return found == languages.end() ? nullptr : found;
}

inline const Language& language_named(std::string_view name) {
  if (const Language* language = find_language(name)) return *language;
  fail("the language is \"", name, "\"; expected one of ",
       joined(languages, ", ", [](const Language& language) { return language.name; }));
}

inline std::vector<std::string> stop_words(const Language& language, Purpose purpose) {
  std::vector<std::string> words;
  const auto add = [&](std::string_view word) { words.emplace_back(word); };
  for_each_term(language.grammar, add);
  if (purpose == Purpose::topics) for_each_term(language.voice, add);
  return words;
}

/// Such as 2020, 3.5 and 10:30, but not 9/11.
inline bool is_bare_number(std::string_view word) {
  const icu::UnicodeString text = detail::from_utf8(word);
  return detail::map_characters(text, [](UChar32 c) {
           return u_isdigit(c) != 0 || c == '.' || c == ',' || c == ':' || c == '-' ? 0 : c;
         }).isEmpty() != 0;
}

/// The language whose list covers the most words of `stream`, if that is a tenth of them or more.
inline const Language* likeliest_language(const WordStream& stream) {
  const Casing casing;
  const std::vector<Index> counts = stream.frequencies();
  std::unordered_map<std::string, Index> by_key;
  Index all = 0;
  for (Index w = 0; const Index count : counts) {
    by_key[casing.key(casing.lower(stream.vocabulary[w++]))] += count;
    all += count;
  }
  const Language* best = nullptr;
  Index most = all / 10;
  for (const Language& language : languages) {
    Index covered = 0;
    for (const std::string& word : stop_words(language, Purpose::topics))
      covered += by_key[casing.key(word)];
    if (covered <= most) continue;
    best = &language;
    most = covered;
  }
  return best;
}

/// Words that most texts have, at about the same rate in each. They would lead every topic, as a
/// language's function words do. A topic's words come in bursts, however common they are.
inline std::vector<std::string> ubiquitous_words(const WordStream& stream) {
  std::vector<Index> texts_with(stream.vocabulary.size());
  std::vector<Index> pairs(texts_with.size());
  std::vector<Index> in_text(texts_with.size());
  Index texts = 0;
  Index all_pairs = 0;
  for (Index t = 0; t < stream.texts(); ++t) {
    const auto words =
        std::span(stream.words).subspan(stream.starts[t], stream.starts[t + 1] - stream.starts[t]);
    for (const Word& word : words) {
      texts_with[word.id] += in_text[word.id] == 0 ? 1 : 0;
      pairs[word.id] += in_text[word.id]++;
    }
    for (const Word& word : words) in_text[word.id] = 0;
    texts += words.empty() ? 0 : 1;
    all_pairs += std::ssize(words) * (std::ssize(words) - 1) / 2;
  }
  stream.reduce(texts_with);
  stream.reduce(pairs);
  texts = stream.reduce(texts);
  all_pairs = stream.reduce(all_pairs);
  const auto tokens = static_cast<double>(stream.reduce(std::ssize(stream.words)));
  std::vector<std::string> found;
  double share_left = 1;
  for (Index w = 0; const Index count : stream.frequencies()) {
    // A word with one rate everywhere meets itself in a text as often as chance has it.
    const double rate = static_cast<double>(count) / tokens;
    const bool even =
        static_cast<double>(pairs[w]) < 1.2 * rate * rate * static_cast<double>(all_pairs);
    if (even && 5 * texts_with[w] >= 3 * texts) {
      found.push_back(stream.vocabulary[w]);
      share_left -= rate;
    }
    ++w;
  }
  // A few texts show no spread, and where all words are alike, none stands out.
  const bool stand_out = share_left > 0.1 && 2 * std::ssize(found) <= stream.vocabulary.size();
  return texts >= 20 && stand_out ? found : std::vector<std::string>();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
