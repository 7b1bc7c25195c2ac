#pragma once

#include <bayestext/core/types.hpp>

#include <cstdint>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Vigna's SplitMix64: advances `state` and returns its hash.
inline std::uint64_t splitmix(std::uint64_t& state) {
  state += 0x9e3779b97f4a7c15ULL;
  std::uint64_t bits = state;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
