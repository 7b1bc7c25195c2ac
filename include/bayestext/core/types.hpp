#pragma once

#include <cstddef>
#include <cstdint>

// Tables are padded to the vector width, so each width has its own names. Files that are compiled
// for different processors can then share a program.
#ifdef __AVX512F__
#define BAYESTEXT_WIDTH avx512
#elifdef __AVX2__
#define BAYESTEXT_WIDTH avx2
#else
#define BAYESTEXT_WIDTH baseline
#endif

// Marks what the target bayestext::compiled holds, and is otherwise defined in the headers.
#ifdef BAYESTEXT_COMPILED
#define BAYESTEXT_API
#else
#define BAYESTEXT_API inline
#endif

// Marks a function that goes through all the data, which that target holds in optimised form.
#ifdef BAYESTEXT_BULK
#elifndef BAYESTEXT_COMPILED_BULK
#define BAYESTEXT_BULK inline
#elifdef __clang__
#define BAYESTEXT_BULK [[gnu::gnu_inline, gnu::noinline]] extern inline
#else  // GCC refuses noinline here, and never inlines unoptimised code.
#define BAYESTEXT_BULK [[gnu::gnu_inline, gnu::optimize("O0")]] extern inline
#endif

namespace bayestext::inline BAYESTEXT_WIDTH {

// Once they are declared here, `namespace bayestext::io` and its like mean these.
// clang-format off
namespace detail {} namespace io {} namespace mpi {} namespace pixels {} namespace simd {}
namespace testing {} namespace text {} namespace workflow {}
// clang-format on

using Index = std::ptrdiff_t;
using WordId = std::int32_t;
using Component = std::uint16_t;
/// An integer, because a float stops counting at 2^24.
using Count = std::int32_t;

inline constexpr Index cache_line = 64;

/// Input past these limits is refused.
namespace limits {
inline constexpr Index tokens = 1'000'000'000;
inline constexpr Index contexts = 100'000'000;
inline constexpr Index words = 100'000'000;
inline constexpr Index components = 10'000;
inline constexpr Index steps = 200'000;
inline constexpr Index sweeps = 100'000'000;
inline constexpr Index chains = 256;
inline constexpr Index threads = 4096;
/// Within this range the product of a context factor and a word factor is a normal float.
inline constexpr double smallest_prior = 1e-8;
inline constexpr double largest_prior = 1e8;
}  // namespace limits

/// The indices from `begin` up to, and not including, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  bool operator==(const Range&) const = default;
  [[nodiscard]] Index size() const { return end - begin; }
  [[nodiscard]] bool contains(Index index) const { return index >= begin && index < end; }
};

/// Part `part` of `size` items that are cut into `parts` nearly equal runs.
inline Range even_part(Index size, Index parts, Index part) {
  return {size * part / parts, size * (part + 1) / parts};
}

template <class Signature>
class FunctionRef;

/// Calls a function that it does not own. It compiles in a fraction of `std::function`'s time.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Function>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* own, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(own))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

/// Where a token stands in its text, in bytes.
struct TextSpan {
  std::int32_t begin = 0;
  std::int32_t end = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
