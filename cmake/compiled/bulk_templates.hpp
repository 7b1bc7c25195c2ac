#pragma once

// The templates that bulk.cpp instantiates for jobs.cpp.

#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/documents/document_summaries.hpp>
#include <bayestext/documents/effects.hpp>
#include <bayestext/documents/inferrer.hpp>
#include <bayestext/events/conflict.hpp>
#include <bayestext/events/curve_draws.hpp>
#include <bayestext/events/forecast_filter.hpp>
#include <bayestext/events/impurity.hpp>
#include <bayestext/events/new_events.hpp>
#include <bayestext/models/events.hpp>
#include <bayestext/models/hdp.hpp>
#include <bayestext/models/jti.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/run/chains.hpp>

#ifndef BAYESTEXT_INSTANTIATE
#define BAYESTEXT_INSTANTIATE extern template
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BAYESTEXT_RUN(Model, ...)                                                               \
  BAYESTEXT_INSTANTIATE void continue_fits(Chains<Model>&, std::vector<Fit>&, const RunExtent&, \
                                           __VA_ARGS__)
#define BAYESTEXT_DOCUMENTS(Model, ...)                                                   \
  BAYESTEXT_RUN(Model, std::vector<ShareIntervals>& __VA_OPT__(, ) __VA_ARGS__);          \
  BAYESTEXT_INSTANTIATE class Inferrer<Model::PriorPolicy>;                               \
  BAYESTEXT_INSTANTIATE std::vector<TokenLabel> label_document(const Model::PriorPolicy&, \
                                                               const Posterior&, Index)
#define BAYESTEXT_EVENTS(Model)                                                                   \
  BAYESTEXT_RUN(Model, std::vector<CurveDraws>&, std::vector<NewEvents>&, std::vector<Impurity>&, \
                std::vector<ConflictDraws>&, std::vector<EventDraws>&);                           \
  BAYESTEXT_RUN(Model, std::vector<NewEvents>&);                                                  \
  BAYESTEXT_RUN(Model, std::vector<FinalStates>&)
// NOLINTEND(bugprone-macro-parentheses)

namespace bayestext::inline BAYESTEXT_WIDTH {

BAYESTEXT_DOCUMENTS(Lda);
BAYESTEXT_RUN(Hdp, std::vector<ShareIntervals>&);
BAYESTEXT_DOCUMENTS(Stm, std::vector<EffectDraws>&);
BAYESTEXT_RUN(VaryingStm, std::vector<ShareIntervals>&, std::vector<EffectDraws>&,
              std::vector<VariantMeans>&);
BAYESTEXT_DOCUMENTS(Jti);
BAYESTEXT_DOCUMENTS(LogisticJti);
BAYESTEXT_EVENTS(SmoothedEvents);
BAYESTEXT_EVENTS(VanillaEvents);

}  // namespace bayestext::inline BAYESTEXT_WIDTH
