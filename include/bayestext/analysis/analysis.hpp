#pragma once

// Diagnostics, pooling, summaries of documents, and the event model's curves, forecasts and
// evaluations. They need no more than the core does, and are kept out of bayestext.hpp only to save
// compile time.

#include <bayestext/analysis/backtest.hpp>
#include <bayestext/analysis/component_terms.hpp>
#include <bayestext/analysis/conflict.hpp>
#include <bayestext/analysis/convergence.hpp>
#include <bayestext/analysis/curves.hpp>
#include <bayestext/analysis/document_model.hpp>
#include <bayestext/analysis/document_summaries.hpp>
#include <bayestext/analysis/frame_comparison.hpp>
#include <bayestext/analysis/impurity.hpp>
#include <bayestext/analysis/lexicon.hpp>
#include <bayestext/analysis/share_intervals.hpp>
#include <bayestext/bayestext.hpp>
