#pragma once

#include <bayestext/core/random.hpp>
#include <bayestext/math/simd.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

namespace bayestext {

/// A standard random engine that also draws a whole vector at a time.
class Rng {
 public:
  using result_type = std::uint64_t;

  explicit Rng(std::uint64_t seed) : Rng(StreamKey(seed)) {}
  explicit Rng(StreamKey key) {
    std::uint64_t state = key.value();
    for (auto& word : scalar_.state) word = splitmix(state);
    for (auto& word : lanes_.state) {
      for (Index lane = 0; lane < simd::width; lane += 2) {
        const std::uint64_t bits = splitmix(state);
        word[lane] = static_cast<std::uint32_t>(bits);
        word[lane + 1] = static_cast<std::uint32_t>(bits >> 32U);
      }
    }
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return scalar_(); }

  /// Uniform on [0, 1).
  simd::Floats uniforms() { return top_bits(lanes_(), 24) * 0x1p-24F; }

  /// Standard normal, by the Box-Muller transform.
  [[gnu::always_inline]] simd::Floats normals() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const simd::Bits bits = lanes_();
    const simd::Floats radius = simd::sqrt(-2.0F * simd::log((top_bits(bits, 31) + 0.5F) * 0x1p-31F));
    // Half the angle lies within pi/4 of zero, where short Taylor series are exact in a float.
    const simd::Floats x = (uniforms() - 0.5F + 0x1p-25F) * (std::numbers::pi_v<float> / 2);
    const simd::Floats x2 = x * x;
    const simd::Floats sine =
        x + (x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880)))));
    const simd::Floats cosine =
        1 + (x2 * (-1.F / 2 + x2 * (1.F / 24 + x2 * (-1.F / 720 + x2 * (1.F / 40320)))));
    spare_ = 2 * radius * sine * cosine;
    // The bit that the radius left over mirrors the half circle.
    const auto unsigned_draw = std::bit_cast<simd::Bits>(radius * (1 - 2 * sine * sine));
    return std::bit_cast<simd::Floats>(unsigned_draw ^ (bits << 31U));
  }

 private:
  static simd::Floats top_bits(simd::Bits bits, unsigned count) {
    return simd::to_floats(std::bit_cast<simd::Ints>(bits >> (32U - count)));
  }

  Xoshiro<simd::Bits, 32> lanes_{};
  simd::Floats spare_{};
  Xoshiro<std::uint64_t, 64> scalar_{};
  bool has_spare_ = false;
};

}  // namespace bayestext
