#pragma once

#include <bayestext/workflow/options.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// What a kind of job does where its options are silent.
struct RunDefaults {
  Index chains = 4;
  /// The most sweeps of all chains together. Those of one chain stay within the next two.
  Index work = 0;
  Index shortest = 720;
  Index longest = 720;
};

/// A job's chains and sweeps. Unless their number is given, it stops at three quarters of its cap
/// if the verdict is good by then.
class RunPlan {
 public:
  explicit RunPlan(const JobOptions& options)
      : given_(options), searches_(options.start == Start::search), open_ended_(!options.sweeps) {
    set_defaults({});
  }

  void set_defaults(const RunDefaults& defaults) {
    defaults_ = defaults;
    if (!settled_)
      chains_ = require_between("the number of chains", given_.chains.value_or(defaults.chains), 1,
                                limits::chains);
  }

  [[nodiscard]] Index chains() const { return chains_; }
  [[nodiscard]] bool searches() const { return searches_; }

  [[nodiscard]] bool is_update() const { return update_.has_value(); }

  /// For `chains` that go on from an earlier fit, after that share of the tokens has been added.
  void follow_earlier_fit(Index chains, double new_share, std::optional<Index> sweeps) {
    chains_ = chains;
    searches_ = open_ended_ = false;
    settled_ = true;
    const Index whole = given_.sweeps.value_or(2 * half());
    const auto usual =
        static_cast<Index>(static_cast<double>(whole) * std::clamp(2 * new_share, 1.0 / 18, 1.0));
    const Index total = sweeps.value_or(std::max(usual, std::min<Index>(whole, 40)));
    update_ = {total, sweeps || 2 * total > whole ? total / 2 : total / 5};
  }

  /// Up to where the run is first judged.
  [[nodiscard]] RunOptions run_options() const {
    const Start start = searches_ ? Start::search : Start::random;
    if (const auto& own = update_)
      return {own->first, own->second, std::clamp<Index>((own->first - own->second) / 24, 1, 2),
              start};
    if (given_.sweeps) return {*given_.sweeps, given_.warmup, given_.thin, start};
    // The default of formats 1 to 3.
    if (!open_ended_)
      return {std::max<Index>(defaults_.longest, 1000), given_.warmup, given_.thin, start};
    return {warmup() + std::max(half() / 2, thin()), warmup(), thin(), start};
  }

  /// The most sweeps of a chain, unless they were given.
  [[nodiscard]] std::optional<Index> cap() const {
    return open_ended_ ? std::optional(warmup() + std::max(half(), thin())) : std::nullopt;
  }

  /// For a run that `resume` takes to `total` sweeps. If all so far lie in the first half, they
  /// turn into warm-up, as in a run that was planned so.
  [[nodiscard]] std::optional<RunOptions> renewed(const Progress& progress, Index total) const {
    if (given_.warmup || total <= progress.sweeps ||
        total / 2 < std::max(progress.sweep, progress.warmup))
      return {};
    return RunOptions{total, {}, given_.thin};
  }

  /// Gives up half of the chains if their number was left open, or else the search. Returns whether
  /// there was anything to give up.
  bool economise(bool has_search) {
    if (settled_) return false;
    if (!given_.chains && chains_ > 1) {
      chains_ /= 2;
      return true;
    }
    return has_search && std::exchange(searches_, false);
  }

  /// Formats 1 to 3 saved no plan. They knew one chain by default, no search and no early stop.
  void follow_earlier_format() {
    chains_ = given_.chains.value_or(1);
    searches_ = open_ended_ = false;
    settled_ = true;
  }

  void state(State& state) {
    state("chains", chains_);
    state("searches", searches_);
    state("open_ended", open_ended_);
    if (state.format() >= 6) state("update", update_);
    require_between("the number of chains", chains_, 1, limits::chains);
    if (state.loading()) settled_ = true;
  }

 private:
  [[nodiscard]] Index half() const {
    return std::clamp(defaults_.work / chains_, defaults_.shortest, defaults_.longest) / 2;
  }
  [[nodiscard]] Index warmup() const {
    return require_between("the number of warm-up sweeps", given_.warmup.value_or(half()), 0,
                           limits::sweeps - half());
  }

  [[nodiscard]] Index thin() const {
    return require_between(
        "the thinning interval",
        given_.thin.value_or(std::max<Index>(2, ((half() * chains_) + 1199) / 1200)), 1,
        limits::sweeps);
  }

  JobOptions given_;
  RunDefaults defaults_;
  Index chains_ = 1;
  bool searches_;
  bool open_ended_;
  std::optional<std::pair<Index, Index>> update_;  // Its sweeps, and those of warm-up.
  bool settled_ = false;                           // By an earlier process.
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
