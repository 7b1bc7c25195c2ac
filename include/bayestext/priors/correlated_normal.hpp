#pragma once

#include <bayestext/components/correlated_laplace.hpp>
#include <bayestext/math/matrices.hpp>
#include <bayestext/priors/new_logits.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

struct CorrelatedOptions {
  Index components = 0;
  /// The covariance's prior is as if `strength` documents had shown this variance and no
  /// correlation.
  double variance = 1;
  /// Default: three times the number of components.
  std::optional<double> strength = {};
  /// Of the first components.
  std::vector<std::string> names = {};
};

/// The prior mean of each document's eta, in a `CorrelatedNormal` prior.
template <class Mean>
concept CorrelatedMean =
    std::copyable<Mean> && requires(Mean mean, const Mean fixed, const Corpus& corpus, Index n,
                                    Rows<float>& table, const RowMatrix& precision, Rng& rng) {
      mean.attach(corpus, n);        // n is the number of components.
      fixed.write_means(table, n);   // n is the number of threads.
      fixed.predict(corpus, table);  // The same for new documents.
      mean.update(std::as_const(table), precision, rng);
    };

/// theta = softmax(eta) in each document, where eta's contrasts are normal with a full covariance.
/// That has an inverse Wishart prior, which treats all components alike.
template <CorrelatedMean Mean, class Step = CorrelatedLaplace<4>>
class CorrelatedNormal {
 public:
  static constexpr DeclaredIn<CorrelatedNormal> fixed_weights{};
  /// The covariance's time grows with their cube.
  static constexpr Index most_components = 500;

  class ForNewDocuments;

  explicit CorrelatedNormal(CorrelatedOptions options, Mean mean = Mean())
      : options_(std::move(options)),
        mean_(std::move(mean)),
        strength_(options_.strength.value_or(3 * static_cast<double>(components()))) {
    require_between("the number of correlated topics", components(), 2, most_components);
    require_prior("the covariance's prior strength", strength_);
    require_between("the number of named topics", std::ssize(options_.names), 0, components());
    set_precision(RowMatrix::Identity(components(), components()) /
                  require_prior("the prior variance", options_.variance));
  }

  [[nodiscard]] Index components() const { return options_.components; }
  [[nodiscard]] std::vector<Family> families() const {
    return {{"topic", {0, components()}, options_.names}};
  }
  [[nodiscard]] const Mean& mean_process() const { return mean_; }
  [[nodiscard]] std::span<const float> eta(Index document) const { return eta_[document]; }

  /// Of eta less its mean over the components, given the mean process.
  [[nodiscard]] RowMatrix covariance() const {
    const RowMatrix root = covariance_root();
    return multiply(root, root.transpose());
  }

  void attach(const Corpus& corpus) {
    documents_ = static_cast<double>(corpus.all_contexts());
    mean_.attach(corpus, components());
    means_ = Rows<float>(corpus.contexts(), components());
    mean_.write_means(means_, 1);
    eta_ = means_;
  }

  void weights(const Context& context, std::span<float> out) const {
    exponentials(eta(context.index), out);
  }

  void draw_shares(const Context& context, Rng& /*rng*/, std::span<float> out) const {
    softmax(eta(context.index), out);
  }

  [[nodiscard]] double log_prob(const Context& context) const {
    return log_softmax_prob(eta(context.index), context.counts);
  }

  [[nodiscard]] double log_density() const { return log_density_of(mean_) + log_density_; }
  [[nodiscard]] ForNewDocuments for_new_documents() const {
    return {families(), mean_, precision_};
  }

  [[gnu::noinline]] void update(Update& update) {
    if (update.learns()) {
      mean_.update(eta_, precision_, update.rng());
      mean_.write_means(means_, update.threads());
    }
    const RowMatrix scatter = step_documents(update);
    if (update.learns()) redraw_precision(documents_, scatter, update.rng());
    measure(scatter);
  }

  void simulate(Rng& rng)
    requires Simulates<Mean>
  {
    mean_.simulate(rng);
    mean_.write_means(means_, 1);
    redraw_precision(0, RowMatrix::Zero(components(), components()), rng);
    RowMatrix residuals(eta_.rows(), components() - 1);
    for (double& value : as_span(residuals)) value = draw_normal(rng);
    residuals = multiply(residuals, covariance_root().transpose());
    eta_ = rows_in(residuals);
    for (Index d = 0; d < eta_.rows(); ++d) as_array(eta_[d]) += as_array(means_[d]);
    measure(multiply(residuals.transpose(), residuals));
  }

  void report(Parameters& parameters) const {
    report_of(mean_, parameters);
    parameters.add_per_component("sigma2", precision_.diagonal().array().inverse());
    parameters.add("accepted_eta", acceptance_.rate(), Role::sampler);
  }

