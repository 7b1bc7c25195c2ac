#pragma once

#include <bayestext/corpus/name_lists.hpp>
#include <bayestext/math/categorical.hpp>
#include <bayestext/priors/context_prior.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The author-topic model (Rosen-Zvi et al. 2004): a token picks one of its document's authors, and
/// then a topic by that author's shares, which are Dirichlet(alpha).
struct AuthorTopics {
  static constexpr auto capabilities = Has::attach | Has::update | Has::simulate | Has::state;
  static constexpr bool fixed_weights = true;
  Index topics = 0;
  NameLists authors = NameLists("authors");
  float alpha = 0.1F;
  Rows<float> theta = {};  // A row for each author, and then an even one for strangers.

  [[nodiscard]] Index components() const { return topics; }
  void simulate(Rng& rng) { redraw(Rows<Count>(authors.size(), topics), rng); }
  void state(State& state) { state("names", authors), state("theta", theta); }
  void attach(const Corpus& corpus) {
    authors.attach(corpus);
    if (theta.rows() == 0) theta = Rows(authors.size() + 1, topics, 1 / static_cast<float>(topics));
  }
  void weights(const Context& doc, std::span<float> out) const {
    as_array(out) = 0;
    for (const WordId author : authors[doc.index]) as_array(out) += as_array(theta[author]);
  }
  [[nodiscard]] double log_prob(const Context& doc) const {
    Eigen::ArrayXf mix(topics);
    probabilities_of(*this, doc, as_span(mix));
    return (mix.log() * as_array(doc.counts).cast<float>()).sum();
  }
  void update(Update& update) {
    Rows<Count> counts(authors.size(), topics);
    const auto share_out = [&](Index d) {
      for (Index k = 0; const Count tokens : update.context(d).counts) {
        const auto odds = authors[d] | std::views::transform([&](WordId a) { return theta[a][k]; });
        for (Count i = 0; i < tokens; ++i)
          ++counts[authors[d][draw_categorical(odds, update.rng())]][k];
        ++k;
      }
    };
    update.in_turn(share_out);
    update.corpus().reduce(counts.cells());
    redraw(counts, update.rng());
  }
  void redraw(const Rows<Count>& counts, Rng& rng) {
    for (Index a = 0; a < authors.size(); ++a) {
      as_array(theta[a]) = as_array(counts[a]).cast<float>() + alpha;
      draw_dirichlet_in_place(theta[a], rng);
    }
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
