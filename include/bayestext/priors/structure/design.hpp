#pragma once

#include <bayestext/priors/structure/variable.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// The columns of a corpus that its documents' shares depend on.
struct Structure {
  /// Columns of numbers or of texts. "A:B" adds both, and their interaction.
  std::vector<std::string> covariates = {};
  /// Columns of texts, such as the author, whose documents resemble each other.
  std::vector<std::string> clusters = {};
  /// A column of whole numbers, such as years.
  std::optional<std::string> time = {};

  /// The columns that one of the `covariates` names.
  static std::vector<std::string> columns_in(std::string covariate) {
    std::ranges::replace(covariate, '*', ':');
    return std::ranges::to<std::vector<std::string>>(std::views::split(covariate, ':'));
  }
};

/// A mean as a sum of terms. Each term has some rows of one table of coefficients, and a document
/// takes one of them, with a weight.
class Design {
 public:
  /// Of the regression, whose time grows with their cube.
  static constexpr Index most_coefficients = 300;

  struct Term {
    enum Kind : std::uint8_t { intercept, covariate, cluster, walk };

    Kind kind = intercept;
    /// Places among the design's variables: none, one or two.
    std::vector<Index> variables = {};
    Range rows = {0, 1};

    void state(State& state) {
      auto code = static_cast<Index>(kind);
      state("kind", code);
      state("variables", variables);
      if (state.loading())
        kind = static_cast<Kind>(require_between<Index>("a term's kind", code, intercept, walk));
    }
  };

  struct Entry {
    Index row;
    double weight;
  };

  /// The values of all variables, document after document.
  struct Values {
    std::vector<Variable::Value> all;
    Index width = 0;

    std::span<const Variable::Value> operator[](Index document) const {
      return std::span(all).subspan(document * width, width);
    }
  };

  /// An intercept alone.
  Design() = default;

  Design(const Corpus& corpus, const Structure& structure) {
    for (const std::string& covariate : structure.covariates) add_covariate(corpus, covariate);
    for (const std::string& column : structure.clusters)
      add_own_term(Term::cluster, Variable::of_texts(corpus, column));
    if (structure.time) add_own_term(Term::walk, Variable::of_steps(corpus, *structure.time));
    lay_out();
  }

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  /// The intercept and the covariates come first. Together they are the regression.
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] Index rows() const { return terms_.back().rows.end; }
  [[nodiscard]] Index regression_rows() const { return regression_rows_; }

  /// Such as "party:age".
  [[nodiscard]] std::string name(const Term& term) const {
    return joined(term.variables, ":", [&](Index v) { return variables_[v].name; });
  }

  [[nodiscard]] Values values(const Corpus& corpus) const {
    const Index width = std::ssize(variables_);
    Values table{std::vector<Variable::Value>(corpus.contexts() * width), width};
    for (Index v = 0; v < width; ++v) {
      for (Index d = 0; const Variable::Value value : variables_[v].values(corpus))
        table.all[(d++ * width) + v] = value;
    }
    return table;
  }

  /// Whether a document with those `values` has an entry.
  static bool knows(const Term& term, std::span<const Variable::Value> values) {
    return std::ranges::all_of(term.variables, [&](Index v) { return values[v].known; });
  }

  /// For a document with those `values`.
  [[nodiscard]] Entry entry(const Term& term, std::span<const Variable::Value> values) const {
    Entry own{0, 1};
    for (const Index v : term.variables)
      own = {(own.row * sizes_[v]) + values[v].level, own.weight * values[v].weight};
    return {term.rows.begin + own.row, own.weight};
  }

  void state(State& state) {
    state("variables", variables_);
    state("terms", terms_);
    if (state.loading()) lay_out();
  }

 private:
  [[nodiscard]] Index place_of(const std::string& column) const {
    return std::ranges::find(variables_, column, &Variable::name) - variables_.begin();
  }

  void add_covariate(const Corpus& corpus, const std::string& covariate) {
    const std::vector<std::string> columns = Structure::columns_in(covariate);
    if (columns.empty() || columns.size() > 2 || (columns.size() == 2 && columns[0] == columns[1]))
      fail("a covariate is \"", covariate,
           "\"; expected a column, or two different ones as in A:B");
    Term term{Term::covariate};
    for (const std::string& column : columns) {
      term.variables.push_back(place_of(column));
      if (place_of(column) < std::ssize(variables_)) continue;
      variables_.push_back(Variable::of(corpus, column));
      const Index levels = variables_.back().size();
      if (levels > 20 && 2 * levels > corpus.all_contexts()) {
        fail("the covariate ", column, " has ", levels, " values, such as \"",
             variables_.back().levels.front(), "\", in ", corpus.all_contexts(),
             " documents; expected numbers, or categories that documents share");
      }
      terms_.push_back({Term::covariate, {term.variables.back()}});
    }
    const auto same = [&](const Term& other) {
      return std::ranges::is_permutation(other.variables, term.variables);
    };
    if (std::ranges::none_of(terms_, same)) terms_.push_back(term);
  }

  void add_own_term(Term::Kind kind, Variable variable) {
    if (place_of(variable.name) < std::ssize(variables_)) {
      fail("the column ", variable.name,
           " has two roles; expected it as a covariate, as the clusters or as the time");
    }
    terms_.push_back({kind, {std::ssize(variables_)}});
    variables_.push_back(std::move(variable));
  }

  void lay_out() {
    require_at_least("the number of terms", std::ssize(terms_), 1);
    sizes_.clear();
    for (const Variable& variable : variables_) sizes_.push_back(variable.size());
    for (Index end = 0; Term& term : terms_) {
      Index size = 1;
      for (const Index v : term.variables)
        size *= sizes_[require_between("a term's variable", v, 0, std::ssize(sizes_) - 1)];
      term.rows = {end, end + size};
      end += size;
      if (term.kind > Term::covariate) continue;
      regression_rows_ = end;
      if (end <= most_coefficients) continue;
      fail("the covariate ", name(term), " has ", size, " values, which makes ", end,
           " coefficients; expected at most ", most_coefficients,
           ". A column of many values can be the clusters instead");
    }
  }

  std::vector<Variable> variables_;
  std::vector<Term> terms_{Term()};
  std::vector<Index> sizes_;
  Index regression_rows_ = 1;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