  void state(State& state) {
    state.same("strength", strength_);
    state.same("variance", options_.variance);
    state("mean", mean_);
    state.spread("eta", eta_);
    state("precision", precision_);
    state("log_density", log_density_);
    state("acceptance", acceptance_);
    if (state.loading()) mean_.write_means(means_, 1);
  }

 private:
  /// Integrates the level out of a precision of all coordinates.
  void set_precision(const RowMatrix& whole) {
    const Eigen::VectorXd sums = whole.rowwise().sum();
    precision_ = whole - (sums.lazyProduct(sums.transpose()) / sums.sum());
  }

  void redraw_precision(double documents, RowMatrix scatter, Rng& rng) {
    scatter.diagonal().array() += strength_ * options_.variance;
    set_precision(
        draw_wishart(static_cast<double>(components() + 1) + strength_ + documents, scatter, rng));
  }

  [[nodiscard]] RowMatrix covariance_root() const {
    const auto [values, vectors] = spectrum_of(precision_);
    return vectors.rightCols(components() - 1).array().rowwise() *
           values.tail(components() - 1).rsqrt().transpose();
  }

  void measure(const RowMatrix& scatter) {
    const auto size = static_cast<double>(components());
    const double log_determinant = log_determinant_of(precision_.array() + (1 / size));
    log_density_ = ((documents_ * (log_determinant - ((size - 1) * log_two_pi))) -
                    precision_.cwiseProduct(scatter).sum()) /
                   2;
  }

  /// Returns the sum of the products of eta less its mean.
  RowMatrix step_documents(Update& update) {
    const Index cells = components() * components();
    const Rows<float> precision = rows_in(precision_);
    const auto local = [&](const Block& block, Rng& rng, Eigen::ArrayXd& sums) {
      Step step;
      std::vector<typename Step::Context> batch;
      for (Index d = block.contexts.begin; d < block.contexts.end; ++d) {
        batch.push_back({eta_[d], means_[d], update.context(d).counts});
        if (std::ssize(batch) < Step::capacity && d + 1 < block.contexts.end) continue;
        const Acceptance acceptance = step(batch, precision, rng);
        step.add_scatter(as_span(sums));
        sums.tail<2>() += Eigen::Array2d(acceptance.accepted, acceptance.proposed);
        batch.clear();
      }
    };
    const Eigen::ArrayXd sums = update.sum(cells + 2, local);
    acceptance_ = {sums[cells], sums[cells + 1]};
    return Eigen::Map<const RowMatrix>(sums.data(), components(), components())
        .selfadjointView<Eigen::Lower>();
  }

  CorrelatedOptions options_;
  Mean mean_;
  double strength_;
  double documents_ = 0;
  RowMatrix precision_;  // Of the contrasts, so its rows sum to zero.
  Rows<float> eta_;
  Rows<float> means_;
  double log_density_ = 0;  // Of eta.
  Acceptance acceptance_;
};

/// The fitted prior of documents that training has not seen.
template <CorrelatedMean Mean, class Step>
class CorrelatedNormal<Mean, Step>::ForNewDocuments {
 public:
  static constexpr auto capabilities =
      Has::attach | Has::shares | Has::redraw | Has::families | Has::state;

  ForNewDocuments(std::vector<Family> families, Mean mean, const RowMatrix& precision)
      : families_(std::move(families)), mean_(std::move(mean)), precision_(rows_in(precision)) {}

  [[nodiscard]] Index components() const { return precision_.rows(); }
  [[nodiscard]] std::vector<Family> families() const { return families_; }

  void attach(const Corpus& corpus) {
    means_ = Rows<float>(corpus.contexts(), components());
    mean_.predict(corpus, means_);
    shares_ = eta_ = means_;
  }

  /// The spare lanes of the last `redraw` make them steadier than one draw.
  void shares(const Context& context, std::span<float> out) const {
    std::ranges::copy(shares_[context.index], out.begin());
  }

  void weights(const Context& context, std::span<float> out) const {
    exponentials(eta_[context.index], out);
  }

  [[nodiscard]] double log_prob(const Context& context) const {
    return log_softmax_prob(eta_[context.index], context.counts);
  }

  void redraw(const Context& context, Rng& rng) {
    const CorrelatedLaplace<1>::Context own{eta_[context.index], means_[context.index],
                                            context.counts};
    thread_local CorrelatedLaplace<1> step;
    std::ranges::fill(shares_[context.index], 0);
    // A new document has few sweeps, and its correlated logits are what mixes slowly.
    for (Index round = 0; round < 3; ++round) {
      step(std::span(&own, 1), precision_, rng);
      step.add_shares(shares_[context.index]);
    }
  }

  void state(State& state) {
    state("mean", mean_);
    state("precision", precision_);
  }

 private:
  std::vector<Family> families_;
  Mean mean_;
  Rows<float> precision_;
  Rows<float> means_;
  Rows<float> eta_;
  Rows<float> shares_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
