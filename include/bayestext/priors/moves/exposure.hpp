#pragma once

#include <bayestext/components/poisson_cells.hpp>
#include <bayestext/math/row_loops.hpp>
#include <bayestext/math/softmax.hpp>
#include <bayestext/priors/mean_process.hpp>

#include <span>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Draws log u for a run of contexts, given which their counts are independent Poisson(u exp
/// eta_k).
inline void draw_log_exposures(Range contexts, const Update& update, const Logits& logits, Rng& rng,
                               std::span<float> out) {
  for (Index v = 0; v < simd::vectors_for(contexts.size()); ++v) {
    simd::Floats tokens{};
    simd::Floats peaks{};
    simd::Floats sums = simd::all(1);
    const Index first = contexts.begin + (v * simd::width);
    for (Index lane = 0; lane < std::min(simd::width, contexts.end - first); ++lane) {
      peaks[lane] = largest_of(logits.eta[first + lane]);
    }
    for (Index lane = 0; lane < std::min(simd::width, contexts.end - first); ++lane) {
      const Count* counts = update.context(first + lane).counts.data();
      simd::Floats count{};
      sums[lane] =
          sum_exponentials<float>(logits.eta[first + lane], peaks[lane],
                                  [&](auto part, auto) { count += part.load_counts(counts); });
      tokens[lane] = simd::sum(count);
    }
    simd::store(out, v, draw_log_exposures(tokens, rng) - simd::log(sums) - peaks);
  }
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
