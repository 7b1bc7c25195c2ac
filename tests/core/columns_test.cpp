#include "support/check.hpp"

#include <bayestext/corpus/placement.hpp>

namespace bayestext::test {

TEST_CASE("columns keep to their documents") {
  const Corpus plain = make_corpus({"a", "b", "c a"});
  const Corpus corpus = plain.with_columns(
      Columns().add_numbers("age", {7, 8, 9}).add_texts("side", {"x", "y", "x"}));
  CHECK(corpus.categories("side").of == std::vector{0, 1, 0});
  CHECK(corpus.fingerprint() != plain.fingerprint());
  const Corpus fewer = without_documents(corpus, std::vector<Index>{1});
  const Corpus twice = join_documents(std::array{fewer, fewer.with_words({0, 0, 0})});
  CHECK(twice.columns().numbers("age") == std::vector<double>{7, 9, 7, 9});
  check_refused([&] { join_documents(std::array{corpus, plain}); },
                {"no columns", "age (numbers)"});
}

TEST_CASE("a column that is missing, of another type or of another length is refused") {
  Columns columns;
  columns.add_numbers("age", {7, 8});
  check_refused([&] { return columns.texts("age"); }, {"age (numbers)", "of texts"});
  check_refused([&] { return columns.numbers("Age"); }, {"\"Age\""});
  check_refused([&] { columns.add_texts("age", {"a", "b"}); }, {"two columns"});
  check_refused([&] { columns.add_texts("side", {"a"}); }, {"side has 1", "expected 2"});
  check_refused([&] { return make_corpus({"a"}).with_columns(columns); }, {"has 2", "expected 1"});
}

}  // namespace bayestext::test
