#pragma once

#include <bayestext/io/text_file.hpp>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// The .txt files in a folder and in the folders below it, in the order of their names. Hidden
/// files and folders are passed over.
inline std::vector<Path> text_files_in(const InputFile& folder) {
  std::vector<Path> paths;
  for (std::filesystem::recursive_directory_iterator entry(folder.path), end; entry != end;
       ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() &&
               ascii_lower(entry->path().extension().string()) == ".txt") {
      paths.push_back(entry->path());
    } else if (!entry->is_directory()) {
      add_remark(folder.options.remarks, "Files skipped, as their names do not end in .txt");
    }
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
