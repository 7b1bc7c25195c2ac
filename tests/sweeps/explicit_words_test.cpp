#include "support/check.hpp"
#include "support/data.hpp"

#include <bayestext/priors/labelled.hpp>
#include <bayestext/testing/enumeration.hpp>

namespace bayestext::test {
namespace {

/// Word distributions that are known, and differ between the first document and the others.
struct KnownWords {
  void attach(const Corpus& /*corpus*/, const std::vector<Family>& /*families*/) {}

  static void weights(WordId word, std::optional<Index> context, std::span<float> out) {
    for (Index k = 0; float& weight : out)
      weight = (word + k++ + (context == 0 ? 1 : 0)) % 2 == 0 ? 0.8F : 0.2F;
  }
};

struct ForgetsTheContext : DenseSweep {
  template <class Words>
  void operator()(Assignments& assignments, Words& words, const Dirichlet& prior, StreamKey key,
                  Index threads) {
    const auto first = [&](WordId word, Index, std::span<float> out) { words(word, 0, out); };
    WordWeights wrong = first;
    DenseSweep::operator()(assignments, wrong, prior, key, threads);
  }
};

template <class Prior, class Sampler = DenseSweep>
testing::Verdict with_known_words(const Prior& prior, const Sampler& sampler = Sampler(2)) {
  const Corpus corpus =
      make_corpus({"a b", "b a", "a"}).with_columns(Columns().add_texts("tags", {"x y", "", "z"}));
  return testing::enumeration_test(Admixture(corpus, prior, KnownWords(), test_chain(1), sampler));
}

}  // namespace

TEST_CASE("the sweep for explicit words is exact under each kind of prior", "[statistical]") {
  const Dirichlet three({.components = 3, .alphas = {0.3, 1, 2}});
  check_passes(with_known_words(three));
  check_passes(
      with_known_words(JtiPrior(BetaGate({2, 1}), Dirichlet({2, 0.5}), Dirichlet({1, 1}))));
  check_passes(with_known_words(Labelled{{"x", "y", "z"}, 0.5F}));
  check_refused([] { return with_known_words(Labelled{{"x", "y"}}); },
                {"tags \"z\"", "some of x, y"});
  check_fails(with_known_words(three, ForgetsTheContext()));
}

}  // namespace bayestext::test
