#pragma once

#include <bayestext/parallel/threads.hpp>
#include <bayestext/run/fit.hpp>

#include <type_traits>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Independent chains of one model.
template <class Model>
struct Chains {
  std::vector<Model> models;
  /// How many run at once.
  Index side_by_side = 1;

  [[nodiscard]] Index size() const { return std::ssize(models); }
};

/// Calls `make(chain_options)` for each chain. With enough chains to fill most of the threads, each
/// takes one thread; otherwise, or on many processes, they take turns with all of them. No result
/// changes.
template <class Make>
auto make_chains(Index count, ChainOptions options, const Make& make) {
  require_between("the number of chains", count, 1, limits::chains);
  const Index threads = threads_or_all(options.threads);
  Chains<std::invoke_result_t<Make, ChainOptions>> chains;
  chains.models.reserve(count);
  for (Index i = 0; i < count; ++i, ++options.chain) chains.models.push_back(make(options));
  if (2 * count > threads && count > 1 && chains.models.front().corpus().parts() == 1) {
    chains.side_by_side = std::min(count, threads);
    for (auto& model : chains.models) model.set_threads(1);
  }
  return chains;
}

/// `start_fit` for every chain.
template <class Model>
std::vector<Fit> start_fits(const Chains<Model>& chains, const RunOptions& options) {
  std::vector<Fit> fits;
  fits.reserve(chains.size());
  for (const Model& model : chains.models) fits.push_back(start_fit(model, options));
  return fits;
}

/// `continue_fit` for every chain. Each further argument is a list of observers: one for each
/// chain, or none.
template <class Model, class... ObserverLists>
void continue_fits(Chains<Model>& chains, std::vector<Fit>& fits, const RunExtent& extent,
                   ObserverLists&... observers) {
  require_size("the list of fits", std::ssize(fits), chains.size());
  [[maybe_unused]] const auto member = [&](auto& list, Index chain) {
    if (!list.empty()) require_size("a list of observers", std::ssize(list), chains.size());
    return [&list, chain](const Model& model, const Progress& progress) {
      return list.empty() ? Control::proceed : notify(list[chain], model, progress);
    };
  };
  parallel_for(chains.size(), chains.side_by_side, [&](Index i) {
    continue_fit(chains.models[i], fits[i], extent, member(observers, i)...);
  });
}

/// `fit` for every chain, with such lists of observers.
template <class Model, class... ObserverLists>
std::vector<Fit> fit_chains(Chains<Model>& chains, const RunOptions& options,
                            ObserverLists&... observers) {
  std::vector<Fit> fits = start_fits(chains, options);
  continue_fits(chains, fits, {}, observers...);
  for (Index i = 0; i < chains.size(); ++i) ensure_draw(chains.models[i], fits[i]);
  return fits;
}

/// Pools the chains' copies of an observer that has a `merge` member.
template <class Mergeable>
Mergeable merged(const std::vector<Mergeable>& observers) {
  require_at_least("the number of observers", std::ssize(observers), 1);
  Mergeable all = observers.front();
  for (Index i = 1; i < std::ssize(observers); ++i) all.merge(observers[i]);
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
