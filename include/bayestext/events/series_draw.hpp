#pragma once

#include <bayestext/corpus/panel.hpp>
#include <bayestext/math/ranking.hpp>
#include <bayestext/math/rng.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/softmax.hpp>
#include <bayestext/priors/refinement.hpp>

#include <cstdint>
#include <span>
#include <type_traits>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An event model's shares at one time step, in one draw.
struct StepShares {
  /// softmax(alpha + beta): the smooth trend.
  std::span<const float> trend;
  /// softmax(eta): that step's own, noisy, shares.
  std::span<const float> actual;
  /// Whether the step has events.
  bool observed;
};

/// Turns a step's mean into its `StepShares`, which last until the next call.
class StepSharesDrawer {
 public:
  explicit StepSharesDrawer(const Eigen::ArrayXd& sigma2) : table_(rows, sigma2.size()) {
    table_.assign(noise_sd, sigma2.sqrt().eval());
  }

  /// `eta` is empty in a step without events, and is then drawn.
  StepShares operator()(std::span<const float> mean, std::span<const float> eta, Rng& rng) {
    for (Index v = 0; v < table_.vectors() && eta.empty(); ++v)
      table_.store(actual, v, simd::load(mean, v) + (table_.load(noise_sd, v) * rng.normals()));
    softmax(eta.empty() ? table_[actual] : eta, table_[actual]);
    softmax(mean, table_[trend]);
    return {table_[trend], table_[actual], !eta.empty()};
  }

 private:
  enum Row : std::uint8_t { trend, actual, noise_sd, rows };

  Rows<float> table_;
};

/// Calls `visit(i, shares)` for each of `steps`, which rise and may lie past the data's end. What
/// the sampler does not hold, such as eta in an empty step, is drawn given what it does. The series
/// is numbered in the whole corpus, and this process must hold it.
template <class Model, class Visit>
void draw_series(const Model& model, Index series, std::span<const Index> steps, Rng& rng,
                 const Visit& visit) {
  const auto& prior = model.prior();
  if (detail::lapsed::DrawMeans<std::remove_cvref_t<decltype(prior.mean_process())>>) {
    fail(
        "the mean process replaces mean and inherits draw_means; expected a draw_means of its own");
  }
  const Panel& panel = *model.corpus().panel();
  StepSharesDrawer shares(prior.sigma2());
  series -= model.corpus().own_series().begin;
  const Range own = panel.contexts(series);
  Index i = 0;
  Index context = own.begin;
  prior.mean_process().draw_means(series, steps, rng, [&](std::span<const float> mean) {
    while (context < own.end && panel.step(context) < steps[i]) ++context;
    const bool observed = context < own.end && panel.step(context) == steps[i];
    visit(i++, shares(mean, observed ? prior.eta(context) : std::span<const float>(), rng));
  });
}

/// Calls `task(series)` for each of this process's series, on the model's threads.
template <class Model>
void for_each_series(const Model& model, FunctionRef<void(Index)> task) {
  const Range own = model.corpus().own_series();
  parallel_for(own.size(), model.threads(), [&](Index i) { task(own.begin + i); });
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
