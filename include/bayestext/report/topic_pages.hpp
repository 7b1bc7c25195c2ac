#pragma once

#include <bayestext/io/paths.hpp>
#include <bayestext/report/json.hpp>
#include <bayestext/run/posterior.hpp>

#include <Eigen/Core>
#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// For each component, the terms that some setting of the relevance slider puts among its first.
/// Each is `[label, probability, probability over that in the corpus]`, with the word itself last
/// if it has a label.
BAYESTEXT_BULK Json term_pages(const Posterior& posterior, const WordLabels& labels) {
  const Corpus& corpus = posterior.corpus();
  const auto tokens = static_cast<double>(corpus.all_tokens());
  const std::vector<Index> counts = corpus.frequencies();
  const Eigen::ArrayXd sizes = tokens * posterior.overall_shares();
  const bool many = posterior.components() > 300;
  Json all = Json::array();
  for (Index k = 0; k < posterior.components(); ++k) {
    // Terms that it has only a few times would top a ranking by lift.
    std::vector<WordId> words = posterior.top_word_ids(k, many ? 8 : 1000);
    while (words.size() > 15 && posterior.phi()(words.back(), k) * sizes[k] < 5) words.pop_back();
    Eigen::ArrayXd probabilities(std::ssize(words));
    Eigen::ArrayXd lifts(probabilities.size());
    for (Index i = 0; const WordId word : words) {
      probabilities[i] = posterior.phi()(word, k);
      lifts[i] = probabilities[i] * tokens / static_cast<double>(std::max<Index>(counts[word], 1));
      ++i;
    }
    std::set<Index> chosen;
    for (Index tenths = 0; tenths <= 10; ++tenths) {
      const double lambda = static_cast<double>(tenths) / 10;
      chosen.insert_range(
          highest(probabilities.pow(lambda) * lifts.pow(1 - lambda), tenths == 10 ? 40 : 15));
    }
    Json& terms = all.emplace_back(Json::array());
    for (const Index i : chosen) {
      const std::string& word = corpus.vocabulary()[words[i]];
      terms.push_back({start_of(io::readable(word, labels), 80),
                       std::round(probabilities[i] * 1e6) / 1e6, std::round(lifts[i] * 1e3) / 1e3});
      if (labels.contains(word)) terms.back().push_back(start_of(word, 80));
    }
  }
  return all;
}

/// `[component, x, y]` for the 150 largest components, by classical scaling of the Hellinger
/// distances between their words.
BAYESTEXT_BULK Json map_page(const Posterior& posterior) {
  const std::vector<Index> shown = highest(posterior.overall_shares(), 150);
  const Index size = std::ssize(shown);
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(size, size);
  Eigen::VectorXd roots(size);
  for (Index w = 0; w < posterior.phi().rows(); ++w) {
    for (Index i = 0; i < size; ++i) roots[i] = std::sqrt(posterior.phi()(w, shown[i]));
    roots.array() -= roots.mean();
    for (Index i = 0; i < size; ++i)
      products.col(i).tail(size - i) += roots[i] * roots.tail(size - i);
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> axes(products);
  const auto place = [&](Index i, Index axis) {
    return axis < 0 ? 0
                    : std::round(1e4 * axes.eigenvectors()(i, axis) *
                                 std::sqrt(std::max(axes.eigenvalues()[axis], 0.0))) /
                          1e4;
  };
  Json all = Json::array();
  for (Index i = 0; i < size; ++i)
    all.push_back({shown[i], place(i, size - 1), place(i, size - 2)});
  return all;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
