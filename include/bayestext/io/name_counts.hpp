#pragma once

// Names of actors, labels and groups, which people do not always type alike.

#include <bayestext/core/vocabulary.hpp>
#include <bayestext/io/strings.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Gives what the spellings of a name have in common, as `ascii_lower` and `text::fold` do.
using Fold = std::function<std::string(std::string_view)>;

class NameCounts {
 public:
  using Spellings = std::map<std::string, std::string, std::less<>>;

  void add(std::string_view name, Index count = 1) {
    const WordId number = names_.add(name);
    counts_.resize(names_.size());
    counts_[number] += count;
  }

  /// For each name, the commonest of those that agree with it under `fold`, but for a final full
  /// stop. Of equally common ones, the first counts.
  [[nodiscard]] Spellings usual_spellings(const Fold& fold) const {
    auto order = std::ranges::to<std::vector>(std::views::iota(Index{0}, names_.size()));
    std::ranges::stable_sort(order, std::greater(), [&](Index name) { return counts_[name]; });
    Spellings by_key;
    Spellings usual;
    for (const Index name : order) {
      std::string key = fold(names_[name]);
      if (key.size() > 1 && key.ends_with('.')) key.pop_back();
      usual[names_[name]] = by_key.emplace(key, names_[name]).first->second;
    }
    return usual;
  }

  void state(State& state) {
    state("names", names_);
    state("counts", counts_);
  }

 private:
  Vocabulary names_;
  std::vector<Index> counts_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
