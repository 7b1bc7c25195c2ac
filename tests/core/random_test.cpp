#include "support/check.hpp"

#include <bayestext/math/draws.hpp>
#include <bayestext/parallel/thread_governor.hpp>
#include <bayestext/parallel/threads.hpp>

#include <cstdint>
#include <set>

namespace bayestext::test {

TEST_CASE("the generators give their published sequences") {
  Xoshiro<std::uint64_t, 64> wide{{1, 2, 3, 4}};
  for (const std::uint64_t expected :
       {41943041ULL, 58720359ULL, 3588806011781223ULL, 3591011842654386ULL, 9228616714210784205ULL,
        9973669472204895162ULL}) {
    CHECK(wide() == expected);
  }
  Xoshiro<simd::Bits, 32> lanes{
      {simd::Bits{} + 1, simd::Bits{} + 2, simd::Bits{} + 3, simd::Bits{} + 4}};
  for (const std::uint32_t expected :
       {641U, 1573767U, 3222811527U, 3517856514U, 836907274U, 4247214768U}) {
    const std::uint32_t last = lanes()[simd::width - 1];
    CHECK(last == expected);
  }
  std::uint64_t state = 1234567;
  CHECK(splitmix(state) == 6457827717110365317ULL);
  CHECK(splitmix(state) == 3203168211198807973ULL);
}

TEST_CASE("chains and neighbouring seeds have unrelated streams") {
  std::set<std::uint64_t> keys;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    for (Index chain = 0; chain < 40; ++chain) {
      for (Index sweep = 0; sweep < 40; ++sweep) {
        keys.insert(StreamKey(seed).child(chain).child(sweep).value());
      }
    }
  }
  CHECK(keys.size() == 64000);

  std::uint64_t seed = test_seed();
  Index n = 0;
  const auto first = [](StreamKey key) {
    Rng rng(key);
    return draw_uniform(rng) - 0.5;
  };
  check_passes(mean_test(0, 20000, [&] {
    ++seed;
    return first(StreamKey(seed)) * first(StreamKey(seed + 1));
  }));
  check_passes(mean_test(0, 20000, [&] {
    ++n;
    return first(StreamKey(seed).child(n)) * first(StreamKey(seed).child(n + 1));
  }));
}

TEST_CASE("the governor keeps its threads while they help, and leaves them while they do not") {
  ThreadGovernor governor(4, true);
  const auto total_seconds = [&](double on_four) {
    double total = 0;
    for (Index sweep = 0; sweep < 10'000; ++sweep) {
      const double seconds = governor.threads() == 4 ? on_four : 0.004;
      governor.record(seconds);
      total += seconds;
    }
    return total;
  };
  CHECK(total_seconds(0.001) < 10.2);
  CHECK(total_seconds(0.05) < 44);
  CHECK(total_seconds(0.001) < 12);
  governor = ThreadGovernor(4, false);
  CHECK(total_seconds(0.05) > 499);
}

TEST_CASE("a parallel loop carries out its first error, and sums in order") {
  const auto fails_from_three = [](Index i) {
    if (i >= 3) fail("task ", i);
  };
  check_refused([&] { parallel_for(50, 4, fails_from_three); }, {"task 3"});
  const auto digit = [](Index i) { return std::to_string(i); };
  CHECK(parallel_sum(10, 3, std::string(), digit) == "0123456789");
}

}  // namespace bayestext::test
