#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/events/word_scale.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/rows.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Turns frame shares into the expected score of an event that has a score:
/// sum_k theta_k sum_w phi_kw score_w / sum_k theta_k sum_w phi_kw, over the scored words.
/// It does not depend on how the frames are numbered.
class FrameScores {
 public:
  /// Sums over the words, with a number for each frame.
  enum Row : std::uint8_t { scored_mass, score_sum, conflict, cooperation, rows };

  /// From the `table` of another.
  explicit FrameScores(Rows<float> table) : rows_(std::move(table)) {}

  /// Draws phi. Only its mass on each distinct score matters, and that is Dirichlet too.
  FrameScores(const WordScale& scale, const DirichletMultinomial& words, Rng& rng)
      : rows_(rows, words.components()) {
    for (Index k = 0; k < words.components(); ++k) {
      std::vector<double> scores;
      std::vector<double> parameters;
      for (const auto& [word, score] : scale.entries()) {
        if (scores.empty() || score != scores.back()) {
          scores.push_back(score);
          parameters.push_back(0);
        }
        parameters.back() += words.count(word, k) + words.prior(word, k);
      }
      const Index scored = std::ssize(scores);
      if (std::ssize(scale.entries()) < words.words()) {
        double rest = words.total(k) + words.prior_mass(k);
        for (const double parameter : parameters) rest -= parameter;
        parameters.push_back(std::max(rest, words.per_word(k)));
      }
      const Eigen::ArrayXd masses = draw_dirichlet(as_array(as_span(parameters)), rng).head(scored);
      // The floor keeps a frame without scored words from making 0 / 0 in floats.
      const double mass = std::max(masses.sum(), 1e-12);
      const Eigen::ArrayXd terms = masses * as_array(as_span(scores));
      rows_[scored_mass][k] = static_cast<float>(mass);
      rows_[score_sum][k] = static_cast<float>(mass * terms.sum() / masses.sum());
      rows_[conflict][k] = static_cast<float>((-terms).max(0).sum());
      rows_[cooperation][k] = static_cast<float>(terms.max(0).sum());
    }
  }

  float operator()(std::span<const float> shares) const {
    return per_event(score_sum, shares) / per_event(scored_mass, shares);
  }

  /// An event's expected `conflict` is how far its score lies below zero, and its `cooperation` how
  /// far above. One without a score has neither.
  [[nodiscard]] float per_event(Row row, std::span<const float> shares) const {
    simd::Floats sum{};
    for (Index v = 0; v < rows_.vectors(); ++v) sum += simd::load(shares, v) * rows_.load(row, v);
    return simd::sum(sum);
  }

  [[nodiscard]] const Rows<float>& table() const { return rows_; }

 private:
  Rows<float> rows_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
