#pragma once

#include "commands.hpp"

#include <bayestext/io/table_writer.hpp>

#include <dirent.h>
#include <sys/file.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bayestext::cli {

using Json = nlohmann::ordered_json;
using InputFiles = std::vector<std::optional<std::string>>;

/// The folder for one command's files. It is checked at once, so that no fit runs in vain.
class OutputFolder {
 public:
  /// `names` are all the files that the command may write, and `inputs` those that it reads.
  OutputFolder(const OutputSettings& settings, std::vector<std::string> names,
               const InputFiles& inputs = {})
      : directory_(settings.directory), names_(std::move(names)), team_(settings.team) {
    if (!team_.is_first()) return;
    for (const std::string& name : names_) {
      const io::Path path = directory_ / name;
      if (!std::filesystem::exists(path)) continue;
      for (const auto& input : inputs) {
        std::error_code missing;
        if (input && std::filesystem::equivalent(path, *input, missing)) {
          fail(*input, " is an input and would be replaced; expected another --out");
        }
      }
      if (!settings.overwrite) {
        fail(path.string(), " exists; expected another --out, or --overwrite");
      }
    }
    std::error_code error;
    std::filesystem::create_directories(directory_, error);
    if (error) {
      fail("--out ", settings.directory, ": cannot be made a folder (", error.message(), ")");
    }
    lock_.reset(opendir(directory_.c_str()));
    if (lock_ && flock(dirfd(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      fail(settings.directory,
           " is in use by another bayestext; expected that to end, or another --out");
    }
    const io::OutputFile probe(directory_ / names_.front());
  }

  [[nodiscard]] io::TeamPath operator/(const std::string& name) const {
    return {directory_ / name, team_};
  }

  /// Removes an earlier run's files, so that none passes for part of this one.
  void clear_all_but(const std::string& kept) const {
    for (const std::string& name : names_) {
      if (team_.is_first() && name != kept) std::filesystem::remove(directory_ / name);
    }
  }

  void write(const std::string& name, const Json& json) const {
    io::OutputFile file(*this / name);
    // A file name on the command line need not be UTF-8.
    file.write(json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    file.finish();
  }

 private:
  struct Close {
    void operator()(DIR* folder) const { closedir(folder); }
  };

  io::Path directory_;
  std::vector<std::string> names_;
  Team team_;
  std::unique_ptr<DIR, Close> lock_;
};

}  // namespace bayestext::cli
