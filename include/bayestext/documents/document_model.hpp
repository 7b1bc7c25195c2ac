#pragma once

#include <bayestext/documents/inferrer.hpp>
#include <bayestext/models/named_switch.hpp>
#include <bayestext/models/stm.hpp>

#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// How a model of documents was set up. Without intentions it is LDA, unless it is structural.
struct DocumentRecipe {
  JtiOptions options = {};
  /// Left out for the Beta switch.
  std::optional<NamedSwitch> logistic = {};
  bool structural = false;

  void state(State& state) {
    state("topics", options.topics);
    state("intentions", options.intentions);
    state("alpha_per_topic", options.alpha_per_topic);
    state("alpha_per_intention", options.alpha_per_intention);
    state("gamma_a", options.gamma_a);
    state("gamma_b", options.gamma_b);
    state("topic_guidance", options.topic_guidance);
    state("intention_guidance", options.intention_guidance);
    state("seed_decay", options.seed_decay);
    state("logistic", logistic);
    if (state.format() >= 5) state("structural", structural);
  }
};

/// A fitted LDA, STM or JTI that can be loaded without knowing which it is, or how it was set up.
class DocumentModel {
 public:
  /// One to load into.
  DocumentModel() : recipe_{{.topics = 1}}, inferrer_(blank(recipe_)) {}

  /// `inferrer` must have the prior that `recipe` describes.
  template <class Prior>
  DocumentModel(DocumentRecipe recipe, Inferrer<Prior> inferrer)
      : recipe_(std::move(recipe)), inferrer_(std::move(inferrer)) {
    if (inferrer_.index() != blank(recipe_).index()) {
      fail("the recipe is for another kind of model; expected that of the fit");
    }
  }

  [[nodiscard]] std::vector<Family> families() const {
    return std::visit([](const auto& any) { return any.prior().families(); }, inferrer_);
  }

  [[nodiscard]] const Vocabulary& vocabulary() const {
    return *std::visit([](const auto& any) { return &any.vocabulary(); }, inferrer_);
  }

  [[nodiscard]] std::vector<Inference> infer(const Corpus& documents,
                                             const InferenceOptions& options = {}) const {
    return std::visit([&](const auto& any) { return any.infer(documents, options); }, inferrer_);
  }

  void state(State& state) {
    state("recipe", recipe_);
    if (state.loading()) inferrer_ = blank(recipe_);
    std::visit([&](auto& any) { state("inferrer", any); }, inferrer_);
  }

 private:
  using Any = std::variant<Inferrer<Dirichlet>, Inferrer<JtiPrior>,
                           Inferrer<LogisticJti::PriorPolicy>, Inferrer<StructuralPrior>>;

  static Any blank(const DocumentRecipe& recipe) {
    const JtiOptions& options = recipe.options;
    if (recipe.structural)
      return Inferrer(
          structural_prior({}, {.topics = options.topics, .guidance = options.topic_guidance}));
    if (options.intentions == 0) return Inferrer(topic_prior(options));
    if (const auto& named = recipe.logistic) {
      return Inferrer(jti_prior(options, LogisticGate(named->options(options.intention_guidance))));
    }
    return Inferrer(jti_prior(options, BetaGate({options.gamma_a, options.gamma_b})));
  }

  DocumentRecipe recipe_;
  Any inferrer_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
