#pragma once

#include <bayestext/core/ascii.hpp>
#include <bayestext/workflow/command.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

namespace detail {

/// Adds the values that `text` holds for `option`. Integers are in `base`, where 0 is as in C.
inline void add_values(const Option& option, const std::string& text, int base,
                       std::vector<std::string>& values) {
  if (text.empty() && option.type == "TEXT" && !option.is_list()) values.emplace_back();
  std::istringstream pieces(text);
  const char separator = option.kind == Option::Kind::comma_list ? ',' : '\0';
  for (std::string piece; std::getline(pieces, piece, separator);) {
    if (piece.empty()) continue;
    values.push_back(option.type == "INT" ? concat(std::strtoll(piece.c_str(), nullptr,
                                                                piece.contains('x') ? 0 : base))
                                          : piece);
  }
}

}  // namespace detail

/// Formats 1 and 2 kept a fit's command line, in place of its options. In format 1, the number 010
/// meant 8.
inline OptionValues parse_arguments(std::span<const std::string> arguments,
                                    const std::vector<Option>& options, bool octal) {
  OptionValues values;
  const int base = octal || std::ranges::contains(arguments, "--octal-numbers") ? 0 : 10;
  const auto files_only = std::ranges::find(arguments, "--");
  for (auto next = arguments.begin(); next != arguments.end(); ++next) {
    const bool named = next <= files_only && next->starts_with("--");
    const std::size_t equals = named ? next->find('=') : std::string::npos;
    const std::string name = named ? next->substr(2, equals - 2) : "files";
    const auto option = std::ranges::find(
        options, name == "no-token-labels" ? "token-labels" : name, &Option::name);
    if (option == options.end()) continue;
    if (option->is_flag()) {
      const std::string text = ascii_lower(next->substr(equals + 1));
      const bool denied =
          std::ranges::contains(std::array{"false", "off", "no", "disable", "0", "f", "n"}, text);
      values[option->name] = {denied == (name == option->name) ? "false" : "true"};
      continue;
    }
    if (named && equals == std::string::npos && ++next == arguments.end()) break;
    detail::add_values(*option, next->substr(equals + 1), base, values[option->name]);
  }
  return values;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
