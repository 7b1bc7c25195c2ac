#pragma once

#include <bayestext/math/softmax.hpp>
#include <bayestext/priors/context_prior.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct TokenLabel {
  Component component = 0;
  float probability = 0;
};

/// The likeliest component of each of a document's `tokens`, given its `shares` and each token's
/// `word_row` of phi. `prior` adds what its gate knows of the token.
template <ContextPrior Prior>
std::vector<TokenLabel> likeliest_components(const Prior& prior, Index document, Range tokens,
                                             Eigen::ArrayXf shares,
                                             FunctionRef<const float*(Index)> word_row) {
  const std::vector<Count> none(shares.size());
  Eigen::ArrayXf own = Eigen::ArrayXf::Ones(shares.size());
  Eigen::ArrayXf weights(shares.size());
  if constexpr (UsesTokens<Prior>) probabilities_of(prior, {document, none}, as_span(own));
  shares /= own;
  std::vector<TokenLabel> labels;
  for (Index i = tokens.begin; i < tokens.end; ++i) {
    if constexpr (UsesTokens<Prior>) prior.weights({document, none, {}, i}, as_span(own));
    weights = shares * own * as_array(std::span(word_row(i), none.size()));
    const auto largest = largest_of<float>(as_span(weights));
    labels.push_back({static_cast<Component>(std::ranges::find(weights, largest) - weights.begin()),
                      largest / sum_of<float>(as_span(weights))});
  }
  return labels;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
