#pragma once

// Whole jobs, from input to tables. Include workflow.hpp for them.

#include <bayestext/workflow/command.hpp>
#include <bayestext/workflow/options.hpp>

#include <optional>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Each reads its input, runs the chains and returns the results. With a folder in `job.out`, it
/// also writes them there, and keeps a checkpoint.
BAYESTEXT_API Result lda(Documents documents, DocumentOptions options, const Host& host = {});
BAYESTEXT_API Result stm(Documents documents, DocumentOptions options, const Host& host = {});
BAYESTEXT_API Result jti(Documents documents, DocumentOptions options, const Host& host = {});
BAYESTEXT_API Result events(Events events, EventFitOptions options, const Host& host = {});
/// A demonstration: JTI finds bars in a 5 by 5 grid.
BAYESTEXT_API Result fit_pixels(PixelOptions options, const Host& host = {});

struct ResumeOptions {
  /// A new total; warm-up and thinning stay.
  std::optional<Index> sweeps = {};
  std::optional<Index> threads = {};
  /// Goes on with the checkpoint's data, although an input file has changed.
  bool saved_data = false;
};

/// Goes on with one of those fits, or extends a finished one.
BAYESTEXT_API Result resume(const std::string& folder, const ResumeOptions& options = {},
                            const Host& host = {});

/// Adds documents to the finished fit in `folder`, or files of events to a fit of events, and goes
/// on from its state with the same components. It runs in one process.
BAYESTEXT_API Result update(const std::string& folder, const Documents& more,
                            const UpdateOptions& options, const Host& host = {});

/// Makes more dyads' curves from the finished fit of events in `folder`.
BAYESTEXT_API Result curves(const std::string& folder, const DyadOptions& options);

/// Applies a saved LDA, STM or JTI to new documents. `model` is its file, or the folder of its fit.
/// With the folder of a fit of events, it scores files of events.
BAYESTEXT_API Result infer(const std::string& model, const Documents& documents,
                           const InferOptions& options = {});

/// Scores dependency paths by a lexicon of verb patterns.
BAYESTEXT_API Result match(const MatchOptions& options);

/// Each draws data from a model, and keeps the truth. Documents without intentions are LDA's.
BAYESTEXT_API Result simulate_events(SimulationOptions options);
BAYESTEXT_API Result simulate_documents(const SimulationOptions& options);

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
