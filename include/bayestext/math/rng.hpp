#pragma once

#include <bayestext/core/random.hpp>
#include <bayestext/math/elementary.hpp>

#include <array>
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

  /// Standard normal.
  simd::Floats normals() {
    if (stocked_ == 0) restock();
    return stock_[--stocked_];
  }

 private:
  static constexpr Index pairs = 8;

  /// The Box-Muller transform, for several vectors at once so that their instructions overlap.
  [[gnu::noinline, gnu::flatten]] void restock() {
    Xoshiro<simd::Bits, 32> lanes = lanes_;
    std::array<simd::Bits, pairs> angles{};
    for (Index i = 0; i < pairs; ++i) {
      angles[i] = lanes();
      stock_[i] = simd::log((top_bits(lanes(), 31) + 0.5F) * 0x1p-31F);
    }
    lanes_ = lanes;
    for (Index i = 0; i < pairs; ++i) {
      const simd::Floats radius = simd::sqrt(-2.0F * stock_[i]);
      // Half the angle lies within pi/4 of zero, where short Taylor series are exact in a float.
      const simd::Floats x =
          (top_bits(angles[i], 24) - (0x1p23F - 0.5F)) * (0x1p-25F * std::numbers::pi_v<float>);
      const simd::Floats x2 = x * x;
      const simd::Floats sine =
          x + (x * x2 * (-1.F / 6 + x2 * (1.F / 120 + x2 * (-1.F / 5040 + x2 * (1.F / 362880)))));
      const simd::Floats cosine =
          1 + (x2 * (-1.F / 2 + x2 * (1.F / 24 + x2 * (-1.F / 720 + x2 * (1.F / 40320)))));
      stock_[pairs + i] = 2 * radius * sine * cosine;
      // A bit that the angle left over mirrors the half circle.
      const auto one_sided = std::bit_cast<simd::Bits>(radius * (1 - 2 * sine * sine));
      stock_[i] = std::bit_cast<simd::Floats>(one_sided ^ (angles[i] << 31U));
    }
    stocked_ = 2 * pairs;
  }

  static simd::Floats top_bits(simd::Bits bits, unsigned count) {
    return simd::to_floats(std::bit_cast<simd::Ints>(bits >> (32U - count)));
  }

  Xoshiro<simd::Bits, 32> lanes_{};
  std::array<simd::Floats, 2 * pairs> stock_{};
  Xoshiro<std::uint64_t, 64> scalar_{};
  Index stocked_ = 0;
};

}  // namespace bayestext
