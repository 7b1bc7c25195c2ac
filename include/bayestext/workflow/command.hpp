#pragma once

// The jobs by name, for front ends. From headers alone, include workflow.hpp too.

#include <bayestext/workflow/host.hpp>
#include <bayestext/workflow/result.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// Thrown for an option that cannot be read, or that does not go with another.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// One member of a job's options, by name and as text. The program's arguments, summary.json and
/// checkpoints all go through these.
struct Option {
  enum class Kind : std::uint8_t {
    value,
    /// "true" or "false". One that is `negatable` is neither until it is set.
    flag,
    negatable,
    /// Values that are given one by one, or also with commas between them.
    list,
    comma_list
  };

  std::string name;
  std::string help;
  Kind kind = Kind::value;
  /// Such as "INT", or the choices.
  std::string type = {};
  std::function<void(const std::vector<std::string>&)> set = {};
  /// Empty if it is not set.
  std::function<std::vector<std::string>()> get = {};
  std::string group = {};
  /// On a command line: whether it must be given, and whether it goes without its name.
  bool required = false;
  bool positional = false;

  [[nodiscard]] bool is_flag() const { return kind == Kind::flag || kind == Kind::negatable; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list || kind == Kind::comma_list; }
};

using OptionValues = std::map<std::string, std::vector<std::string>>;

inline OptionValues values_of(const std::vector<Option>& options) {
  OptionValues values;
  for (const Option& option : options) {
    if (auto own = option.get(); !own.empty()) values[option.name] = std::move(own);
  }
  return values;
}

struct JobOptions;

/// A job with its options, for a front end to fill in by name and then run.
struct Command {
  std::string name;
  std::string help;
  std::string example;
  std::vector<Option> options;
  std::function<Result(const Host&)> run;
  /// Null unless it is a fit.
  JobOptions* job = nullptr;
};

/// Every job of workflow.hpp, with its options at their defaults.
BAYESTEXT_API std::vector<Command> commands();

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
