#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/core/state.hpp>
#include <bayestext/core/types.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Distinct strings, numbered from 0 in the order of their first `add`.
class Vocabulary {
 public:
  /// The words "0", "1" and so on, for data that comes as numbers.
  static Vocabulary numbered(Index size, Index first = 0) {
    require_between("the number of words", size, 0, limits::words);
    Vocabulary vocabulary;
    for (Index w = 0; w < size; ++w) vocabulary.add(std::to_string(first + w));
    return vocabulary;
  }

  WordId add(std::string_view word) {
    if (const auto known = find(word)) return *known;
    const auto id = static_cast<WordId>(size());
    require_between("the number of words", size() + 1, 0, limits::words);
    words_.emplace_back(word);
    ids_.emplace(word, id);
    return id;
  }

  /// Adds all of `other`'s words, and returns their numbers here.
  std::vector<WordId> add_all(const Vocabulary& other) {
    std::vector<WordId> numbers(other.size());
    for (Index w = 0; w < other.size(); ++w) numbers[w] = add(other[w]);
    return numbers;
  }

  /// Takes in the words of all of `holder`'s processes, as if one had added them in their order.
  /// `for_each_id(visit)` must visit every number of a word that is in use, to be replaced.
  template <class Holder, class ForEachId>
  void merge_across(const Holder& holder, const ForEachId& for_each_id) {
    std::vector<WordId> numbers;
    holder.reduce([&, own = std::exchange(*this, {})] { numbers = add_all(own); }, *this);
    for_each_id([&](WordId& id) { id = numbers[id]; });
  }

  [[nodiscard]] std::optional<WordId> find(std::string_view word) const {
    const auto entry = ids_.find(word);
    if (entry == ids_.end()) return std::nullopt;
    return entry->second;
  }

  [[nodiscard]] const std::string& operator[](Index id) const { return words_[id]; }
  [[nodiscard]] Index size() const { return std::ssize(words_); }

  void state(State& state) {
    state("words", words_);
    if (!state.loading()) return;
    const std::vector<std::string> saved = std::exchange(words_, {});
    ids_.clear();
    for (const std::string& word : saved) add(word);
    require_size("the list of distinct words", size(), std::ssize(saved));
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> words_;
  std::unordered_map<std::string, WordId, Hash, std::equal_to<>> ids_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
