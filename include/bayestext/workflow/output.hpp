#pragma once

#include <bayestext/core/remarks.hpp>
#include <bayestext/core/version.hpp>
#include <bayestext/io/table_writer.hpp>
#include <bayestext/workflow/command.hpp>
#include <bayestext/workflow/output_folder.hpp>

#include <filesystem>
#include <functional>
#include <iomanip>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// For the folder of a job that reads a fit.
inline void require_no_fit_in(const std::string& out) {
  if (!out.empty() && std::filesystem::exists(io::Path(out) / "components.tsv"))
    fail(out, " holds a fit, whose files would be replaced; expected another --out");
}

/// Collects a job's result, and writes it to its folder if it has one.
class Output {
 public:
  /// `inputs` are the files that the job reads, which it must not replace.
  Output(const std::string& command, const std::string& folder, bool overwrite,
         const InputFiles& inputs = {}, const Json& options = Json::object(), Host host = {})
      : host_(std::move(host)), summary_{{"version", version}, {"command", command}} {
    if (!folder.empty()) folder_.emplace(folder, overwrite, command, inputs, options, host_);
  }

  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] const OutputFolder* folder() const { return folder_ ? &*folder_ : nullptr; }
  [[nodiscard]] Json& summary() { return summary_; }
  [[nodiscard]] Result& result() { return result_; }

  /// The result keeps `write`, which must therefore own what it uses.
  [[gnu::noinline]] void add_table(const std::string& file,
                                   const std::function<void(const io::TableTarget&)>& write) {
    if (folder_) write(*folder_ / file);
    result_.tables[file.substr(0, file.rfind('.'))] = [write] {
      Columns table;
      write(table);
      return table;
    };
  }

  void add_file(const std::string& name, std::string_view bytes) const {
    if (!folder_) return;
    io::OutputFile file(*folder_ / name);
    file.write(bytes);
    file.finish();
  }

  template <class... Parts>
  void note(const Parts&... parts) {
    result_.notes.push_back(concat(std::setprecision(4), parts...));
  }

  void add_notes(const std::vector<std::string>& sentences) {
    result_.notes.append_range(sentences);
  }

  void add_remarks(const Remarks& remarks) {
    summary_["remarks"] = remarks;
    for (const auto& [what, count] : remarks) note(what, ": ", count, '.');
  }

  /// Puts the result in place.
  Result finish(const std::string& summary_name = "summary.json") {
    add_file(summary_name, result_.summary = as_text(summary_, 2) + '\n');
    if (folder_) folder_->commit();
    return std::move(result_);
  }

 private:
  Host host_;
  std::optional<OutputFolder> folder_;
  Json summary_;
  Result result_;
};

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
