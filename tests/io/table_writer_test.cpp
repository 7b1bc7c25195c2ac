#include "support/check.hpp"
#include "support/files.hpp"

#include <format>

namespace bayestext::test {

TEST_CASE("a table's numbers have the digits that printf would give them") {
  const int digits = GENERATE(3, 5, 7, 11);
  const Scratch scratch;
  Rng rng(test_seed());
  std::vector<float> values{0,         1,     -1,       0.125F, 0.0001F,  0.099999999F,
                            99.99999F, 1e-9F, 1.25e-5F, 12.25F, 0.00002F, 0.99999994F};
  for (int i = 0; i < 5000; ++i)
    values.push_back(static_cast<float>(draw_normal(rng) * std::pow(10, 6 - draw_below(20, rng))));
  io::TableWriter table(scratch / "table", '\t', digits);
  std::string expected;
  for (const float value : values) {
    table.end_row(value);
    expected += std::format("{:.{}g}\n", value, digits);
  }
  table.finish();
  CHECK(scratch.bytes("table") == expected);
}

}  // namespace bayestext::test
