#pragma once

#include <bayestext/components/kalman.hpp>
#include <bayestext/core/error.hpp>
#include <bayestext/math/rows.hpp>
#include <bayestext/math/special.hpp>

#include <Eigen/Core>

#include <cmath>
#include <concepts>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// A table with a row for each step and a column for each series. One number, one row or one
/// column stands for all; a list is a column.
struct StepValues {
  Eigen::ArrayXXd table;

  StepValues(double value) : table(Eigen::ArrayXXd::Constant(1, 1, value)) {}
  StepValues(const std::vector<double>& values) : table(as_array(as_span(values))) {}
  StepValues(std::initializer_list<double> values) : StepValues(std::vector(values)) {}
  template <class Derived>
  StepValues(const Eigen::DenseBase<Derived>& values)
      : table(values.derived().template cast<double>()) {}

  [[nodiscard]] double operator()(Index t, Index series) const {
    return table(table.rows() == 1 ? 0 : t, table.cols() == 1 ? 0 : series);
  }
};

/// x[0] ~ N(first_mean, first_variance)
/// x[t] = coefficient * x[t - 1] + drift + N(0, step_variance)
/// y[t] = x[t] + offset + N(0, noise_variance)
struct FfbsOptions {
  StepValues first_mean = 0.0;
  StepValues first_variance = 100.0;
  StepValues coefficient = 1.0;
  StepValues drift = 0.0;
  StepValues step_variance = 1.0;
  StepValues offset = 0.0;
  StepValues noise_variance = 1.0;
  /// The time of each step. A gap of g applies that step's transition g times. Default: no gaps.
  std::vector<Index> times = {};
};

/// `transition` applied `times` times.
inline Transition<double> repeat(Transition<double> transition, Index times) {
  const auto then = [](const Transition<double>& first, const Transition<double>& second) {
    const Normal<double> end = second.predict({first.offset, first.variance});
    return Transition<double>{end.variance, first.coefficient * second.coefficient, end.mean};
  };
  Transition<double> total;
  for (; times > 0; times /= 2, transition = then(transition, transition)) {
    if (times % 2 == 1) total = then(total, transition);
  }
  return total;
}

/// Forward filtering and backward sampling for scalar series. `FfbsLanes` takes many at once.
template <std::floating_point Real = double, class Value = Real>
class Ffbs {
 public:
  /// A row for each step and a column for each series.
  using Table = Eigen::Array<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  struct Moments {
    Table mean;
    Table variance;
  };

  /// Filters `y`, in which NaN is a missing value.
  explicit Ffbs(const StepValues& y, FfbsOptions options = {})
      : series_(require_at_least("Ffbs: the number of series", y.table.cols(), 1)),
        options_(std::move(options)),
        model_{require_at_least("Ffbs: the number of steps", y.table.rows(), 1),
               (series_ + lanes - 1) / lanes} {
    check_options();
    lay_out_transitions();
    lay_out_observations(y);
    passes_.filter(model_);
  }

  /// Each state given the observations up to its step.
  [[nodiscard]] Moments filtered() const {
    Moments moments = moments_for(steps());
    for (Index t = 0; t < steps(); ++t) {
      for (Index j = 0; j < model_.columns(); ++j) put(moments, t, j, passes_.filtered(t, j));
    }
    return moments;
  }

  /// Each state given all observations.
  [[nodiscard]] Moments smoothed() const {
    Moments moments = moments_for(steps());
    passes_.smooth(model_, [&](Index t, Index j, const auto& state) { put(moments, t, j, state); });
    return moments;
  }

  /// A joint posterior draw of all states.
  template <class Engine>
  Table sample(Engine& engine) const {
    Table path(steps(), series_);
    passes_.sample(model_, engine, [&](Index t, Index j, Value draw) { put(path, t, j, draw); });
    return path;
  }

  /// log p(y), for each series.
  [[nodiscard]] Eigen::Array<Real, Eigen::Dynamic, 1> log_likelihood() const {
    std::vector<Value> sums(model_.columns());
    KalmanPasses<Value>().filter(model_, [&](Index, Index j, const auto& state, const auto& seen) {
      const Innovation<Value> innovation(state, seen);
      const Value term = innovation.misfit + simd::log(innovation.widening / seen.precision) +
                         static_cast<Real>(log_two_pi);
      sums[j] -= seen.precision > 0 ? term / 2 : Value{};
    });
    Table totals(1, series_);
    for (Index j = 0; j < model_.columns(); ++j) put(totals, 0, j, sums[j]);
    return totals.transpose();
  }

