#pragma once

#include <bayestext/components/dirichlet_multinomial.hpp>
#include <bayestext/events/word_scale.hpp>
#include <bayestext/math/draws.hpp>
#include <bayestext/math/rows.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <span>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Turns frame shares into the expected score of an event that has a score:
/// sum_k theta_k sum_w phi_kw score_w / sum_k theta_k sum_w phi_kw, over the scored words.
/// It does not depend on how the frames are numbered.
class FrameScores {
 public:
  /// Draws phi. Only its mass on each distinct score matters, and that is Dirichlet too.
  FrameScores(const WordScale& scale, const DirichletMultinomial& words, Rng& rng)
      : rows_(2, words.components()) {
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
      rows_[0][k] = static_cast<float>(mass);
      rows_[1][k] =
          static_cast<float>(mass * (masses * as_array(as_span(scores))).sum() / masses.sum());
    }
  }

  float operator()(std::span<const float> shares) const {
    simd::Floats mass{};
    simd::Floats score{};
    for (Index v = 0; v < rows_.vectors(); ++v) {
      mass += simd::load(shares, v) * rows_.load(0, v);
      score += simd::load(shares, v) * rows_.load(1, v);
    }
    return simd::sum(score) / simd::sum(mass);
  }

 private:
  Rows<float> rows_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
