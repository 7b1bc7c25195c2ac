#pragma once

#include <bayestext/core/messages.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/run/run.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <bit>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext {

/// An observer that records the log joint and the model's parameters after every sweep.
class Trace {
 public:
  using Table = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    const Parameters parameters = model.parameters();
    if (sweeps() == 0) {
      names_.resize(1);
      names_.insert(names_.end(), parameters.names().begin(), parameters.names().end());
    }
    require_size("the list of parameters", std::ssize(parameters.names()), std::ssize(names_) - 1);
    values_.push_back(model.log_joint());
    values_.insert(values_.end(), parameters.values().begin(), parameters.values().end());
    require_ranks_to_agree(model.corpus().team());
    warmup_ += progress.phase == Phase::sampling ? 0 : 1;
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] Index sweeps() const { return std::ssize(values_) / std::ssize(names_); }
  [[nodiscard]] Index warmup() const { return warmup_; }

  /// A row for each sweep and a column for each name.
  [[nodiscard]] auto table() const {
    return Eigen::Map<const Table>(values_.data(), sweeps(), std::ssize(names_));
  }

  [[nodiscard]] Eigen::ArrayXd operator[](std::string_view name) const {
    return table().col(Parameters::position_of(name, names_));
  }

  [[nodiscard]] Eigen::ArrayXd after_warmup(std::string_view name) const {
    return (*this)[name].tail(sweeps() - warmup_);
  }

  /// Component k takes the values of component `order[k]`.
  void relabel(const std::vector<Index>& order) {
    std::vector<Index> columns;
    for (const std::string& name : names_) {
      const auto k = component_in(name);
      // A family's entries of one name lie side by side.
      columns.push_back(std::ssize(columns) + (k ? order[*k] - *k : 0));
    }
    const Table relabelled = table()(Eigen::seqN(0, sweeps()), columns);
    std::copy_n(relabelled.data(), relabelled.size(), values_.begin());
  }

  void state(State& state) {
    state("names", names_);
    state("values", values_);
    state("warmup", warmup_);
    require_at_least("the number of a trace's names", std::ssize(names_), 1);
    require_size("the trace", std::ssize(values_), sweeps() * std::ssize(names_));
    require_between("the trace's warm-up", warmup_, 0, sweeps());
  }

 private:
  /// A prior that takes its rank's contexts for all would otherwise give wrong results in silence.
  void require_ranks_to_agree(const Team& team) const {
    if (team.alone()) return;
    const std::span<const double> own = std::span(values_).last(names_.size());
    std::vector first(own.begin(), own.end());
    broadcast(team, 0, first);
    Index agreed = 0;
    while (agreed < std::ssize(own) &&
           std::bit_cast<Index>(own[agreed]) == std::bit_cast<Index>(first[agreed]))
      ++agreed;
    agreed = std::ranges::min(team.each(agreed));
    if (agreed == std::ssize(own)) return;
    fail("the ranks differ in ", names_[agreed],
         "; expected a prior that gets what it knows of all contexts from update.sum");
  }

  std::vector<std::string> names_ = {"log_joint"};
  std::vector<double> values_;
  Index warmup_ = 0;
};

}  // namespace bayestext