  /// log p(path) before any observation, for each series. A state that has no variance adds
  /// nothing.
  [[nodiscard]] Eigen::ArrayXd log_prior(const Table& path) const {
    require_size("Ffbs: a column of the path", path.rows(), steps());
    require_size("Ffbs: a row of the path", path.cols(), series_);
    Table totals(1, series_);
    for (Index j = 0; j < model_.columns(); ++j) {
      Value sum{};
      Value state{};
      for (Index t = 0; t < steps(); ++t) {
        const Normal<Value> expected =
            t == 0 ? model_.first(j) : model_.transition(t, j).predict({state, Value{}});
        state = gather(j, [&](Index s) { return path(t, s); });
        const Value term = ((state - expected.mean) * (state - expected.mean) / expected.variance) +
                           simd::log(expected.variance) + static_cast<Real>(log_two_pi);
        sum -= expected.variance > 0 ? term / 2 : Value{};
      }
      put(totals, 0, j, sum);
    }
    return totals.transpose().template cast<double>();
  }

  /// The states 1 to `horizon` time units after the last step, under its transition.
  [[nodiscard]] Moments forecast(Index horizon) const {
    Moments moments =
        moments_for(require_between("the forecast horizon", horizon, 0, limits::steps));
    for (Index j = 0; j < model_.columns(); ++j) {
      const Transition<Value> transition = transition_for(steps() - 1, j, 1);
      Normal<Value> state = passes_.filtered(steps() - 1, j);
      for (Index t = 0; t < horizon; ++t) put(moments, t, j, state = transition.predict(state));
    }
    return moments;
  }

 private:
  static constexpr Index lanes = simd::IsVector<Value> ? simd::width_of<Real> : 1;

  struct Model {
    Index length;
    Index width;
    Index transition_stride = 0;  // 0 when all steps share their transitions.
    std::vector<Normal<Value>> firsts = {};
    std::vector<Transition<Value>> transitions = {};
    TableVector<Observation<Value>> observations = {};

    [[nodiscard]] Index steps() const { return length; }
    [[nodiscard]] Index columns() const { return width; }
    [[nodiscard]] Normal<Value> first(Index j) const { return firsts[j]; }
    [[nodiscard]] Transition<Value> transition(Index t, Index j) const {
      const Transition<Value>& own = transitions[(t * transition_stride) + j];
      return {own.variance, own.coefficient, own.offset};
    }
    [[nodiscard]] Observation<Value> observation(Index t, Index j) const {
      return copy_pair(observations[(t * width) + j]);
    }
  };

  [[nodiscard]] Index steps() const { return model_.steps(); }
  [[nodiscard]] Moments moments_for(Index rows) const {
    return {Table(rows, series_), Table(rows, series_)};
  }

  /// Packs `value(series)` for the series of column j. Spare lanes repeat the last series.
  template <class Function>
  [[nodiscard]] Value gather(Index j, const Function& value) const {
    return simd::from_lanes<Value>([&](Index lane) {
      return static_cast<Real>(value(std::min((j * lanes) + lane, series_ - 1)));
    });
  }

  void put(Table& table, Index t, Index j, Value values) const {
    if constexpr (simd::IsVector<Value>) {
      simd::store(std::span<Real>(&table(t, 0), series_), j, values);
    } else {
      table(t, j) = values;
    }
  }

  void put(Moments& moments, Index t, Index j, const Normal<Value>& state) const {
    put(moments.mean, t, j, state.mean);
    put(moments.variance, t, j, state.variance);
  }

  void check_options() const {
    const auto check = [&](std::string_view name, const StepValues& values, Index rows, auto rule) {
      if (values.table.rows() != 1) require_size(name, values.table.rows(), rows);
      if (values.table.cols() != 1) require_size(name, values.table.cols(), series_);
      for (const double value : values.table.reshaped()) rule(name, value);
    };
    const auto not_negative = [](auto name, double value) { require_at_least(name, value, 0); };
    check("Ffbs: first_mean", options_.first_mean, 1, require_finite<double>);
    check("Ffbs: first_variance", options_.first_variance, 1, not_negative);
    check("Ffbs: coefficient", options_.coefficient, steps(), require_finite<double>);
    check("Ffbs: drift", options_.drift, steps(), require_finite<double>);
    check("Ffbs: step_variance", options_.step_variance, steps(), not_negative);
    check("Ffbs: offset", options_.offset, steps(), require_finite<double>);
    check("Ffbs: noise_variance", options_.noise_variance, steps(), require_positive<double>);
    if (!options_.times.empty()) require_size("Ffbs: times", std::ssize(options_.times), steps());
  }

  [[nodiscard]] Transition<Value> transition_for(Index t, Index j, Index gap) const {
    const auto across_gap = [&](Index s) {
      const Transition<double> unit{options_.step_variance(t, s), options_.coefficient(t, s),
                                    options_.drift(t, s)};
      // Going backward would magnify the rounding of the drift by 1 / coefficient at each step.
      if (unit.variance == 0 && unit.offset != 0 && unit.coefficient != 0 &&
          std::abs(unit.coefficient) < 1) {
        fail("Ffbs: step_variance is 0 with a drift and the coefficient ", unit.coefficient,
             "; expected the state's long-run mean in offset, and no drift");
      }
      return repeat(unit, gap);
    };
    return {gather(j, [&](Index s) { return across_gap(s).variance; }),
            gather(j, [&](Index s) { return across_gap(s).coefficient; }),
            gather(j, [&](Index s) { return across_gap(s).offset; })};
  }

  void lay_out_transitions() {
    const auto& times = options_.times;
    const bool shared = times.empty() && options_.step_variance.table.rows() == 1 &&
                        options_.coefficient.table.rows() == 1 && options_.drift.table.rows() == 1;
    model_.transition_stride = shared ? 0 : model_.columns();
    for (Index t = 0; t < (shared ? 1 : steps()); ++t) {
      const Index gap = times.empty() || t == 0 ? 1 : times[t] - times[t - 1];
      if (gap < 0) {
        fail("Ffbs: time ", t, " is ", times[t], "; expected ", times[t - 1], " or more");
      }
      for (Index j = 0; j < model_.columns(); ++j) {
        model_.transitions.push_back(transition_for(t, j, gap));
      }
    }
    for (Index j = 0; j < model_.columns(); ++j) {
      model_.firsts.push_back({gather(j, [&](Index s) { return options_.first_mean(0, s); }),
                               gather(j, [&](Index s) { return options_.first_variance(0, s); })});
    }
  }

  void lay_out_observations(const StepValues& y) {
    make_room(model_.observations, steps() * model_.columns());
    // Runs of steps keep both the columns of `y` and the rows of the result in the cache.
    constexpr Index run = 32;
    for (Index first = 0; first < steps(); first += run) {
      for (Index j = 0; j < model_.columns(); ++j)
        lay_out_run(y, {first, std::min(first + run, steps())}, j);
    }
  }

  [[gnu::flatten]] void lay_out_run(const StepValues& y, Range run, Index j) {
    const bool by_step =
        options_.offset.table.rows() > 1 || options_.noise_variance.table.rows() > 1;
    std::array<const double*, lanes> columns{};
    for (Index lane = 0; lane < lanes; ++lane)
      columns[lane] = y.table.col(std::min((j * lanes) + lane, series_ - 1)).data();
    Value offset{};
    Value precision{};
    for (Index t = run.begin; t < run.end; ++t) {
      if (t == run.begin || by_step) {
        offset = gather(j, [&](Index s) { return options_.offset(t, s); });
        precision = 1 / gather(j, [&](Index s) { return options_.noise_variance(t, s); });
      }
      const Value value =
          simd::from_lanes<Value>([&](Index lane) { return columns[lane][t]; }) - offset;
      if (simd::any(simd::abs(value) > std::numeric_limits<Real>::max())) {
        fail("Ffbs: y holds an infinity; expected finite values or NaN");
      }
      const auto seen = simd::is_number(value);
      copy_pair({seen ? value : Value{}, seen ? precision : Value{}},
                model_.observations[(t * model_.columns()) + j]);
    }
  }

  Index series_;
  FfbsOptions options_;
  Model model_;
  KalmanPasses<Value> passes_;
};

/// `Ffbs` with a series in each vector lane.
template <std::floating_point Real = double>
using FfbsLanes = Ffbs<Real, simd::Vector<Real>>;

}  // namespace bayestext::inline BAYESTEXT_WIDTH
