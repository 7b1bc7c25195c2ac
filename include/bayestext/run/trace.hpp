#pragma once

#include <bayestext/corpus/corpus.hpp>
#include <bayestext/priors/parameters.hpp>
#include <bayestext/run/run.hpp>

#include <Eigen/Core>

#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// An observer that records the log joint and the model's parameters after every sweep.
class Trace {
 public:
  using Table = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Trace() { last_.add("log_joint", 0); }

  /// One that knows the shapes of the model's parameters, which saved files do not hold.
  template <class Model>
    requires requires(const Model model) { model.corpus(); }
  explicit Trace(const Model& model) : Trace() {
    model.report(last_);
  }

  template <class Model>
  void operator()(const Model& model, const Progress& progress) {
    Parameters now;
    const bool rests = is_searching(model) && !values_.empty();
    now.add("log_joint", rests ? values_[values_.size() - columns()] : model.log_joint());
    model.report(now);
    add(std::move(now), model.corpus());
    warmup_ += progress.phase == Phase::sampling ? 0 : 1;
  }

  /// Their entries are the columns.
  [[nodiscard]] const Parameters& parameters() const { return last_; }
  [[nodiscard]] std::vector<std::string> names() const { return last_.names(); }
  [[nodiscard]] Index sweeps() const { return std::ssize(values_) / columns(); }
  [[nodiscard]] Index warmup() const { return warmup_; }

  void count_all_as_warmup() { warmup_ = sweeps(); }

  /// A row for each sweep and a column for each name.
  [[nodiscard]] auto table() const {
    return Eigen::Map<const Table>(values_.data(), sweeps(), columns());
  }

  /// A column's values, from the sweep `first` on.
  [[nodiscard]] Eigen::ArrayXd column(Index place, Index first = 0) const {
    Eigen::ArrayXd own(sweeps() - first);
    for (Index i = 0; i < own.size(); ++i) own[i] = values_[((first + i) * columns()) + place];
    return own;
  }

  [[nodiscard]] Eigen::ArrayXd operator[](std::string_view name) const {
    return column(last_.place_of(name));
  }
  [[nodiscard]] Eigen::ArrayXd after_warmup(std::string_view name) const {
    return column(last_.place_of(name), warmup_);
  }

  /// Component k takes the values of component `order[k]`.
  void relabel(const std::vector<Index>& order) {
    std::vector<double> relabelled(values_.size());
    last_.for_each_entry([&](const Parameter& own, Index entry, Index place) {
      const Index shift = own.source_of(entry, order) - entry;
      for (; place < std::ssize(values_); place += columns())
        relabelled[place] = values_[place + shift];
    });
    values_ = std::move(relabelled);
  }

  void state(State& state) {
    std::vector<std::string> saved = names();
    state("names", saved);
    state("values", values_);
    state("warmup", warmup_);
    if (saved != names() && !values_.empty() && !saved.empty()) {
      last_ = {};
      for (const std::string& name : saved) last_.add(name, 0);
    }
    require_size("the trace", std::ssize(values_), sweeps() * std::ssize(saved));
    require_between("the trace's warm-up", warmup_, 0, sweeps());
  }

 private:
  [[nodiscard]] Index columns() const { return std::ssize(last_.values()); }

  void add(Parameters now, const Corpus& corpus) {
    if (!values_.empty())
      require_size("the list of parameters", std::ssize(now.values()), columns());
    last_ = std::move(now);
    for (const double value : last_.values()) values_.push_back(value);

    // A prior that takes its own contexts for all would otherwise give wrong results in silence.
    std::vector<Index> first;
    Index agreed = columns();
    const auto compare = [&] {
      for (Index i = 0; i < agreed; ++i) {
        const auto bits = std::bit_cast<Index>(last_.values()[i]);
        if (i == std::ssize(first)) first.push_back(bits);
        if (bits != first[i]) agreed = i;
      }
    };
    corpus.reduce(compare, first, agreed);
    if (agreed == columns()) return;
    fail("the processes differ in ", names()[agreed],
         "; expected a prior that gets what it knows of all contexts from update.sum");
  }

  Parameters last_;
  std::vector<double> values_;
  Index warmup_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH
