#pragma once

#include <bayestext/core/state.hpp>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Named columns of equal length, each of numbers or of texts: what is known of a corpus's
/// documents, or a table of results.
class Columns {
 public:
  struct Column {
    std::string name;
    /// Says which of the two lists it uses. NaN and "" are missing values.
    bool numeric = false;
    std::vector<double> numbers = {};
    std::vector<std::string> texts = {};

    [[nodiscard]] Index size() const { return numeric ? std::ssize(numbers) : std::ssize(texts); }
  };

  Columns& add_numbers(std::string name, std::vector<double> values) {
    return add({std::move(name), true, std::move(values)});
  }
  Columns& add_texts(std::string name, std::vector<std::string> values) {
    return add({std::move(name), false, {}, std::move(values)});
  }

  Columns& add(Column column) {
    if (has(column.name))
      fail("two columns are named \"", column.name, "\"; expected distinct names");
    if (!all_.empty()) require_size(concat("the column ", column.name), column.size(), rows());
    all_.push_back(std::move(column));
    return *this;
  }

  [[nodiscard]] Index rows() const { return all_.empty() ? 0 : all_.front().size(); }
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  [[nodiscard]] const std::vector<double>& numbers(std::string_view name) const {
    return typed(name, true).numbers;
  }
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view name) const {
    return typed(name, false).texts;
  }
  [[nodiscard]] auto& all(this auto& self) { return self.all_; }

  /// Such as "age (numbers), party (texts)".
  [[nodiscard]] std::string description() const {
    const auto one = [](const Column& c) {
      return concat(c.name, c.numeric ? " (numbers)" : " (texts)");
    };
    return all_.empty() ? "no columns" : joined(all_, ", ", one);
  }

  /// A table of those rows alone.
  [[nodiscard]] Columns rows_at(std::span<const Index> places) const {
    Columns some;
    for (const Column& column : all_) {
      Column& own = some.all_.emplace_back(column.name, column.numeric);
      for (const Index row : places)
        column.numeric ? own.numbers.push_back(column.numbers[row])
                       : own.texts.push_back(column.texts[row]);
    }
    return some;
  }

  /// Adds the rows of a table with the same columns.
  void append(const Columns& more) {
    if (more.description() != description())
      fail("a table has ", more.description(), "; expected ", description());
    for (std::size_t i = 0; i < all_.size(); ++i) {
      for (const double number : more.all_[i].numbers) all_[i].numbers.push_back(number);
      for (const std::string& text : more.all_[i].texts) all_[i].texts.push_back(text);
    }
  }

  template <class Visit>
  void for_each_list(const Visit& visit) {
    for (Column& column : all_) column.numeric ? visit(column.numbers) : visit(column.texts);
  }

  void state(State& state) {
    if (state.format() < 3) return;
    std::vector<std::string> names(all_.size());
    for (std::size_t i = 0; i < all_.size(); ++i) names[i] = all_[i].name;
    state.divided(1, [&] { state("names", names); });
    if (state.loading()) all_.assign(names.size(), {});
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (state.loading()) all_[i].name = names[i];
      state(concat(i, "/numeric"), all_[i].numeric);
      state.slice(concat(i, "/numbers"), all_[i].numbers,
                  [&](Index size) { return state.share_of(size); });
      state(concat(i, "/texts"), all_[i].texts);
      require_size(names[i], all_[i].size(), rows());
    }
  }

 private:
  [[nodiscard]] const Column* find(std::string_view name) const {
    for (const Column& column : all_) {
      if (column.name == name) return &column;
    }
    return nullptr;
  }

  [[nodiscard]] const Column& typed(std::string_view name, bool numeric) const {
    if (const Column* column = find(name);
        column != nullptr && (column->numeric == numeric || rows() == 0))
      return *column;
    fail("the table has ", description(), "; expected a column \"", name, "\" of ",
         numeric ? "numbers" : "texts");
  }

  std::vector<Column> all_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
