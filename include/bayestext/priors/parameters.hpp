#pragma once

#include <bayestext/core/error.hpp>

#include <Eigen/Core>

#include <cstdint>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Components of one kind, such as "topic", "intention" or "frame".
struct Family {
  std::string kind;
  Range components;
  /// Of its first components. A named component keeps its number.
  std::vector<std::string> names = {};
};

/// One family, in which every component has a name.
inline std::vector<Family> named_components(const std::string& kind,
                                            const std::vector<std::string>& names) {
  return {{kind, {0, std::ssize(names)}, names}};
}

inline const Family& family_of(const std::vector<Family>& families, Index k) {
  require_between("the component", k, 0, families.back().components.end - 1);
  return *std::ranges::find_if(families, [k](const Family& f) { return f.components.contains(k); });
}

inline bool is_named(const std::vector<Family>& families, Index k) {
  const Family& family = family_of(families, k);
  return k - family.components.begin < std::ssize(family.names);
}

/// The name that it was given, or one such as "topic_3".
inline std::string component_name(const std::vector<Family>& families, Index k) {
  const Family& family = family_of(families, k);
  return is_named(families, k) ? family.names[k - family.components.begin]
                               : concat(family.kind, '_', k);
}

enum class Role : std::uint8_t {
  /// A quantity of the model, which diagnostics judge.
  posterior,
  /// A statistic of the sampler, such as a rate of acceptance.
  sampler
};

/// What an axis counts. Values along `components` follow them when chains are pooled.
enum class Along : std::uint8_t { items, components };

/// A named scalar, list or table.
struct Parameter {
  struct Axis {
    Along along;
    Range range;
  };

  std::string name;
  Role role = Role::posterior;
  /// In the order of its entries, the last axis runs fastest.
  std::vector<Axis> axes = {};

  [[nodiscard]] Index size() const { return entries_from(0); }

  [[nodiscard]] bool follows_components() const {
    return std::ranges::contains(axes, Along::components, &Axis::along);
  }

  /// Such as "sigma2[3]".
  [[nodiscard]] std::string name_of(Index entry) const {
    std::string text = name;
    for (std::size_t a = 0; a < axes.size(); ++a)
      text += concat(a == 0 ? '[' : ',', place(entry, a));
    return axes.empty() ? text : text + ']';
  }

  /// The entry whose value `entry` takes, when component k takes those of component `order[k]`.
  [[nodiscard]] Index source_of(Index entry, const std::vector<Index>& order) const {
    Index source = entry;
    for (std::size_t a = 0; a < axes.size(); ++a) {
      if (axes[a].along == Along::items) continue;
      const Index k = place(entry, a);
      if (k >= std::ssize(order) || !axes[a].range.contains(order[k])) {
        fail("the trace cannot renumber ", name_of(entry), " among ", order.size(),
             " components; expected a value for each component of a family");
      }
      source += (order[k] - k) * entries_from(a + 1);
    }
    return source;
  }

 private:
  [[nodiscard]] Index entries_from(std::size_t axis) const {
    Index entries = 1;
    for (; axis < axes.size(); ++axis) entries *= axes[axis].range.size();
    return entries;
  }

  [[nodiscard]] Index place(Index entry, std::size_t axis) const {
    return axes[axis].range.begin + (entry / entries_from(axis + 1) % axes[axis].range.size());
  }
};

/// What a model reports after each sweep.
class Parameters {
 public:
  void add(std::string_view name, double value, Role role = Role::posterior) {
    all_.push_back({concat(name, suffix_), role});
    values_.push_back(value);
  }

  /// Adds `name[k]` for each component, in the model's numbering.
  void add_per_component(std::string_view name, const Eigen::ArrayXd& values) {
    all_.push_back({std::string(name), Role::posterior, {axis(Along::components, values.size())}});
    values_.insert(values_.end(), values.data(), values.data() + values.size());
  }

  /// Adds `name[row,column]` for each entry of an Eigen matrix or array.
  template <class Table>
  void add_table(std::string_view name, const Table& table, Along rows, Along columns) {
    all_.push_back({std::string(name),
                    Role::posterior,
                    {axis(rows, table.rows()), axis(columns, table.cols())}});
    if (!all_.back().follows_components()) all_.back().name += suffix_;
    for (Index i = 0; i < table.size(); ++i)
      values_.push_back(table(i / table.cols(), i % table.cols()));
  }

  /// Runs `report` for one family of several, whose scalars then end in its kind.
  void within(const Family& family, FunctionRef<void()> report) {
    const std::string outer = std::exchange(suffix_, concat(suffix_, '_', family.kind));
    first_component_ += family.components.begin;
    report();
    first_component_ -= family.components.begin;
    suffix_ = outer;
  }

  [[nodiscard]] const std::vector<Parameter>& all() const { return all_; }
  /// Those of all entries, parameter after parameter.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    for_each_entry(
        [&](const Parameter& own, Index entry, Index) { names.push_back(own.name_of(entry)); });
    return names;
  }

  /// Calls `visit(parameter, entry, place among the values)`.
  void for_each_entry(FunctionRef<void(const Parameter&, Index, Index)> visit) const {
    for (Index place = 0; const Parameter& own : all_) {
      for (Index entry = 0; entry < own.size(); ++entry) visit(own, entry, place++);
    }
  }

  /// The entries that belong to the posterior, each as a scalar.
  [[nodiscard]] Parameters of_posterior() const {
    Parameters kept;
    for_each_entry([&](const Parameter& own, Index entry, Index place) {
      if (own.role == Role::posterior) kept.add(own.name_of(entry), values_[place]);
    });
    return kept;
  }

  [[nodiscard]] Index place_of(std::string_view name) const {
    const std::vector<std::string> known = names();
    const auto place = std::ranges::find(known, name);
    if (place != known.end()) return place - known.begin();
    fail("there is no parameter \"", name, "\"; expected one of ", joined(known));
  }

  [[nodiscard]] double operator[](std::string_view name) const { return values_[place_of(name)]; }

 private:
  [[nodiscard]] Parameter::Axis axis(Along along, Index size) const {
    const Index first = along == Along::components ? first_component_ : 0;
    return {along, {first, first + size}};
  }

  std::vector<Parameter> all_;
  std::vector<double> values_;
  std::string suffix_;
  Index first_component_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
