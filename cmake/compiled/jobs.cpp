// The workflow. In one unit its jobs share most of their code.

#include "bulk_templates.hpp"

#include <bayestext/workflow/commands.hpp>
