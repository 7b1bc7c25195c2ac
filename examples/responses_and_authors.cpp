// Supervised LDA predicts a rating from a text. The author-topic model gives each author's shares.

#include <bayestext/documents/inferrer.hpp>
#include <bayestext/models/admixture.hpp>
#include <bayestext/priors/authors.hpp>
#include <bayestext/priors/supervised.hpp>
#include <bayestext/run/fit.hpp>

#include <iostream>

int main() {
  using namespace bayestext;
  const Corpus corpus =
      make_corpus({"fine warm fine good warm good", "good fine good warm fine fine",
                   "cold poor cold slow slow poor", "slow poor poor cold cold slow",
                   "fine cold good slow warm poor"})
          .with_columns(Columns()
                            .add_numbers("rating", {5, 4, 1, 1, 3})
                            .add_texts("authors", {"A", "A", "B", "B", "A; B"}));
  const DirichletWords words({.beta_per_word = {0.01}});

  const Dirichlet topics({.components = 2, .alpha_per_component = 0.1});
  Admixture supervised(corpus, Supervised{topics, Response("rating")}, words);
  const Fit rated = fit(supervised);
  const Inference review = Inferrer(supervised.prior(), rated.posterior).infer({"warm", "fine"});
  double rating = 0;
  for (Index k = 0; k < 2; ++k)
    rating += review.shares[k] * rated.trace.after_warmup(concat("slope[", k, ']')).mean();
  std::cout << "Predicted rating: " << rating << '\n';

  Admixture by_author(corpus, AuthorTopics{2, NameLists("authors")}, words);
  const Posterior posterior = fit(by_author).posterior;
  // A document by one author has that author's shares.
  std::cout << "A: " << posterior.shares().row(0) << "\nB: " << posterior.shares().row(2) << '\n';
  return rating > 3.5 && std::abs(posterior.shares()(0, 0) - posterior.shares()(2, 0)) > 0.7 ? 0
                                                                                             : 1;
}
