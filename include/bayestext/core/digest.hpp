#pragma once

#include <bayestext/core/types.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Stands for a text or a list of words. It is two unrelated hashes, so that no two of a billion
/// items share one by chance.
struct Digest {
  Digest() = default;
  explicit Digest(std::string_view bytes) : murmur(std::hash<std::string_view>()(bytes)) {
    for (const unsigned char byte : bytes) fnv = (fnv ^ byte) * 0x100000001b3ULL;
  }
  explicit Digest(std::span<const WordId> words)
      : Digest(std::string_view(reinterpret_cast<const char*>(words.data()), words.size_bytes())) {}

  auto operator<=>(const Digest&) const = default;

  std::uint64_t murmur = 0;
  std::uint64_t fnv = 0xcbf29ce484222325ULL;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
