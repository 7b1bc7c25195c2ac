#pragma once

#include <bayestext/priors/dirichlet.hpp>
#include <bayestext/priors/response.hpp>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Supervised LDA (Blei and McAuliffe 2007): each document has a `Response`, which is a regression
/// on the parts of its tokens that the topics have.
struct Supervised {
  static constexpr auto capabilities = Has::attach | Has::update | Has::report | Has::state |
                                       Has::shares | Has::families | Has::for_new_documents;
  Dirichlet topics;
  Response response = Response("response");

  [[nodiscard]] Index components() const { return topics.components(); }
  [[nodiscard]] auto families() const { return topics.families(); }
  [[nodiscard]] Dirichlet for_new_documents() const { return topics; }
  void shares(const Context& doc, std::span<float> out) const { topics.weights(doc, out); }

  void attach(const Corpus& corpus) {
    topics.attach(corpus);
    response.attach(corpus, components());
  }

  void weights(const Context& doc, std::span<float> out) const {
    topics.weights(doc, out);
    response.weigh(doc, out);
  }

  [[nodiscard]] double log_prob(const Context& doc) const {
    return topics.log_prob(doc) + response.log_density(doc);
  }

  void update(Update& update) {
    topics.update(update);
    response.update(update);
  }

  void report(Parameters& parameters) const {
    topics.report(parameters);
    response.report(parameters);
  }

  void state(State& state) {
    state("topics", topics);
    state("response", response);
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
