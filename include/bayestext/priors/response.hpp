#pragma once

#include <bayestext/components/conjugate.hpp>
#include <bayestext/corpus/column_spread.hpp>
#include <bayestext/math/matrices.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/priors/update.hpp>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A column of numbers that is normal about the mean of its document's tokens' slopes, one for each
/// component. NaN is a response that is not known.
///
/// In standard deviations of the column, the slopes are N(0, 25) about its mean, and the noise is
/// `InverseChiSquared{1, 0.1}`.
class Response {
 public:
  explicit Response(std::string column) : column_(std::move(column)) {}

  /// The response of a document that has only one component, for each.
  [[nodiscard]] Eigen::ArrayXd slopes() const {
    return spread_.mean + (spread_.deviation * slopes_);
  }

  void attach(const Corpus& corpus, Index components) {
    corpus_ = corpus;
    spread_ = spread_of(corpus, column_);
    scores_ =
        (as_array(as_span(corpus.columns().numbers(column_))) - spread_.mean) / spread_.deviation;
    slopes_.setZero(components);
  }

  /// Multiplies the weights of a token that `doc` leaves out by the response's likelihood.
  void weigh(const Context& doc, std::span<float> weights) const {
    if (!is_known(doc.index)) return;
    const auto misses = (residual(doc) - (slopes_ / length(doc.index))).square().cast<float>();
    as_array(weights) *=
        ((misses.minCoeff() - misses) / static_cast<float>(2 * noise_)).max(-60).exp();
  }

  [[nodiscard]] double log_density(const Context& doc) const {
    return is_known(doc.index) ? log_normal_density(1, std::pow(residual(doc), 2), noise_) : 0;
  }

  void update(Update& update) {
    if (!update.learns()) return;
    // Of the rows (parts, score, 1).
    const Index size = slopes_.size();
    const auto add = [&](const Block& block, Rng&, Eigen::ArrayXd& sums) {
      Eigen::VectorXd row(size + 2);
      for (Index d = block.contexts.begin; d < block.contexts.end; ++d) {
        if (!is_known(d)) continue;
        row << as_array(update.context(d).counts).cast<double>() / length(d), scores_[d], 1;
        for (Index j = 0; j < row.size(); ++j)
          sums.segment(j * row.size(), row.size()) += row[j] * row.array();
      }
    };
    const Eigen::MatrixXd sums =
        update.sum((size + 2) * (size + 2), add).reshaped(size + 2, size + 2);
    const Eigen::MatrixXd gram = sums.topLeftCorner(size, size);
    const Eigen::VectorXd moments = sums.col(size).head(size);
    const Eigen::VectorXd slopes =
        draw_canonical_normal((gram / noise_) + (Eigen::MatrixXd::Identity(size, size) / 25),
                              moments / noise_, update.rng());
    const double squares = sums(size, size) + slopes.dot(gram.lazyProduct(slopes) - (2 * moments));
    noise_ =
        InverseChiSquared{1, 0.1}.posterior(sums(size + 1, size + 1), squares).draw(update.rng());
    slopes_ = slopes;
  }

  void report(Parameters& parameters) const {
    parameters.add_per_component("slope", slopes());
    parameters.add("noise", noise_ * std::pow(spread_.deviation, 2));
  }

  void state(State& state) {
    state("slopes", slopes_);
    state.prior("noise", noise_, true);
  }

 private:
  [[nodiscard]] double length(Index d) const {
    return static_cast<double>(corpus_.tokens(d).size());
  }
  [[nodiscard]] bool is_known(Index d) const { return !std::isnan(scores_[d]) && length(d) > 0; }

  [[nodiscard]] double residual(const Context& doc) const {
    double sum = 0;
    for (Index k = 0; const Count count : doc.counts) sum += count * slopes_[k++];
    return scores_[doc.index] - (sum / length(doc.index));
  }

  std::string column_;
  Corpus corpus_;
  ColumnSpread spread_;
  Eigen::ArrayXd scores_;
  Eigen::ArrayXd slopes_;
  double noise_ = 1;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
