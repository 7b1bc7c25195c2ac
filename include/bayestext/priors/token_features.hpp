#pragma once

#include <bayestext/corpus/corpus.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// One input of a `LogisticGate`.
struct TokenFeature {
  std::string name;
  /// A value for each token of a corpus. It is asked again for new documents.
  std::function<std::vector<float>(const Corpus&)> values;
  /// Learned if left out.
  std::optional<double> coefficient = {};
};

/// log(1 + the number of terms before the token), which stops growing after 255 terms.
inline TokenFeature position_feature(std::optional<double> coefficient = {}) {
  const auto values = [](const Corpus& corpus) {
    std::vector<float> all(corpus.tokens());
    for (Index c = 0; c < corpus.contexts(); ++c) {
      const Range own = corpus.tokens(c);
      for (Index i = 0; i < own.size(); ++i) {
        all[own.begin + i] = std::log(static_cast<float>(1 + std::min<Index>(i, 255)));
      }
    }
    return all;
  };
  return {"position", values, coefficient};
}

/// `value(term)` of the token `offset` places on: 0 is the token itself and -1 the one before.
/// Past the ends of a document the feature is 0.
inline TokenFeature term_feature(std::string name, std::function<double(std::string_view)> value,
                                 Index offset = 0, std::optional<double> coefficient = {}) {
  const auto values = [of = std::move(value), offset](const Corpus& corpus) {
    std::vector<float> by_word(corpus.vocabulary().size());
    for (Index w = 0; w < std::ssize(by_word); ++w) {
      by_word[w] = static_cast<float>(of(corpus.vocabulary()[w]));
    }
    std::vector<float> all(corpus.tokens());
    for (Index c = 0; c < corpus.contexts(); ++c) {
      const Range own = corpus.tokens(c);
      for (Index i = own.begin; i < own.end; ++i) {
        if (own.contains(i + offset)) all[i] = by_word[corpus.words()[i + offset]];
      }
    }
    return all;
  };
  return {std::move(name), values, coefficient};
}

/// Values for `term_feature`.
inline bool is_phrase(std::string_view term) { return term.contains(' '); }
inline bool is_mark(std::string_view term) { return term == "?" || term == "!"; }

}  // namespace bayestext::inline BAYESTEXT_WIDTH
