#pragma once

#include <bayestext/core/error.hpp>
#include <bayestext/io/shared_path.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace bayestext::inline BAYESTEXT_WIDTH::io {

/// Why the last call to the system failed.
inline std::string last_error() { return std::generic_category().message(errno); }

/// Writes a file under a temporary name, which `finish` turns into the real one. So a file is
/// either whole or as it was before.
class OutputFile {
 public:
  explicit OutputFile(SharedPath file) : file_(std::move(file)) {
    if (!file_.writes()) return;
    partial_ =
        file_.path.parent_path() / ('.' + file_.path.filename().string() + ".bayestext-partial");
    out_.reset(std::fopen(partial_.c_str(), "wb"));
    check(out_ != nullptr);
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() {
    std::error_code ignored;
    std::filesystem::remove(partial_, ignored);
  }

  void write(std::string_view text) {
    if (!file_.writes() || text.empty()) return;
    check(std::fwrite(std::to_address(text.begin()), 1, text.size(), out_.get()) == text.size());
  }

  void finish() {
    file_.wait();  // A process that has failed never comes, and the old file stays.
    if (file_.writes()) {
      check(std::fclose(out_.release()) == 0 &&
            std::rename(partial_.c_str(), file_.path.c_str()) == 0);
    }
    file_.wait();
  }

  /// Waits for the disk first, so that not even a power cut leaves half a file under the real name.
  void finish_durably() {
    if (file_.writes()) check(std::fflush(out_.get()) == 0 && fsync(fileno(out_.get())) == 0);
    finish();
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void check(bool done) const {
    if (!done) fail(file_.path.string(), ": cannot be written (", last_error(), ")");
  }

  SharedPath file_;
  Path partial_;
  std::unique_ptr<std::FILE, Close> out_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::io
