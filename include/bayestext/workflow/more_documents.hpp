#pragma once

// Joining an update's documents to those of a fit.

#include <bayestext/core/digest.hpp>
#include <bayestext/io/read_documents.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail {

/// The places of new rows whose id and `content` are those of an `earlier` document. Rows that
/// are only numbered go on from the fit's numbers.
inline std::vector<Index> known_rows(const Corpus& fitted, io::TextTable& rows,
                                     FunctionRef<Digest(Index)> earlier,
                                     FunctionRef<Digest(Index)> content, Remarks* remarks) {
  std::map<std::pair<std::string, Digest>, Index> known;
  Index last = 0;
  for (Index d = 0; d < fitted.contexts(); ++d) {
    ++known[{rows.numbered ? "" : fitted.id(d), earlier(d)}];
    last = std::max(last, io::parse_number<Index>(fitted.id(d)).value_or(0));
  }
  std::vector<Index> places;
  for (Index row = 0; row < std::ssize(rows.ids); ++row) {
    if (known[{rows.numbered ? "" : rows.ids[row], content(row)}]-- > 0) places.push_back(row);
  }
  // Without ids, a few like documents may be chance.
  if (rows.numbered &&
      10 * std::ssize(places) < 9 * std::min(fitted.contexts(), std::ssize(rows.ids)))
    places.clear();
  for (Index row = 0; rows.numbered && row < std::ssize(rows.ids); ++row) {
    if (!std::ranges::binary_search(places, row)) rows.ids[row] = std::to_string(++last);
  }
  add_remark(remarks, "New documents left out, as the fit has them already", std::ssize(places));
  return places;
}

/// The documents of both, with words matched by their text and without their columns. Those of
/// `more` get the `ids`.
inline Corpus with_more_documents(const Corpus& fitted, const Corpus& more,
                                  std::vector<std::string> ids) {
  Corpus::Data all =
      join_documents(std::array{fitted.with_columns({}), more.with_columns({})}).data();
  for (Index d = 0; d < fitted.contexts(); ++d) all.ids[d] = fitted.id(d);
  std::ranges::move(ids, all.ids.begin() + fitted.contexts());
  return Corpus(std::move(all));
}

/// Of a document's terms as they are spelled, and so the same under any vocabulary.
inline Digest digest_of_terms(const Corpus& corpus, Index document) {
  return Digest(
      joined(corpus.words(document), " ", [&](WordId word) { return corpus.vocabulary()[word]; }));
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow::detail
