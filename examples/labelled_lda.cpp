// Labelled LDA, from the proof that its sampler is exact to new documents.

#include <bayestext/documents/inferrer.hpp>
#include <bayestext/models/admixture.hpp>
#include <bayestext/priors/labelled.hpp>
#include <bayestext/run/fit.hpp>
#include <bayestext/testing/enumeration.hpp>

#include <iostream>

int main() {
  using namespace bayestext;
  const Labelled prior{.topics = {"pets", "politics"}, .alpha = 0.5F};
  const DirichletWords words({.beta_per_word = {0.1}});

  const Corpus tiny = make_corpus({"cat tax", "cat", "tax cat tax"})
                          .with_columns(Columns().add_texts("tags", {"pets", "politics", ""}));
  const testing::Verdict exactness = testing::enumeration_test(Admixture(tiny, prior, words));
  std::cout << exactness << '\n';

  const Corpus corpus =
      make_corpus({"cat dog cat pet", "tax vote law vote", "dog tax law pet"})
          .with_columns(Columns().add_texts("tags", {"pets", "politics", "pets politics"}));
  Admixture model(corpus, prior, words);
  const Posterior posterior = fit(model, {.sweeps = 500}).posterior;
  std::cout << posterior.name(0) << ": " << posterior.top_words(0).front().word << '\n';

  const Corpus unseen =
      make_corpus({"dog cat pet"}).with_columns(Columns().add_texts("tags", {""}));
  const Inference inferred = Inferrer(model.prior(), posterior).infer(unseen).front();
  std::cout << inferred.shares.transpose() << '\n';
  return exactness.passed() && inferred.shares[0] > 0.7 ? 0 : 1;
}
