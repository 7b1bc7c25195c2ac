#pragma once

#include <bayestext/components/per_cell_laplace.hpp>
#include <bayestext/math/softmax.hpp>
#include <bayestext/priors/mean_process.hpp>

namespace bayestext {

/// Draws log u, given which the context's counts are independent Poisson(u exp eta_k).
inline float draw_log_exposure(const Context& context, const Logits& logits, Rng& rng) {
  const auto tokens = static_cast<float>(as_array(context.counts).sum());
  return draw_log_exposure(tokens, 1.0F, rng) - log_sum_exp(logits.eta[context.index]);
}

}  // namespace bayestext
