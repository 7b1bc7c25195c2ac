// From strings in memory to top words and shares.

#include <bayestext/models/lda.hpp>
#include <bayestext/run/fit.hpp>

#include <iostream>

int main() {
  const auto corpus = bayestext::make_corpus(
      {"cat dog cat pet dog", "dog pet cat cat pet", "tax vote tax law vote", "law vote tax law"});
  auto model =
      bayestext::make_lda(corpus, {.topics = 2, .alpha_per_topic = 0.1, .beta_per_word = 0.01});
  const auto posterior = bayestext::fit(model, {.sweeps = 500}).posterior;
  for (int k = 0; k < 2; ++k) {
    for (const auto& [word, probability] : posterior.top_words(k, 3)) std::cout << word << ' ';
    std::cout << '\n';
  }
  std::cout << posterior.shares() << '\n';
}
