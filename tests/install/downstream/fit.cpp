#include <bayestext/models/lda.hpp>
#include <bayestext/run/fit.hpp>

int main() {
  auto model = bayestext::make_lda(bayestext::make_corpus({"a a b"}), {.topics = 1});
  return bayestext::fit(model).posterior.top_words(0).front().word == "a" ? 0 : 1;
}
