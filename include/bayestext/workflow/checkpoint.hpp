#pragma once

#include <bayestext/core/stopwatch.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/io/text_folder.hpp>
#include <bayestext/workflow/command.hpp>
#include <bayestext/workflow/options.hpp>
#include <bayestext/workflow/output_folder.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// All that `resume` needs, in one file: the options, the data as they were read, the results
/// of finished stages and the state of the running one.
class Checkpoint {
 public:
  /// Without a `folder` it saves nothing.
  Checkpoint(std::string command, OptionValues values, const JobOptions& options,
             const OutputFolder* folder, const InputFiles& inputs, const Host& host)
      : path_(folder != nullptr ? folder->running_checkpoint() : host.file({})),
        command_(std::move(command)),
        options_(std::move(values)),
        interval_(options.checkpoint_seconds),
        enabled_(folder != nullptr && options.checkpoint) {
    require_between("the seconds between checkpoints", interval_.value_or(0), 0, 1e9);
    if (interval_ && !options.checkpoint)
      throw UsageError("--checkpoint-every came with --no-checkpoint; expected one of them");
    if (options.resume) {
      if (folder == nullptr) fail("resume came without out; expected the folder of the checkpoint");
      const io::Path latest = OutputFolder::latest_checkpoint(options.out);
      saved_.emplace(host.file(latest)).load([&](State& state) { head(state); });
      if (options.total_sweeps) sweeps_ = options.total_sweeps;
      if (!options.saved_data) host.once([&] { require_unchanged_inputs(latest); });
      return;
    }
    const auto add_checksums = [&] {
      for (const auto& input : inputs) {
        const auto sum = input && enabled_ ? checksum_of(*input) : std::nullopt;
        if (input && sum) checksums_[std::filesystem::absolute(*input)] = *sum;
      }
    };
    for (const auto& input : inputs) host.require_readable(input.value_or(""));
    host.once(add_checksums, checksums_);
  }

  /// The main fit's total, if `resume` has changed it.
  [[nodiscard]] std::optional<Index> sweeps() const { return sweeps_; }

  /// Saves `part` from now on. Returns whether it could be loaded from an earlier process.
  bool keep(const std::string& name, const io::Describe& part) {
    parts_[name] = [name, part](State& state) {
      Named named{part};
      state(name, named);
    };
    if (!saved_ || !saved_->has(name)) return false;
    saved_->load(parts_[name]);
    return true;
  }

  void drop(const std::string& name) { parts_.erase(name); }

  /// Seconds until the next save. By default, saving takes at most a fiftieth of the time.
  [[nodiscard]] double due_in() const {
    if (!enabled_) return std::numeric_limits<double>::infinity();
    return interval_.value_or(std::max(30.0, 50 * last_duration_)) - since_save_.seconds();
  }

  void save() {
    if (!enabled_) return;
    const Stopwatch watch;
    io::save_state(path_, [&](State& state) {
      head(state);
      for (const auto& [name, part] : parts_) part(state);
    });
    last_duration_ = watch.seconds();
    since_save_ = {};
  }

 private:
  struct Named {
    io::Describe state;
  };

  /// None for a pipe, which can be read only once, or for a file that is gone.
  static std::optional<std::uint32_t> checksum_of(const std::string& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) {
      std::string sums;
      for (const io::Path& file : io::text_files_in(path))
        sums += concat(file.lexically_relative(path).string(), ' ', io::checksum(file), '\n');
      return io::add_crc(0, sums);
    }
    if (!std::filesystem::is_regular_file(path, error) || path.starts_with("/dev/"))
      return std::nullopt;
    // The reader will refuse it, and need not wait for this.
    if (std::cmp_greater(std::filesystem::file_size(path), io::max_file_bytes)) return std::nullopt;
    return io::checksum(path);
  }

  void require_unchanged_inputs(const io::Path& checkpoint) const {
    for (const auto& [path, saved] : checksums_) {
      if (checksum_of(path).value_or(saved) == saved) continue;
      fail(path, ": has changed, so ", checkpoint.string(),
           " is of another corpus; expected a new fit, or --saved-data to go on with the old data");
    }
  }

  void head(State& state) {
    if (!state.loading()) {
      state("command", command_);
      state("options", options_);
    }
    state("checksums", checksums_);
    state("sweeps", sweeps_);
  }

  io::SharedPath path_;
  std::string command_;
  OptionValues options_;
  std::map<std::string, std::uint32_t> checksums_;
  std::optional<Index> sweeps_;
  std::optional<double> interval_;
  bool enabled_;
  std::optional<io::SavedState> saved_;
  std::map<std::string, io::Describe> parts_;
  Stopwatch since_save_;
  double last_duration_ = 0;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
