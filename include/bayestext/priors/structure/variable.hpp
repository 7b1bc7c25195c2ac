#pragma once

#include <bayestext/corpus/column_spread.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// One column of a corpus, as a model codes it. It keeps what it saw in training, so that new
/// documents get the same codes.
struct Variable {
  enum Kind : std::uint8_t { number, category, time };

  /// A category or a step in time has the weight 1. A number has the level 0, and its standard
  /// score as its weight.
  struct Value {
    Index level = 0;
    double weight = 1;
    /// False for one that is missing, or that training never saw.
    bool known = true;
  };

  static constexpr Index most_steps = 10'000;

  std::string name;
  Kind kind = category;
  /// Of a category, in sorted order.
  std::vector<std::string> levels = {};
  /// A number's mean and standard deviation, or the first step in time and the number of steps.
  double origin = 0;
  double extent = 0;

  /// A category if the column has texts, and otherwise a number.
  static Variable of(const Corpus& corpus, const std::string& column) {
    const auto& all = corpus.columns().all();
    const auto own = std::ranges::find(all, column, &Columns::Column::name);
    return own != all.end() && own->numeric ? of_numbers(corpus, column) : of_texts(corpus, column);
  }

  static Variable of_texts(const Corpus& corpus, const std::string& column) {
    const Vocabulary seen = corpus.categories(column).levels;
    if (seen.find("")) fail("a document has a blank as its ", column, "; expected a value");
    Variable own{column, category};
    for (Index level = 0; level < seen.size(); ++level) own.levels.push_back(seen[level]);
    std::ranges::sort(own.levels);
    if (seen.size() == 1)
      fail("every document has \"", seen[0], "\" as its ", column,
           "; expected a column that varies");
    return own;
  }

  static Variable of_numbers(const Corpus& corpus, const std::string& column) {
    require_finite_numbers(corpus, column);
    const auto [mean, deviation] = spread_of(corpus, column);
    return {column, number, {}, mean, deviation};
  }

  /// The column has whole numbers, such as years.
  static Variable of_steps(const Corpus& corpus, const std::string& column) {
    require_finite_numbers(corpus, column);
    Variable own{column, time, {}, HUGE_VAL};
    double last = -HUGE_VAL;
    const auto add_own = [&] {
      for (const double step : corpus.columns().numbers(column)) {
        if (step != std::round(step))
          fail("a document has ", step, " as its ", column, "; expected a whole number of steps");
        own.origin = std::min(own.origin, step);
        last = std::max(last, step);
      }
    };
    corpus.reduce(add_own, own.origin, last);
    own.extent =
        require_between("the number of steps in " + column, last - own.origin + 1, 2, most_steps);
    return own;
  }

  /// The levels that its values may have.
  [[nodiscard]] Index size() const {
    if (kind == category) return std::ssize(levels);
    return kind == time ? std::lround(extent) : 1;
  }

  /// One for each document. A time outside those of training counts as the nearest of them.
  [[nodiscard]] std::vector<Value> values(const Corpus& corpus) const {
    std::vector<Value> all(corpus.contexts());
    for (Index d = 0; d < corpus.contexts(); ++d) {
      all[d] = kind == category ? value_of(corpus.columns().texts(name)[d])
                                : value_of(corpus.columns().numbers(name)[d]);
    }
    return all;
  }

  void state(State& state) {
    auto code = static_cast<Index>(kind);
    state("name", name);
    state("kind", code);
    state("levels", levels);
    state("origin", origin);
    state("extent", extent);
    if (!state.loading()) return;
    kind = static_cast<Kind>(require_between<Index>("the kind of " + name, code, number, time));
    if (kind == time) require_between("the number of steps in " + name, extent, 2, most_steps);
  }

 private:
  static void require_finite_numbers(const Corpus& corpus, const std::string& column) {
    for (Index d = 0; const double value : corpus.columns().numbers(column)) {
      if (!std::isfinite(value))
        fail("document ", corpus.id(d), " has ", value, " as its ", column,
             "; expected a finite number");
      ++d;
    }
  }

  [[nodiscard]] Value value_of(const std::string& text) const {
    const auto place = std::ranges::lower_bound(levels, text);
    return place != levels.end() && *place == text ? Value{place - levels.begin()}
                                                   : Value{.known = false};
  }

  [[nodiscard]] Value value_of(double value) const {
    if (!std::isfinite(value)) return {.known = false};
    if (kind == number) return {0, (value - origin) / extent};
    return {std::lround(std::clamp(value - origin, 0.0, extent - 1)), 1};
  }
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
