#pragma once

#include <bayestext/components/per_cell_laplace.hpp>
#include <bayestext/priors/mean_process.hpp>

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The log probability of one sequence of components with these counts, under softmax(eta).
inline double log_softmax_prob(std::span<const float> eta, std::span<const Count> counts) {
  const float normaliser = log_sum_exp(eta);
  simd::Floats sum{};
  for (Index v = 0; v < simd::vectors_for(std::ssize(eta)); ++v)
    sum += simd::load_as<float>(counts, v) * (simd::load(eta, v) - normaliser);
  return simd::sum(sum);
}

/// A mean process gives the means of new documents, a row for each.
template <class Mean>
concept Predicts =
    !detail::lapsed::Predict<Mean> && requires(const Mean mean, const Corpus& corpus) {
      { mean.predict(corpus) } -> std::convertible_to<Rows<float>>;
    };

/// A fitted `LogisticNormal` as the prior of new documents. If its mean process cannot predict
/// their means, they are as uncertain as those of the training contexts are spread.
template <MeanProcess Mean>
class NewLogits {
 public:
  static constexpr auto capabilities = Has::attach | Has::redraw | Has::families | Has::state;

  NewLogits(std::string kind, const Mean& mean, Eigen::ArrayXd sigma2, const Corpus& training)
      : kind_(std::move(kind)),
        logits_{{}, std::move(sigma2)},
        centre_(Eigen::ArrayXd::Zero(components())) {
    if constexpr (Predicts<Mean>) {
      mean_ = std::make_shared<Mean>(mean);
    } else if (const auto all = static_cast<double>(training.all_contexts()); all > 0) {
      Eigen::ArrayXd squares = centre_;
      const auto add_own = [&] {
        for (Index c = 0; c < training.contexts(); ++c) {
          Eigen::ArrayXd row = as_array(std::span<const float>(mean.mean(c))).cast<double>();
          row -= row.mean();  // A softmax ignores the level, which may wander far.
          centre_ += row / all;
          squares += row.square() / all;
        }
      };
      training.reduce(add_own, centre_, squares);
      logits_.sigma2 += (squares - centre_.square()).max(0);
    }
  }

  [[nodiscard]] Index components() const { return logits_.sigma2.size(); }
  [[nodiscard]] std::vector<Family> families() const { return {{kind_, {0, components()}}}; }

  void attach(const Corpus& corpus) {
    if constexpr (Predicts<Mean>) {
      means_ = mean_->predict(corpus);
      require_size("a column of the predicted means", means_.rows(), corpus.contexts());
    } else {
      means_ = Rows<float>(corpus.contexts(), components());
      for (Index c = 0; c < corpus.contexts(); ++c) means_.assign(c, centre_);
    }
    logits_.eta = means_;
    precision_ = logits_.precision();
  }

  void weights(const Context& context, std::span<float> out) const {
    exponentials(logits_.eta[context.index], out);
  }

  [[nodiscard]] double log_prob(const Context& context) const {
    return log_softmax_prob(logits_.eta[context.index], context.counts);
  }

  void redraw(const Context& context, Rng& rng) {
    const EtaContext<float> own{logits_.eta[context.index],
                                {context.counts, means_[context.index], precision_[0]}};
    PerCellLaplace()(std::span(&own, 1), rng);
  }

  void state(State& state) {
    state("sigma2", logits_.sigma2);
    state("centre", centre_);
    if constexpr (Predicts<Mean>) {
      if (state.loading()) mean_ = std::make_shared<Mean>(*mean_);
      state("mean", *mean_);
    }
  }

 private:
  std::string kind_;
  Logits logits_;
  Eigen::ArrayXd centre_;
  std::shared_ptr<Mean> mean_;  // It may be as large as the training corpus, so copies share it.
  Rows<float> means_;
  Rows<float> precision_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
