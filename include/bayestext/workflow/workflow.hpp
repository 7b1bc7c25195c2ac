#pragma once

// Whole jobs, from input to tables; jobs.hpp declares them. Link the CMake target
// bayestext::compiled, or bayestext::workflow to compile them from the headers.

#include <bayestext/workflow/jobs.hpp>

#ifndef BAYESTEXT_COMPILED
#include <bayestext/workflow/commands.hpp>
#include <bayestext/workflow/fit_documents.hpp>
#include <bayestext/workflow/fit_events.hpp>
#include <bayestext/workflow/fit_pixels.hpp>
#include <bayestext/workflow/infer.hpp>
#include <bayestext/workflow/match.hpp>
#include <bayestext/workflow/simulate.hpp>
#endif
