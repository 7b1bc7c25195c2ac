#pragma once

#include <bayestext/core/random.hpp>
#include <bayestext/math/elementary.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

namespace bayestext::inline BAYESTEXT_WIDTH {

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
    if (stocked_ == 0) {
      fill_pairs(stock_.data(), stock_vectors / 2);
      stocked_ = stock_vectors;
    }
    return simd::load(stock_.data(), --stocked_);
  }

  void fill_uniforms(float* out, Index vectors) {
    Xoshiro<simd::Bits, 32> lanes = lanes_;  // A copy stays in registers.
    for (Index v = 0; v < vectors; ++v) simd::store(out, v, top_bits(lanes(), 24) * 0x1p-24F);
    lanes_ = lanes;
  }

  void fill_normals(float* out, Index vectors) {
    fill_pairs(out, vectors / 2);
    if (vectors % 2 == 1) simd::store(out, vectors - 1, normals());
  }

 private:
  static constexpr Index stock_vectors = 32;

  /// The Box-Muller transform, in short loops whose turns overlap.
  [[gnu::noinline]] void fill_pairs(float* out, Index pairs) {
    float* others = out + (pairs * simd::width);
    Xoshiro<simd::Bits, 32> lanes = lanes_;
    for (Index i = 0; i < pairs; ++i) {
      simd::store(out, i, (top_bits(lanes(), 31) + 0.5F) * 0x1p-31F);
      simd::store(others, i, std::bit_cast<simd::Floats>(lanes()));
    }
    lanes_ = lanes;
    for (Index i = 0; i < pairs; ++i) simd::store(out, i, -2.0F * simd::log(simd::load(out, i)));
    for (Index i = 0; i < pairs; ++i) {
      const simd::Floats radius = simd::sqrt(simd::load(out, i));
      const auto angle = std::bit_cast<simd::Bits>(simd::load(others, i));
      // The angle lies within pi/2 of zero, where these fitted polynomials are within 1e-7.
      const simd::Floats x =
          (top_bits(angle, 24) - (0x1p23F - 0.5F)) * (0x1p-24F * std::numbers::pi_v<float>);
      const simd::Floats x2 = x * x;
      const simd::Floats sine =
          x * (0.999999996F +
               (x2 * (-0.16666658F + (x2 * (0.00833305062F +
                                            (x2 * (-0.000198090464F + (x2 * 2.60516628e-06F))))))));
      const simd::Floats cosine =
          0.999999953F +
          (x2 * (-0.499999051F +
                 (x2 * (0.0416635789F + (x2 * (-0.00138536669F + (x2 * 2.31531742e-05F)))))));
      simd::store(others, i, radius * sine);
      // A bit that the angle left over mirrors the half circle.
      simd::store(
          out, i,
          std::bit_cast<simd::Floats>(std::bit_cast<simd::Bits>(radius * cosine) ^ (angle << 31U)));
    }
  }

  static simd::Floats top_bits(simd::Bits bits, unsigned count) {
    return simd::to_floats(std::bit_cast<simd::Ints>(bits >> (32U - count)));
  }

  Xoshiro<simd::Bits, 32> lanes_{};
  alignas(simd::bytes) std::array<float, stock_vectors * simd::width> stock_{};
  Xoshiro<std::uint64_t, 64> scalar_{};
  Index stocked_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
