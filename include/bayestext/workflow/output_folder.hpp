#pragma once

#include <bayestext/workflow/host.hpp>
#include <bayestext/workflow/written_files.hpp>

#include <dirent.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

using InputFiles = std::vector<std::optional<std::string>>;

/// The folder for one command's files. It is checked at once, so that no fit runs in vain. An
/// earlier result stays whole until `commit`, and only files that a run wrote are ever replaced.
class OutputFolder {
 public:
  /// `inputs` are the files that the command reads, and `options` as summary.json has them.
  OutputFolder(const std::string& directory, bool overwrite, const std::string& command,
               InputFiles inputs, const Json& options, const Host& host)
      : directory_(directory),
        kind_(result_kind(command)),
        inputs_(std::move(inputs)),
        host_(&host),
        keeps_checkpoint_(kind_ == "fit" && !options.contains("no-checkpoint")) {
    host.once([&] {
      make_and_lock();
      const io::StagedFiles& staged = staged_.emplace(directory_);
      const WrittenFiles written(directory_);
      std::vector<std::string> names = result_files(command, options);
      if (keeps_checkpoint_) names.emplace_back(checkpoint_name);
      Names earlier = outdated(written);
      require_replaceable(written.present(names), written, earlier);
      earlier.merge(written.present(names));
      if (!earlier.empty() && !overwrite) {
        fail((directory_ / (earlier.contains("summary.json") ? "summary.json" : *earlier.begin()))
                 .string(),
             " exists; expected another --out, or --overwrite");
      }
      earlier.erase(checkpoint_name);
      has_result_ = !earlier.empty();
      const io::OutputFile probe(staged.path(names.front()));
    });
  }

  /// Where to write a file of the new result.
  [[nodiscard]] io::SharedPath operator/(const std::string& name) const {
    return host_->file(staged_ ? staged_->path(name) : io::Path(name));
  }

  /// Where it is in the end.
  [[nodiscard]] std::string final_path(const std::string& name) const { return directory_ / name; }

  /// An earlier result keeps its own checkpoint, so that of a running fit waits out of sight.
  [[nodiscard]] io::SharedPath running_checkpoint() const {
    const bool waits =
        has_result_ || latest_checkpoint(directory_) == waiting_checkpoint(directory_);
    return host_->file(waits ? waiting_checkpoint(directory_) : directory_ / checkpoint_name);
  }

  /// The one to resume from.
  static io::Path latest_checkpoint(const io::Path& directory) {
    return std::filesystem::exists(waiting_checkpoint(directory)) ? waiting_checkpoint(directory)
                                                                  : directory / checkpoint_name;
  }

  /// Puts the new result in the place of the old.
  void commit() {
    host_->once([&] {
      if (staged_) replace_result(*staged_);
    });
  }

 private:
  using Names = WrittenFiles::Names;

  struct Close {
    void operator()(DIR* folder) const { closedir(folder); }
  };

  static io::Path waiting_checkpoint(const io::Path& directory) {
    return directory / io::StagedFiles::work_name / checkpoint_name;
  }

  void replace_result(io::StagedFiles& staged) const {
    const WrittenFiles written(directory_);
    Names old = outdated(written);
    const io::Path waiting = waiting_checkpoint(directory_);
    if (keeps_checkpoint_) {
      old.erase(checkpoint_name);
      if (std::filesystem::exists(waiting)) staged.add(checkpoint_name, waiting);
    }
    const Names fresh = staged.names();
    require_replaceable(written.present({fresh.begin(), fresh.end()}), written, old);
    written.stage_list(staged, kind_);
    staged.commit(old);
    if (kind_ == "fit") std::filesystem::remove(waiting);
  }

  void make_and_lock() {
    std::error_code error;
    std::filesystem::create_directories(directory_, error);
    if (error)
      fail("--out ", directory_.string(), ": cannot be made a folder (", error.message(), ")");
    lock_.reset(opendir(directory_.c_str()));
    if (lock_ && flock(dirfd(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      fail(directory_.string(),
           " is in use by another bayestext; expected that to end, or another --out");
    }
  }

  [[nodiscard]] bool is_input(const std::string& name) const {
    return std::ranges::any_of(inputs_, [&](const auto& input) {
      std::error_code missing;
      return input && std::filesystem::equivalent(directory_ / name, *input, missing);
    });
  }

  /// The files of an earlier result of this kind, which must not pass for part of the new one.
  [[nodiscard]] Names outdated(const WrittenFiles& written) const {
    Names names = written.of_kind(kind_);
    if (kind_ == "fit" && written.has(checkpoint_name)) names.insert(checkpoint_name);
    std::erase_if(names, [&](const std::string& name) { return is_input(name); });
    return names;
  }

  /// `checked` are known to be a run's.
  void require_replaceable(const Names& names, const WrittenFiles& written,
                           const Names& checked) const {
    for (const std::string& name : names) {
      if (is_input(name))
        fail(final_path(name), " is an input and would be replaced; expected another --out");
      if (checked.contains(name) || written.has(name)) continue;
      fail(final_path(name),
           " exists, and is not as a run of bayestext left it; expected it to be moved or removed, "
           "or another --out");
    }
  }

  io::Path directory_;
  std::string kind_;
  InputFiles inputs_;
  const Host* host_;
  bool keeps_checkpoint_;
  bool has_result_ = false;
  std::unique_ptr<DIR, Close> lock_;
  std::optional<io::StagedFiles> staged_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
