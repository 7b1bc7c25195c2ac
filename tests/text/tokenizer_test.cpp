#include "support/check.hpp"

#include <bayestext/text/tokenizer.hpp>

namespace bayestext::test {

TEST_CASE("the tokeniser folds case and apostrophes, and keeps contractions whole") {
  const auto terms = [](std::string_view text) {
    CorpusBuilder builder;
    text::Tokenizer()(text, builder);
    builder.end_document("");
    const Corpus corpus = std::move(builder).build();
    std::string joined;
    for (const WordId word : corpus.words()) joined += corpus.vocabulary()[word] + '|';
    return joined;
  };
  CHECK(terms("I don’t agree!") == "i|don't|agree|");
  CHECK(terms("i DON'T... agree") == "i|don't|agree|");
  CHECK(terms("Cafe\u0301, CAFÉ (3.5)") == "café|café|3.5|");
  CHECK(terms(" -- ").empty());
}

}  // namespace bayestext::test
