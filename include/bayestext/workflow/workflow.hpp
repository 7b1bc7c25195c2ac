#pragma once

// Whole jobs, from input to tables; jobs.hpp declares them. Link the CMake target
// bayestext::compiled, or bayestext::workflow to compile them from the headers.

#include <bayestext/workflow/jobs.hpp>

#ifndef BAYESTEXT_COMPILED
#include <bayestext/workflow/commands.hpp>
#endif
