#pragma once

// From seeds as a person types them to terms.

#include <bayestext/core/seed.hpp>
#include <bayestext/core/wildcard.hpp>
#include <bayestext/text/split_words.hpp>

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::text {

/// Matches seeds with a star against a list of terms, whatever their spelling.
class Wildcards {
 public:
  template <class Terms>
  Wildcards(const Terms& terms, const WordRules& rules) : casing_(rules.language) {
    for (Index i = 0; i < std::ssize(terms); ++i) keys_.push_back(key(terms[i]));
  }

  /// The places of the terms that match.
  [[nodiscard]] std::vector<Index> operator()(std::string_view seed) const {
    std::vector<std::string> words;
    for_each_term(seed, [&](std::string_view word) { words.push_back(key(word)); });
    const std::string pattern = joined(words, " ");
    std::vector<Index> places;
    for (Index i = 0; i < std::ssize(keys_); ++i) {
      if (matches_wildcard(pattern, keys_[i])) places.push_back(i);
    }
    return places;
  }

 private:
  [[nodiscard]] std::string key(std::string_view text) const {
    return casing_.key(casing_.lower(text));
  }

  Casing casing_;
  std::vector<std::string> keys_;
};

/// Replaces each seed that has a star with those of `terms` that it matches. One that matches none
/// stays, to be reported as absent.
template <class Terms>
std::vector<Seed> expand_wildcards(std::vector<Seed> seeds, const Terms& terms,
                                   const WordRules& rules = {}) {
  if (std::ranges::none_of(seeds, has_wildcard, &Seed::term)) return seeds;
  const Wildcards matching(terms, rules);
  std::set<Seed> known(seeds.begin(), seeds.end());
  std::vector<Seed> expanded;
  for (const Seed& seed : seeds) {
    const std::vector<Index> places =
        has_wildcard(seed.term) ? matching(seed.term) : std::vector<Index>();
    if (places.empty()) expanded.push_back(seed);
    for (const Index i : places) {
      const Seed match{seed.name, terms[i]};
      if (known.insert(match).second || match == seed) expanded.push_back(match);
    }
  }
  return expanded;
}

namespace detail {

/// The runs of words in `stream` that a seed with a star matches.
inline std::set<std::string> runs_matching(const std::string& seed, const Wildcards& matching,
                                           const WordStream& stream) {
  std::vector<std::vector<bool>> fits;
  std::set<std::string> runs;
  for_each_term(seed, [&](std::string_view word) {
    std::vector<bool>& by_word = fits.emplace_back(stream.vocabulary.size());
    for (const Index w : matching(word)) {
      by_word[w] = true;
      if (word == seed) runs.insert(stream.vocabulary[w]);
    }
  });
  if (!runs.empty()) return runs;
  std::vector<std::string> found;
  for (Index i = 0, length = std::ssize(fits); i + length <= std::ssize(stream.words); ++i) {
    Index n = 0;
    while (n < length && fits[n][stream.words[i + n].id] &&
           (n == 0 || stream.words[i + n].gap != Gap::sentence))
      ++n;
    if (n == length) found.push_back(stream.phrase(i, length));
  }
  stream.reduce([&, own = std::exchange(found, {})] { found.append_range(own); }, found);
  runs.insert_range(found);
  return runs;
}

}  // namespace detail

/// The seeds as terms. One with a star gives all that it matches in `stream`.
inline std::vector<std::string> seed_terms(std::span<const std::string> seeds,
                                           const WordStream& stream, const WordRules& rules) {
  std::vector<std::string> plain;
  std::vector<std::string> starred;
  for (const std::string& seed : seeds) (has_wildcard(seed) ? starred : plain).push_back(seed);
  std::vector<std::string> terms = as_terms(plain, rules);
  if (starred.empty()) return terms;
  const Wildcards matching(stream.vocabulary, rules);
  for (const std::string& seed : starred)
    terms.append_range(detail::runs_matching(seed, matching, stream));
  return terms;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::text
