#pragma once

#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/analysis/used_components.hpp>
#include <bayestext/documents/effects.hpp>
#include <bayestext/documents/pooled_scores.hpp>
#include <bayestext/models/hdp.hpp>
#include <bayestext/models/stm.hpp>
#include <bayestext/run/chains.hpp>

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail {

/// The chains of a model of documents, with the observers that its kind needs.
template <class Model>
struct DocumentChains {
  static constexpr bool structural = std::same_as<typename Model::PriorPolicy, StructuralPrior>;
  static constexpr bool learns_topics = std::same_as<Model, Hdp>;
  /// Once its number of topics is learned, a model is LDA.
  using Prior = std::conditional_t<learns_topics, Dirichlet, typename Model::PriorPolicy>;

  Chains<Model> chains;
  // Each has one for each chain, or none.
  std::vector<ShareIntervals> intervals = {};
  std::vector<EffectDraws> effects = {};
  std::vector<VariantMeans> variants =
      std::vector<VariantMeans>(std::same_as<Model, VaryingStm> ? chains.size() : 0);
  std::vector<Prior> priors = {};
  UsedComponents used = {};

  /// Calls `run(chains, lists of observers...)`.
  auto with_observers(const auto& run) {
    if constexpr (std::same_as<Model, VaryingStm>) {
      return run(chains, intervals, effects, variants);
    } else if constexpr (structural) {
      return run(chains, intervals, effects);
    } else {
      return run(chains, intervals);
    }
  }

  /// Once the run is over, keeps the priors and frees the rest of the chains' memory.
  void settle(std::vector<Fit>& fits) {
    if constexpr (learns_topics) used = keep_used_components(fits);
    priors.reserve(chains.size());
    for (Index i = 0; i < chains.size(); ++i) {
      const Model& model = chains.models[i];
      if constexpr (learns_topics) {
        if (!intervals.empty()) intervals[i].relabel(used.orders[i]);
        priors.push_back(model.prior().of_components(std::span(used.orders[i]).first(used.count)));
      } else {
        priors.push_back(model.prior());
      }
      if constexpr (std::same_as<Model, VaryingStm>) {
        if (variants[i].empty()) variants[i].add(model.words());
      }
    }
    chains.models.clear();
  }

  [[nodiscard]] DocumentScores completion(const PooledFit& fit, const Corpus& heldout,
                                          const InferenceOptions& options) const {
    const auto score = [&](const Inferrer<Prior>& one) {
      return one.completion_by_document(heldout, options);
    };
    return pooled_scores(priors, fit, score, variants);
  }

  [[nodiscard]] std::optional<HeldOutScore> left_to_right(const PooledFit& fit,
                                                          const Corpus& heldout,
                                                          const InferenceOptions& options) const {
    if constexpr (structural) {
      return {};
    } else {
      const auto score = [&](const Inferrer<Prior>& one) {
        return one.left_to_right_by_document(heldout, options);
      };
      return pooled_scores(priors, fit, score).total();
    }
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail
