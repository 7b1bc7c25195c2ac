#pragma once

#include <bayestext/models/admixture.hpp>

namespace examples {

using namespace bayestext;

/// A word factor in which each value of a column has its own word distributions, each with the
/// prior Dirichlet(beta).
struct GroupedWords {
  static constexpr auto capabilities = Has::update | Has::simulate | Has::state;
  std::string column;
  double beta = 0.1;
  Corpus::Categories groups = {};
  Index words = 0;
  Rows<float> phi = {};  // A row for each group and word.

  void attach(const Corpus& corpus, const std::vector<Family>& families) {
    groups = corpus.categories(column);
    words = corpus.vocabulary().size();
    phi = Rows<float>(groups.levels.size() * words, families.back().components.end,
                      1 / static_cast<float>(words));
  }

  /// The first group stands for a typical document.
  void weights(WordId word, std::optional<Index> document, std::span<float> out) const {
    std::ranges::copy(phi[document ? row_of(word, *document) : word], out.begin());
  }

  void update(Update& update) {
    const auto row = [&](WordId word, Index document) { return row_of(word, document); };
    redraw(update.count_tokens(phi.rows(), row), update.rng());
  }

  void simulate(Rng& rng) { redraw(Rows<Count>(phi.rows(), phi.columns()), rng); }
  void state(State& state) { state("phi", phi); }

  [[nodiscard]] Index row_of(WordId word, Index document) const {
    return (groups.of[document] * words) + word;
  }

  void redraw(const Rows<Count>& counts, Rng& rng) {
    std::vector<float> draw(words);
    for (Index first = 0; first < phi.rows(); first += words) {
      for (Index k = 0; k < phi.columns(); ++k) {
        for (Index w = 0; w < words; ++w) draw[w] = static_cast<float>(counts[first + w][k] + beta);
        draw_dirichlet_in_place(draw, rng);
        for (Index w = 0; w < words; ++w) phi[first + w][k] = draw[w];
      }
    }
  }
};

}  // namespace examples
