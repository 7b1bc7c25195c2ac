#pragma once

#include <bayestext/workflow/job.hpp>
#include <bayestext/workflow/option_names.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Runs a model of your own as `lda` and its like run theirs. `make(chain_options)` gives each
/// chain, which must be `Stateful` in all its parts.
template <class Make>
Result fit(const Make& make, JobOptions options = {}, const Host& host = {}) {
  OptionList named;
  detail::add_job(named, options, "");
  Job job("fit", options, values_of(named), {}, host);
  {
    const auto model = make(ChainOptions{.threads = options.threads});
    const auto bytes = [&] { return model.bytes(model.corpus(), model.components()); };
    job.require_room(model.corpus(), model.components(), bytes, 0);
  }
  auto chains = job.chains(make);
  job.add_table("documents.tsv", [fitted = job.run(chains)](const io::TableTarget& to) {
    io::write_documents(to, fitted->posterior());
  });
  return job.finish();
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
