#pragma once

// What the report shows of the documents.

#include <bayestext/documents/document_summaries.hpp>
#include <bayestext/report/json.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// The start of a document, as pieces of text. A piece that is a term comes with its label.
inline Json coloured_pieces(const Corpus& corpus, std::span<const std::string> texts,
                            std::span<const TextSpan> spans, Index document,
                            const std::vector<TokenLabel>& labels) {
  constexpr Index most_bytes = 1000;
  const bool is_text = !texts.empty();
  const std::string_view text = is_text ? texts[document] : std::string_view();
  Json pieces = Json::array();
  Index done = 0;
  for (Index i = corpus.tokens(document).begin; const auto [component, probability] : labels) {
    std::string_view term = corpus.vocabulary()[corpus.words()[i]];
    std::string_view gap = done == 0 ? "" : " ";
    if (is_text) {
      const Index begin = std::clamp<Index>(spans[i].begin, done, std::ssize(text));
      gap = text.substr(done, begin - done);
      term = text.substr(begin, spans[i].end - begin);
    }
    ++i;
    if (!gap.empty()) pieces.push_back(Json::array({start_of(gap, most_bytes)}));
    pieces.push_back({start_of(term, most_bytes), component, std::lround(100 * probability)});
    done += std::ssize(gap) + std::ssize(term);
    if (done > most_bytes && i < corpus.tokens(document).end) {
      pieces.push_back(Json::array({" …"}));
      return pieces;
    }
  }
  if (is_text) pieces.push_back(Json::array({start_of(text.substr(done), most_bytes)}));
  return pieces;
}

/// For the intentions and then the largest topics: example documents.
/// `texts` and `spans` are empty if the terms came ready-made.
inline Json document_pages(const Posterior& posterior, std::span<const std::string> texts,
                           std::span<const TextSpan> spans,
                           FunctionRef<std::vector<TokenLabel>(Index)> label) {
  const Index topics = posterior.families().front().components.end;
  Eigen::ArrayXd importance = posterior.overall_shares();
  importance.tail(importance.size() - topics) += 1;
  Json all = Json::array();
  for (const Index k : highest(importance, 100)) {
    Json examples = Json::array();
    for (const Index d : example_documents(posterior, k, k < topics ? 3 : 8)) {
      const Corpus& corpus = posterior.corpus();
      examples.push_back(from_holder(corpus, corpus.own_contexts().contains(d), [&]() -> Json {
        const Index own = d - corpus.own_contexts().begin;
        return {{"id", start_of(corpus.id(own), 80)},
                {"share", posterior.shares()(own, k)},
                {"pieces", coloured_pieces(corpus, texts, spans, own, label(own))}};
      }));
    }
    all.push_back({{"component", k}, {"examples", std::move(examples)}});
  }
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
