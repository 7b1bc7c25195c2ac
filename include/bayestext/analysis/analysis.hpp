#pragma once

// Diagnostics, pooling, summaries of documents, and the event model's curves, forecasts and
// evaluations. They need no more than the core does, and are kept out of bayestext.hpp only to save
// compile time.

#include <bayestext/analysis/convergence.hpp>
#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/bayestext.hpp>
#include <bayestext/documents/component_terms.hpp>
#include <bayestext/documents/document_model.hpp>
#include <bayestext/documents/document_summaries.hpp>
#include <bayestext/documents/pooled_scores.hpp>
#include <bayestext/documents/stance.hpp>
#include <bayestext/documents/topic_comparison.hpp>
#include <bayestext/events/backtest.hpp>
#include <bayestext/events/conflict.hpp>
#include <bayestext/events/curves.hpp>
#include <bayestext/events/dyad_curves.hpp>
#include <bayestext/events/frame_comparison.hpp>
#include <bayestext/events/impurity.hpp>
#include <bayestext/events/lexicon.hpp>
#include <bayestext/events/more_events.hpp>
#include <bayestext/events/surprises.hpp>
