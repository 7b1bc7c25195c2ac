#pragma once

#include <bayestext/math/special.hpp>
#include <bayestext/priors/context_prior.hpp>

#include <ranges>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Labelled LDA (Ramage et al. 2009): a document uses only the topics that its column of tags
/// names, with spaces between them, or all if that is blank.
struct Labelled {
  static constexpr auto capabilities = Has::attach | Has::families;
  std::vector<std::string> topics;
  float alpha = 0.1F;
  std::string column = "tags";
  Rows<float> alphas = {};  // For each document and topic: alpha, or 0.

  [[nodiscard]] Index components() const { return std::ssize(topics); }
  [[nodiscard]] auto families() const { return named_components("topic", topics); }

  void attach(const Corpus& corpus) {
    require_prior("alpha", alpha);
    alphas = Rows<float>(corpus.contexts(), components());
    for (auto [d, tags] : corpus.columns().texts(column) | std::views::enumerate) {
      for (auto [k, topic] : topics | std::views::enumerate)
        alphas[d][k] = tags.empty() || has_term(tags, topic) ? alpha : 0;
      if (sum_of<float>(alphas[d]) == 0)
        fail("document ", corpus.id(d), " has the tags \"", tags, "\"; expected some of ",
             joined(topics));
    }
  }

  void weights(const Context& doc, std::span<float> out) const {
    as_array(out) = as_array(doc.counts).cast<float>() + as_array(alphas[doc.index]);
  }

  [[nodiscard]] double log_prob(const Context& doc) const {
    double sum = -log_rising(sum_of(alphas[doc.index]), as_array(doc.counts).sum());
    for (Index k = 0; const float own : alphas[doc.index]) sum += log_rising(own, doc.counts[k++]);
    return sum;
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
