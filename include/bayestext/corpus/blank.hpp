#pragma once

#include <bayestext/corpus/corpus.hpp>

#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

namespace detail {

/// Zero-padded, so that alphabetical order is numerical order.
inline std::string numbered_name(char letter, Index number, Index count) {
  const std::string digits = std::to_string(number);
  return letter + std::string(std::to_string(count - 1).size() - digits.size(), '0') + digits;
}

inline Vocabulary placeholder_words(Index words) {
  require_between("the number of words", words, 1, limits::words);
  Vocabulary vocabulary;
  for (Index w = 0; w < words; ++w) vocabulary.add(numbered_name('w', w, words));
  return vocabulary;
}

}  // namespace detail

/// Documents of equal length, for a model's `simulate` to fill with words.
inline Corpus blank_documents(Index documents, Index length, Index words) {
  require_between("the number of documents", documents, 1, limits::contexts);
  require_between("the document length", length, 1, limits::tokens / documents);
  Corpus::Data data{detail::placeholder_words(words), std::vector<WordId>(documents * length)};
  for (Index d = 1; d <= documents; ++d) data.starts.push_back(d * length);
  return Corpus(std::move(data));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
