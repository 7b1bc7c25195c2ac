// The workflow. In one unit its jobs share most of their code.

#include "bulk_templates.hpp"

#include <bayestext/workflow/commands.hpp>
#include <bayestext/workflow/fit_documents.hpp>
#include <bayestext/workflow/fit_events.hpp>
#include <bayestext/workflow/fit_pixels.hpp>
#include <bayestext/workflow/infer.hpp>
#include <bayestext/workflow/match.hpp>
#include <bayestext/workflow/simulate.hpp>
