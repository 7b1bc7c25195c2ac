#pragma once

#include <bayestext/io/output_file.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <utility>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Replaces several files of a folder in one step, and touches no others. However the process ends,
/// their names show all the old files or all the new ones.
///
/// No call renames many files at once. So for a moment each name is a link, by way of the link
/// `shown`, into a hidden folder of the old files. One rename turns `shown` to the new ones.
/// At most one object may work on a folder.
class StagedFiles {
 public:
  /// Names are relative to the folder, and may have folders in them.
  using Names = std::set<std::string>;
  static constexpr const char* work_name = ".bayestext-work";

  /// Tidies up after a process that was killed.
  explicit StagedFiles(Path folder) : folder_(std::move(folder)), work_(folder_ / work_name) {
    settle();
  }

  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;

  ~StagedFiles() {
    try {
      settle();
    } catch (...) {  // NOLINT(bugprone-empty-catch)
      // The links hold, and the next object tries again.
    }
  }

  /// Where to write a new file.
  [[nodiscard]] Path path(const std::string& name) const {
    const Path path = work_ / "new" / name;
    make_parent(path);
    return path;
  }

  /// Takes a file that exists as a new one, and leaves it where it is.
  void add(const std::string& name, const Path& file) const {
    std::error_code no_links;
    std::filesystem::create_hard_link(file, path(name), no_links);
    if (no_links) std::filesystem::copy_file(file, path(name));
  }

  [[nodiscard]] Names names() const { return names_in(work_ / "new"); }

  /// Puts the new files in place, and removes the `outdated` ones.
  void commit(Names outdated = {}) {
    const Names fresh = names();
    outdated.insert_range(fresh);
    Names old;
    for (const std::string& name : outdated) {
      if (is_there(folder_ / name)) old.insert(name);
    }
    // Without this, a power cut could keep the renames and lose the bytes.
    for (const std::string& name : old.empty() ? Names() : fresh) sync(path(name));
    if (!link_old(old)) {
      rename_one_by_one(fresh, old);
      return;
    }
    for (const std::string& name : outdated) {
      make_parent(folder_ / name);
      put_link(folder_ / name, target_of(name));
    }
    put_link(work_ / "shown", "new");
    settle();
  }

  /// Also a link that leads nowhere.
  static bool is_there(const Path& path) {
    return std::filesystem::exists(std::filesystem::symlink_status(path));
  }

 private:
  static void check(const Path& path, const std::error_code& error) {
    if (error) fail(path.string(), ": cannot be written (", error.message(), ")");
  }

  static void make_parent(const Path& path) {
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    check(path.parent_path(), error);
  }

  static void sync(const Path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const std::error_code error(file >= 0 && fsync(file) == 0 ? 0 : errno, std::generic_category());
    if (file >= 0) close(file);
    check(path, error);
  }

  static Names names_in(const Path& folder) {
    Names names;
    if (!is_there(folder)) return names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
    }
    return names;
  }

  [[nodiscard]] static Path target_of(const std::string& name) {
    return (Path("/") / work_name / "shown" / name)
        .lexically_relative((Path("/") / name).parent_path());
  }

  /// Returns false if the file system has no links, as on a memory stick.
  bool link_old(const Names& old) {
    std::error_code error;
    for (const std::string& name : old) {
      make_parent(work_ / "old" / name);
      if (!error) std::filesystem::create_hard_link(folder_ / name, work_ / "old" / name, error);
    }
    if (!error) std::filesystem::create_symlink("old", work_ / "shown", error);
    if (error == std::errc::no_space_on_device) check(folder_, error);
    return !error;
  }

  void rename_one_by_one(const Names& fresh, const Names& old) {
    for (const std::string& name : fresh) {
      make_parent(folder_ / name);
      std::filesystem::rename(path(name), folder_ / name);
    }
    for (const std::string& name : old) {
      if (!fresh.contains(name)) std::filesystem::remove(folder_ / name);
    }
    settle();
  }

  void put_link(const Path& link, const Path& target) {
    std::error_code error;
    std::filesystem::create_symlink(target, work_ / "link", error);
    if (!error) std::filesystem::rename(work_ / "link", link, error);
    check(link, error);
  }

  /// Replaces each link with the file that it shows, and clears the hidden folders.
  void settle() {
    Names linked = names_in(work_ / "old");
    linked.merge(names());
    for (const std::string& name : linked) {
      std::error_code no_link;
      if (std::filesystem::read_symlink(folder_ / name, no_link) != target_of(name)) continue;
      if (const Path shown = work_ / "shown" / name; is_there(shown)) {
        std::filesystem::rename(shown, folder_ / name);
      } else {
        std::filesystem::remove(folder_ / name);
      }
    }
    for (const char* part : {"link", "shown", "old", "new"})
      std::filesystem::remove_all(work_ / part);
    std::error_code not_empty;
    std::filesystem::remove(work_, not_empty);
  }

  Path folder_;
  Path work_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
