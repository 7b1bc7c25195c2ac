#pragma once

#include <bayestext/io/name_counts.hpp>
#include <bayestext/priors/structure/design.hpp>
#include <bayestext/workflow/options.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Turns the columns that a model reads into numbers, categories and steps in time. It learns which
/// is which from the training files, and treats later ones alike.
class DocumentColumns {
 public:
  /// Says where a row of a table stands, for a message.
  using Place = FunctionRef<std::string(Index)>;

  DocumentColumns() = default;
  explicit DocumentColumns(const StructureOptions& options)
      : date_(options.date), date_format_(options.date_format), step_(options.step) {
    for (const std::string& covariate : options.covariates) {
      for (const std::string& name : Structure::columns_in(covariate)) numeric_[name] = true;
    }
    for (const std::string& name : options.categorical) {
      if (!numeric_.contains(name))
        fail("--categorical has ", io::shown(name), "; expected one of the covariates");
      numeric_[name] = false;
    }
    for (const auto& name : {options.cluster, options.content}) {
      if (name) numeric_[*name] = false;
    }
    if (numeric_.contains("")) fail("a covariate has no name; expected a column, or two as in A:B");
    if (date_ && numeric_.contains(*date_))
      fail("the column ", *date_, " has two roles; expected the dates to have no other");
  }

  void set_date_format(std::string format) { date_format_ = std::move(format); }

  [[nodiscard]] bool empty() const { return numeric_.empty() && !date_; }
  [[nodiscard]] TimeStep step() const { return step_.value_or(TimeStep::year); }
  /// The first day of a step.
  [[nodiscard]] Date date_of(Index value) const { return calendar().first_day(value); }

  /// `columns`, with these too.
  [[nodiscard]] io::TextColumns added_to(io::TextColumns columns) const {
    columns.numbers = {};
    columns.categories = {std::from_range, std::views::keys(numeric_)};
    columns.date = date_;
    columns.date_format = date_format_;
    columns.date_precision = step();
    return columns;
  }

  /// From what the reader gave. `all` takes the sums over all processes. A covariate is a number if
  /// most of its values are.
  void learn(const Columns& read, const Corpus& all) {
    for (auto& [name, numeric] : numeric_) {
      Index lead = 0;
      for (const std::string& text : read.texts(name)) {
        if (!io::is_missing_number(text)) lead += looks_like_a_number(text) ? 1 : -1;
      }
      numeric = numeric && all.reduce(lead) > 0;
      if (numeric) continue;
      auto& spellings = spellings_[name];
      io::NameCounts counts;
      const auto count_own = [&] {
        for (const std::string& text : read.texts(name)) counts.add(text);
      };
      all.reduce(count_own, counts);
      for (const auto& [text, usual] : counts.usual_spellings(text::fold))
        spellings[text::fold(text)] = usual;
    }
    if (date_ && !step_) step_ = step_for(read.numbers(*date_), all);
  }

  /// Adds the categories that only later files have.
  void learn_more(const Columns& read) {
    for (auto& [name, spellings] : spellings_) {
      for (const std::string& text : read.texts(name))
        spellings.try_emplace(text::fold(text), text);
    }
  }

  /// What is missing becomes NaN or blank.
  [[nodiscard]] Columns converted(const Columns& read, Place place, Remarks* remarks) const {
    Columns typed;
    for (const auto& [name, numeric] : numeric_) {
      numeric ? typed.add_numbers(name, numbers_in(read.texts(name), name, place))
              : typed.add_texts(name, respelled(read.texts(name), name, remarks));
    }
    if (!date_) return typed;
    std::vector<double> steps = read.numbers(*date_);
    for (double& day : steps) {
      if (!std::isnan(day)) day = static_cast<double>(calendar().step_of(date_at(day)));
    }
    return typed.add_numbers(*date_, std::move(steps));
  }

  static bool is_missing(const Columns::Column& column, Index row) {
    return column.numeric ? std::isnan(column.numbers[row]) : column.texts[row].empty();
  }

