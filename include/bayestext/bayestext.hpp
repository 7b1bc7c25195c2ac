#pragma once

// The core of the library, which needs only Eigen and header-only Boost.
// analysis/analysis.hpp, testing/testing.hpp, io/io.hpp and text/text.hpp come separately.

#include <bayestext/analysis/held_out_tokens.hpp>
#include <bayestext/components/beta_switch.hpp>
#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/components/ffbs.hpp>
#include <bayestext/components/laplace_mh.hpp>
#include <bayestext/components/multivariate_ffbs.hpp>
#include <bayestext/components/per_cell_laplace.hpp>
#include <bayestext/components/slice.hpp>
#include <bayestext/core/version.hpp>
#include <bayestext/corpus/placement.hpp>
#include <bayestext/documents/inferrer.hpp>
#include <bayestext/documents/pixels.hpp>
#include <bayestext/events/event_corpus.hpp>
#include <bayestext/events/event_filter.hpp>
#include <bayestext/events/new_events.hpp>
#include <bayestext/events/simulation.hpp>
#include <bayestext/events/stray_dates.hpp>
#include <bayestext/models/events.hpp>
#include <bayestext/models/hdp.hpp>
#include <bayestext/models/jti.hpp>
#include <bayestext/models/lda.hpp>
#include <bayestext/run/chains.hpp>
#include <bayestext/run/fit.hpp>
