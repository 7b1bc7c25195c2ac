#pragma once

#include <bayestext/analysis/pooling.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/workflow/old_arguments.hpp>
#include <bayestext/workflow/options.hpp>
#include <bayestext/workflow/result_files.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Opens a job's checkpoint from outside that job.
class SavedFit {
 public:
  explicit SavedFit(const io::Path& checkpoint)
      : file_(checkpoint), folder_(checkpoint.parent_path().string()) {
    file_.load([&](State& state) {
      format_ = state.format();
      format_ < 3 ? state("arguments", arguments_) : state("command", arguments_.front());
      require_at_least("the number of arguments", std::ssize(arguments_), 1);
    });
  }

  /// That of the results in `folder`, whose run must have reached its end.
  static SavedFit finished_in(const std::string& folder) {
    const io::Path path = io::Path(folder) / checkpoint_name;
    if (!std::filesystem::exists(path))
      fail(folder, ": has no ", checkpoint_name,
           "; expected the --out of a fit that was run without --no-checkpoint");
    SavedFit saved(path);
    Progress progress;
    if (saved.file_.has("running/fit")) saved.load("running/fit/fits/0/progress", progress);
    if (!progress.finished())
      fail(folder, ": holds an unfinished fit; expected bayestext resume ", folder, " first");
    return saved;
  }

  [[nodiscard]] const std::string& command() const { return arguments_.front(); }
  [[nodiscard]] const std::string& folder() const { return folder_; }

  /// Gives `options`, which are those of its command, their saved values, or else the `changed`
  /// ones.
  void set(const std::vector<Option>& options, OptionValues changed = {}) {
    OptionValues values = parse_arguments(std::span(arguments_).subspan(1), options, format_ < 2);
    if (format_ >= 3) load("options", values);
    changed.merge(values);
    for (const Option& option : options) {
      if (!changed[option.name].empty()) option.set(changed[option.name]);
    }
  }

  template <class Value>
  void load(const std::string& name, Value&& value) {
    file_.load([&](State& state) { state(name, value); });
  }

  /// Of the main fit.
  static std::string chain_name(Index chain) { return concat("running/fit/chains/", chain); }
  [[nodiscard]] Index chains() {
    return require_between("the number of chains", number("running/fit/chains/size"), 1,
                           limits::chains);
  }
  [[nodiscard]] Index components() {
    return require_components("the number of components", number(chain_name(0) + "/components"));
  }
  [[nodiscard]] Index sweeps() { return number(chain_name(0) + "/sweeps"); }

  /// The main fit's chains, which are of `corpus`. Their components count as one family.
  [[nodiscard]] std::vector<Fit> fits(const Corpus& corpus, const std::string& kind,
                                      const std::vector<std::string>& names = {}) {
    const Shape shape{corpus, {kind, {0, components()}, names}};
    std::vector all(chains(), Fit{Posterior(shape)});
    load("running/fit/fits", std::span(all));
    return all;
  }

  /// As `pool` takes it.
  [[nodiscard]] std::optional<Index> leader() const {
    return file_.has("plan/update/first") ? std::optional<Index>(0) : std::nullopt;
  }

 private:
  /// What a `Posterior` asks of a model.
  struct Shape {
    Corpus own;
    Family family;

    [[nodiscard]] const Corpus& corpus() const { return own; }
    [[nodiscard]] std::vector<Family> families() const { return {family}; }
    [[nodiscard]] Index components() const { return family.components.size(); }
  };

  Index number(const std::string& name) {
    Index value = 0;
    load(name, value);
    return value;
  }

  io::SavedState file_;
  std::string folder_;
  std::uint32_t format_ = 0;
  std::vector<std::string> arguments_ = std::vector<std::string>(1);
};

/// Those of a saved fit's options that `update` replaces. Held-out data may be among the new.
inline OptionValues changed_values(const UpdateOptions& update) {
  OptionValues values{{"out", {}}, {"overwrite", {}}, {"heldout", {}}};
  if (update.threads) values["threads"] = {std::to_string(*update.threads)};
  if (update.encoding) values["encoding"] = {*update.encoding};
  if (update.date_format) values["date-format"] = {*update.date_format};
  if (update.skip_bad_rows) values["skip-bad-rows"] = {"true"};
  return values;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
