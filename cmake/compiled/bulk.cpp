// What the jobs spend their time in, apart from the sweeps: readers, the tokeniser, observers,
// summaries and writers.

#define BAYESTEXT_BULK [[gnu::used]] inline
#define BAYESTEXT_INSTANTIATE template

#include "bulk_templates.hpp"

#include <bayestext/analysis/convergence.hpp>
#include <bayestext/analysis/pooling.hpp>
#include <bayestext/documents/component_terms.hpp>
#include <bayestext/documents/document_summaries.hpp>
#include <bayestext/documents/group_effects.hpp>
#include <bayestext/documents/stance.hpp>
#include <bayestext/events/backtest.hpp>
#include <bayestext/events/conflict.hpp>
#include <bayestext/events/curves.hpp>
#include <bayestext/events/dyad_curves.hpp>
#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/event_filter.hpp>
#include <bayestext/io/read_counts.hpp>
#include <bayestext/io/read_documents.hpp>
#include <bayestext/io/read_events.hpp>
#include <bayestext/io/read_matrix_market.hpp>
#include <bayestext/io/write_analyses.hpp>
#include <bayestext/io/write_document_results.hpp>
#include <bayestext/io/write_results.hpp>
#include <bayestext/report/topic_pages.hpp>
#include <bayestext/search/carried_assignments.hpp>
#include <bayestext/text/split_words.hpp>
#include <bayestext/text/text.hpp>

/// For the linker to look for; see Compiled.cmake.
extern "C" void bayestext_bulk() {}
