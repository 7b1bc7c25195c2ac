#pragma once

// report.html is this folder's page with the fit's figures inside, as JSON.

#include <bayestext/analysis/convergence.hpp>
#include <bayestext/core/sorting.hpp>
#include <bayestext/report/json.hpp>
#include <bayestext/report/page.hpp>
#include <bayestext/report/topic_pages.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

inline Json component_pages(const PooledFit& fit, const WordLabels& labels) {
  const Posterior& posterior = fit.posterior();
  const Eigen::ArrayXd shares = posterior.overall_shares();
  const Json terms = term_pages(posterior, labels);
  Json all = Json::array();
  for (Index k = 0; k < shares.size(); ++k) {
    all.push_back({{"name", posterior.name(k)},
                   {"kind", posterior.kind(k)},
                   {"share", shares[k]},
                   {"stability", fit.stability[k]},
                   {"stable", fit.is_stable(k)},
                   {"terms", terms[k]}});
  }
  return all;
}

/// The scalars that belong to no component, and the three others that mixed worst.
inline std::vector<NamedDiagnostics> traced_parameters(const Convergence& convergence) {
  std::vector<NamedDiagnostics> chosen;
  std::vector<NamedDiagnostics> rest;
  for (const NamedDiagnostics& p : convergence.parameters)
    (p.follows_components ? rest : chosen).push_back(p);
  sort_by(rest, [](const NamedDiagnostics& p) { return -std::fmax(p.rhat, 0); });
  chosen.insert(chosen.end(), rest.begin(), rest.begin() + std::min<Index>(std::ssize(rest), 3));
  if (chosen.empty() || chosen.front().name != "log_joint")
    chosen.insert(chosen.begin(), {{.rhat = NAN}, "log_joint"});
  return chosen;
}

inline Json trace_pages(const PooledFit& fit, const Convergence& convergence) {
  const Index sweeps = fit.traces.front().sweeps();
  const Index stride = 1 + (sweeps / std::min<Index>(500, 8000 / std::ssize(fit.traces)));
  Json all = Json::array();
  for (const NamedDiagnostics& p : traced_parameters(convergence)) {
    Json chains = Json::array();
    for (const Trace& trace : fit.traces) {
      const Eigen::ArrayXd values = trace[p.name];
      chains.push_back(Json::array());
      for (Index i = 0; i < sweeps; i += stride) chains.back().push_back(values[i]);
    }
    all.push_back({{"name", p.name},
                   {"rhat", p.rhat},
                   {"ess", p.bulk_ess},
                   {"stride", stride},
                   {"chains", chains}});
  }
  return all;
}

/// `data` has the parts that are particular to the model.
inline std::string report_page(Json data, const Json& summary, const PooledFit& fit,
                               const Convergence& convergence, const WordLabels& labels) {
  data["summary"] = summary;
  data["components"] = component_pages(fit, labels);
  data["map"] = map_page(fit.posterior());
  data["traces"] = trace_pages(fit, convergence);
  const std::string json = as_text(data);
  std::string escaped;
  // Without a literal "<", no user's text can end the script element that holds it.
  for (const char c : json) c == '<' ? escaped += "\\u003c" : escaped += c;
  return page_with(escaped);
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
