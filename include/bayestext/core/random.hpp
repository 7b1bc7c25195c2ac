#pragma once

#include <bayestext/core/splitmix.hpp>
#include <bayestext/core/state.hpp>
#include <bayestext/core/types.hpp>

#include <array>
#include <cstdint>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct ChainOptions {
  std::uint64_t seed = 1;
  /// Chains with one seed and different numbers are unrelated.
  Index chain = 0;
  /// 0 takes as many cores as the job can use, or one while that is faster.
  /// The results do not depend on it.
  Index threads = 0;
};

/// Names a random stream. Work that is keyed by what it is, and not by who runs it, gives the same
/// bits on any number of threads.
class StreamKey {
 public:
  explicit StreamKey(std::uint64_t seed) : value_(splitmix(seed)) {}

  /// An unrelated key for each `index`, as in `key.child(chain).child(sweep)`.
  [[nodiscard]] StreamKey child(Index index) const {
    return StreamKey(value_ + static_cast<std::uint64_t>(index));
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }
  void state(State& state) { state("value", value_); }

 private:
  std::uint64_t value_;
};

/// Blackman and Vigna's xoshiro256++ (64 bits) or xoshiro128++ (32 bits). `Word` may be a vector,
/// with one generator in each lane.
template <class Word, unsigned Bits>
struct Xoshiro {
  std::array<Word, 4> state;

  Word operator()() {
    constexpr bool wide = Bits == 64;
    auto& [a, b, c, d] = state;
    const Word result = rotate(a + d, wide ? 23 : 7) + a;
    const Word shifted = b << (wide ? 17U : 9U);
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotate(d, wide ? 45 : 11);
    return result;
  }

 private:
  static Word rotate(Word word, unsigned left) { return (word << left) | (word >> (Bits - left)); }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
