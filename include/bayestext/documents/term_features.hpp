#pragma once

#include <bayestext/documents/sparse_regression.hpp>

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::detail {

/// Describes a post by its terms and by the words of its phrases. One that comes early, or that few
/// posts have, counts for more.
class TermFeatures {
 public:
  /// Each row begins with these two, of which the first is 1 and the second is for the caller to
  /// set.
  enum Fixed : std::uint8_t { intercept, given, fixed };

  TermFeatures() = default;

  /// It takes those that two posts have.
  explicit TermFeatures(const Corpus& corpus) {
    for (Index w = 0; w < corpus.vocabulary().size(); ++w)
      for_each_part(corpus.vocabulary()[w], [&](std::string_view part) { names_.add(part); });
    weights_.assign(names_.size(), 1);
    const SparseRows all = rows(corpus);
    std::vector<Index> posts(size());
    for (Index d = 0; d < corpus.contexts(); ++d) {
      for (const auto [column, value] : all[d]) ++posts[column];
    }
    corpus.reduce(posts);
    weights_.clear();
    const Vocabulary candidates = std::exchange(names_, {});
    for (Index i = 0; i < candidates.size(); ++i) {
      if (posts[fixed + i] < 2) continue;
      names_.add(candidates[i]);
      weights_.push_back(
          static_cast<float>(std::sqrt(1 + std::log(static_cast<double>(corpus.all_contexts()) /
                                                    static_cast<double>(posts[fixed + i])))));
    }
  }

  [[nodiscard]] Index size() const { return fixed + names_.size(); }

  /// Without the fixed ones, each has the length 1.
  [[nodiscard, gnu::noinline]] SparseRows rows(const Corpus& corpus) const {
    std::vector<std::vector<WordId>> parts(corpus.vocabulary().size());
    for (Index w = 0; w < corpus.vocabulary().size(); ++w) {
      for_each_part(corpus.vocabulary()[w], [&](std::string_view part) {
        if (const auto known = names_.find(part)) parts[w].push_back(*known);
      });
    }
    SparseRows all;
    std::vector<float> sums(names_.size());
    for (Index d = 0; d < corpus.contexts(); ++d) {
      std::vector<SparseRows::Entry> row{{intercept, 1}, {given, 0}};
      for (float place = 1; const WordId word : corpus.words(d)) {
        for (const WordId part : parts[word]) {
          if (sums[part] == 0) row.push_back({fixed + part, 0});
          sums[part] += weights_[part] / std::sqrt(place);
        }
        ++place;
      }
      const auto own = std::span(row).subspan(fixed);
      float squares = 0;
      for (auto& [column, value] : own) {
        value = std::exchange(sums[column - fixed], 0);
        squares += value * value;
      }
      for (auto& [column, value] : own) value /= std::sqrt(squares);
      all.add(row);
    }
    return all;
  }

  void state(State& state) {
    state("names", names_);
    state("weights", weights_);
    require_size("the list of features' weights", std::ssize(weights_), names_.size());
  }

 private:
  static void for_each_part(const std::string& term, FunctionRef<void(std::string_view)> visit) {
    visit(term);
    if (term.contains(' ')) for_each_term(term, visit);
  }

  Vocabulary names_;
  std::vector<float> weights_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::detail
