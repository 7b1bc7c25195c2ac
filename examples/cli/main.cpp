// The bayestext program. It turns arguments into the library's options, and prints the result.

#include "launch.hpp"
#include "progress_bar.hpp"

#include <bayestext/core/version.hpp>
#include <bayestext/parallel/memory.hpp>
#include <bayestext/workflow/command.hpp>

#include <malloc.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayestext::cli {
namespace {

using workflow::Command;
using workflow::Option;

/// The signal that asked the program to stop, or 0.
std::atomic<int> stop_signal = 0;

/// Until the first call, a signal ends the program at once, and so does any second one. mpirun
/// passes SIGUSR1 on, and unlike after the other two, it then waits.
bool was_asked_to_stop() {
  static bool listening = false;
  for (const int caught : {SIGINT, SIGTERM, SIGUSR1}) {
    if (listening) break;
    std::signal(caught, [](int signal) {
      stop_signal = signal;
      std::signal(signal, SIG_DFL);
    });
  }
  listening = true;
  return stop_signal != 0;
}

void add_option(CLI::App& app, const Option& option) {
  const std::string name = option.positional ? option.name : "--" + option.name;
  CLI::Option* added = nullptr;
  if (option.is_flag()) {
    const std::string opposite =
        option.kind == Option::Kind::negatable ? ",!--no-" + option.name : "";
    added = app.add_flag_function(
        name + opposite, [&](std::int64_t count) { option.set({count > 0 ? "true" : "false"}); },
        option.help);
    added->take_last();
  } else {
    const auto set = [&](const CLI::results_t& values) {
      option.set(values);
      return true;
    };
    added =
        app.add_option(name, set, option.help)->type_name(option.type)->required(option.required);
    if (!option.required) added->default_str(joined(option.get()));
    if (option.is_list()) added->expected(1, -1)->allow_extra_args(option.positional);
    if (option.kind == Option::Kind::comma_list) added->delimiter(',');
  }
  if (!option.group.empty()) added->group(option.group);
}

/// A name of two words is a subcommand of a subcommand.
CLI::App* add_command(CLI::App& app, const Command& command, bool& quiet) {
  const std::size_t space = command.name.find(' ');
  CLI::App& parent =
      space == std::string::npos ? app : *app.get_subcommand(command.name.substr(0, space));
  CLI::App* own = parent.add_subcommand(command.name.substr(space + 1), command.help);
  own->footer(concat(
      command.job != nullptr ? "A prior that is given stays fixed; one left out is learned.\n" : "",
      "Example: bayestext ", command.name, ' ', command.example));
  for (const Option& option : command.options) add_option(*own, option);
  own->add_flag_function(
      "--quiet", [&](std::int64_t count) { quiet = count > 0; }, "Print nothing but errors");
  return own;
}

void print(const workflow::Result& result, const std::string& folder) {
  for (const auto* lines : {&result.overview, &result.notes, &result.verdict}) {
    for (const std::string& line : *lines) std::cout << line << '\n';
    if (!lines->empty() && !result.report.empty()) std::cout << '\n';
  }
  std::cout << "Results are in " << folder
            << (result.report.empty() ? "\n" : "; open report.html there.\n");
}

/// Returns the exit status.
int run(const Command& command, bool quiet, const Team& team) {
  // Only fits have work for more than one rank.
  const bool shared = command.job != nullptr || command.name == "resume";
  if (!shared && !team.is_first()) return 0;
  std::optional<ProgressBar> bar;
  workflow::Host host{.should_stop = was_asked_to_stop, .team = team};
  if (!quiet && team.is_first()) {
    host.on_message = [](std::string_view line) { std::cout << line << '\n'; };
    host.on_progress = [&](std::string_view stage, const Progress& progress) {
      if (!bar || bar->stage() != stage) bar.emplace(stage, progress);
      bar->show(progress.sweep);
    };
  }
  const workflow::Result result = command.run(host);
  bar.reset();

  workflow::OptionValues given = workflow::values_of(command.options);
  const std::string folder = joined(given[command.name == "resume" ? "folder" : "out"]);
  if (!quiet && !result.tables.empty()) print(result, folder);
  if (result.finished) return 0;
  if (team.is_first()) {
    std::cerr << concat(
        "bayestext: stopped ",
        result.tables.empty() ? "before the main fit" : "early; the results cover what was done",
        given.contains("no-checkpoint") ? "" : ". To go on: bayestext resume " + folder, '\n');
  }
  return 128 +
         (shared ? static_cast<int>(std::ranges::max(team.each(stop_signal))) : stop_signal.load());
}

int parse_and_run(int argc, char** argv, const Team& team) {
  CLI::App app("Bayesian text models", "bayestext");
  app.set_version_flag("--version", std::string(version));
  app.require_subcommand(1);
  app.add_subcommand("simulate", "Draw data from a model, and keep the truth")
      ->require_subcommand(1)
      ->footer("Example: bayestext simulate events --frames 5 --out data");
  const std::vector<Command> commands = workflow::commands();
  const Command* chosen = nullptr;
  bool quiet = false;
  for (const Command& command : commands)
    add_command(app, command, quiet)->callback([&] { chosen = &command; });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error, std::cout, team.is_first() ? std::cerr : std::cout) == 0 ? 0 : 2;
  }
  if (std::ranges::any_of(chosen->options,
                          [](const Option& own) { return own.required && own.get().empty(); }))
    throw workflow::UsageError("a required argument is blank; expected a value");
  return run(*chosen, quiet, team);
}

}  // namespace
}  // namespace bayestext::cli

int main(int argc, char** argv) {
  using namespace bayestext;
  std::signal(SIGXFSZ, SIG_IGN);  // A file past its quota is then an error like a full disk.
#ifdef M_ARENA_MAX
  // Each further arena would set aside 64 MB of a limited address space.
  if (std::isfinite(address_space_limit()))
    mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
#endif
  return cli::launch([&](const Team& team) -> cli::Outcome {
    if (!team.is_first()) std::cout.rdbuf(nullptr);
    try {
      return {cli::parse_and_run(argc, argv, team)};
    } catch (const workflow::UsageError& error) {
      return {2, error.what()};
    } catch (const std::bad_alloc&) {
      return {1, "out of memory; expected fewer components or less data"};
    } catch (const std::exception& error) {
      return {1, error.what()};
    }
  });
}
