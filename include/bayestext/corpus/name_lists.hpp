#pragma once

#include <bayestext/corpus/corpus.hpp>

#include <algorithm>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Numbers the names in a column of texts such as "Ada Lovelace; Alan Turing".
class NameLists {
 public:
  explicit NameLists(std::string column) : column_(std::move(column)) {}

  [[nodiscard]] const Vocabulary& names() const { return names_; }
  [[nodiscard]] Index size() const { return names_.size(); }
  [[nodiscard]] std::span<const WordId> operator[](Index document) const {
    return lists_[document];
  }

  /// The first corpus gives the names. In later ones, any other name has the number `size()`.
  void attach(const Corpus& corpus) {
    const bool learns = size() == 0;
    lists_.assign(corpus.contexts(), {});
    const auto add_own = [&] {
      for (Index d = 0; const std::string& text : corpus.columns().texts(column_)) {
        for (const auto part : std::views::split(text, ';')) {
          std::string name;
          for_each_term(std::string_view(part),
                        [&](std::string_view word) { (name += name.empty() ? "" : " ") += word; });
          if (!name.empty())
            lists_[d].push_back(learns ? names_.add(name) : names_.find(name).value_or(size()));
        }
        if (lists_[d].empty())
          fail("document ", corpus.id(d), " has no ", column_,
               "; expected a name, or several with \";\" between them");
        ++d;
      }
    };
    corpus.reduce(add_own, names_);
  }

  void state(State& state) { state("names", names_); }

 private:
  std::string column_;
  Vocabulary names_;
  std::vector<std::vector<WordId>> lists_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