  /// The same for new documents, which keep their rows whatever they lack.
  [[nodiscard]] Corpus attached(const Corpus& documents, const Columns& read,
                                Remarks* remarks) const {
    if (empty()) return documents;
    const auto place = [&](Index row) {
      return concat("the document ", io::shown(documents.id(row)));
    };
    Columns typed = converted(read, place, remarks);
    for (const Columns::Column& column : typed.all()) {
      Index unknown = 0;
      for (Index row = 0; row < column.size(); ++row) {
        const bool unseen =
            !column.numeric && !spellings_.at(column.name).contains(text::fold(column.texts[row]));
        unknown += unseen || is_missing(column, row) ? 1 : 0;
      }
      add_remark(
          remarks,
          concat("Documents whose ", column.name, " is missing or new, and so counts as typical"),
          unknown);
    }
    return documents.with_columns(std::move(typed));
  }

  void state(State& state) {
    std::map<std::string, Index> numeric(numeric_.begin(), numeric_.end());
    auto unit = static_cast<Index>(step());
    state("numeric", numeric);
    state("spellings", spellings_);
    state("date", date_);
    state("date_format", date_format_);
    state("step", unit);
    if (!state.loading()) return;
    numeric_ = {numeric.begin(), numeric.end()};
    step_ = static_cast<TimeStep>(require_between<Index>("the time step", unit, 0, 3));
  }

 private:
  [[nodiscard]] Calendar calendar() const { return {step(), Date()}; }
  /// Also such as 1,200 or 5%, which as categories would give nonsense in silence.
  static bool looks_like_a_number(const std::string& text) {
    return io::number_in(text) || (text.find_first_not_of("0123456789,.%$") == std::string::npos &&
                                   text.find_first_of("0123456789") != std::string::npos);
  }

  static Date date_at(double days) { return Date(std::chrono::days(std::lround(days))); }

  static TimeStep step_for(const std::vector<double>& days, const Corpus& all) {
    Date first = Date::max();
    Date last = Date::min();
    TimeStep shown = TimeStep::year;
    const auto look_at_own = [&] {
      for (const double day : days) {
        if (std::isnan(day)) continue;
        const std::chrono::year_month_day parts(date_at(day));
        first = std::min(first, date_at(day));
        last = std::max(last, date_at(day));
        if (parts.month() != std::chrono::January) shown = std::min(shown, TimeStep::month);
        if (parts.day() != std::chrono::day(1)) shown = TimeStep::day;
      }
    };
    all.reduce(look_at_own, first, last, shown);
    for (const TimeStep step : {TimeStep::day, TimeStep::week, TimeStep::month}) {
      if (step >= shown && Calendar(step, first).step_of(last) < 200) return step;
    }
    return TimeStep::year;
  }

  static std::vector<double> numbers_in(const std::vector<std::string>& texts,
                                        const std::string& name, Place place) {
    std::vector<double> numbers;
    numbers.reserve(texts.size());
    for (const std::string& text : texts) {
      const auto number = io::number_in(text);
      if (!number && !io::is_missing_number(text)) {
        fail(place(std::ssize(numbers)), " has ", io::shown(text), " as its ", name,
             "; expected a plain number such as 1200.5, or a fit with --categorical ", name);
      }
      numbers.push_back(number.value_or(NAN));
    }
    return numbers;
  }

  [[nodiscard]] std::vector<std::string> respelled(std::vector<std::string> texts,
                                                   const std::string& name,
                                                   Remarks* remarks) const {
    const auto& usual = spellings_.at(name);
    Index changed = 0;
    for (std::string& text : texts) {
      const auto known = usual.find(text::fold(text));
      if (known != usual.end() && std::exchange(text, known->second) != known->second) ++changed;
    }
    add_remark(remarks, concat("Values of ", name, " read in their usual spelling"), changed);
    return texts;
  }

  /// For each column but the dates. Until `learn`, it says whether the column may be numbers.
  std::map<std::string, bool> numeric_;
  /// For each column of categories, their usual spellings by their folded ones.
  std::map<std::string, std::map<std::string, std::string>> spellings_;
  std::optional<std::string> date_;
  std::string date_format_;
  std::optional<TimeStep> step_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
