#pragma once

#include <bayestext/core/wildcard.hpp>
#include <bayestext/io/saved_state.hpp>
#include <bayestext/io/staged_files.hpp>
#include <bayestext/workflow/result_files.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Tells the files that runs wrote into a folder from those that a person made or edited. A hidden
/// file lists the first kind, each with its checksum.
class WrittenFiles {
 public:
  using Names = io::StagedFiles::Names;
  static constexpr const char* list_name = ".bayestext-files.json";

  explicit WrittenFiles(io::Path folder)
      : folder_(std::move(folder)), list_(read_object(list_name)) {
    if (list_.empty()) add_unlisted_results();
  }

  /// Those of `patterns` that are in the folder, whoever wrote them.
  [[nodiscard]] Names present(const std::vector<std::string>& patterns) const {
    Names names;
    for (const std::string& pattern : patterns) {
      if (io::StagedFiles::is_there(folder_ / pattern)) names.insert(pattern);
      if (!has_wildcard(pattern)) continue;
      std::error_code absent;
      for (const auto& entry :
           std::filesystem::directory_iterator((folder_ / pattern).parent_path(), absent)) {
        const std::string name = io::Path(pattern).replace_filename(entry.path().filename());
        if (matches_wildcard(pattern, name)) names.insert(name);
      }
    }
    return names;
  }

  /// Whether a run wrote the file, and nobody has changed it since.
  [[nodiscard]] bool has(const std::string& name) const {
    if (name == checkpoint_name) return io::is_saved_state(folder_ / name);
    return list_.contains(name) && std::filesystem::is_regular_file(folder_ / name) &&
           list_[name] == entry(folder_ / name, kind_of(name));
  }

  [[nodiscard]] Names of_kind(const std::string& kind) const {
    Names names;
    for (const auto& item : list_.items()) {
      // The list is only a file, and must not lead outside the folder.
      const bool inside = io::Path(item.key()).is_relative() && !item.key().contains("..");
      if (inside && kind_of(item.key()) == kind && has(item.key())) names.insert(item.key());
    }
    return names;
  }

  /// Adds the list to the staged files, which replace all others of their kind.
  void stage_list(const io::StagedFiles& staged, const std::string& kind) const {
    Json list = Json::object();
    for (const auto& item : list_.items()) {
      if (kind_of(item.key()) != kind) list[item.key()] = item.value();
    }
    for (const std::string& name : staged.names()) {
      if (name != checkpoint_name) list[name] = entry(staged.path(name), kind);
    }
    io::OutputFile file(staged.path(list_name));
    file.write(list.dump() + '\n');
    file.finish();
  }

 private:
  static Json entry(const io::Path& path, const Json& kind) {
    return {
        {"kind", kind}, {"bytes", std::filesystem::file_size(path)}, {"crc32", io::checksum(path)}};
  }

  [[nodiscard]] Json kind_of(const std::string& name) const {
    return list_[name].is_object() ? list_[name].value("kind", Json()) : Json();
  }

  [[nodiscard]] Json read_object(const char* name) const {
    if (!std::filesystem::is_regular_file(folder_ / name)) return Json::object();
    std::ostringstream text;
    text << std::ifstream(folder_ / name).rdbuf();
    const Json json = Json::parse(text.view(), nullptr, false);
    return json.is_object() ? json : Json::object();
  }

  /// A result without a list, from format version 1 or a copy by `cp *`, shows what was run.
  void add_unlisted_results() {
    const auto add = [&](const std::string& command, const Json& options) {
      for (const std::string& name : present(result_files(command, options))) {
        if (std::filesystem::is_regular_file(folder_ / name))
          list_[name] = entry(folder_ / name, result_kind(command));
      }
    };
    const Json summary = read_object("summary.json");
    const Json command = summary.value("command", Json());
    const Json options = summary.value("options", Json::object());
    const bool ours = summary.contains("version") && command.is_string() && options.is_object() &&
                      (result_kind(command) == "fit" || command == "infer" || command == "match");
    if (ours) add(command, options);
    if (present({"true_parameters.json"}).empty()) return;
    add("simulate", {{"model", present({"true_contexts.tsv"}).empty() ? "documents" : "events"}});
  }

  io::Path folder_;
  Json list_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
