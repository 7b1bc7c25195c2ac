#pragma once

#include <bayestext/core/ascii.hpp>
#include <bayestext/workflow/command.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace bayestext::workflow {

/// Formats 1 and 2 kept a fit's command line, in place of its options. In format 1, the number 010
/// meant 8.
inline OptionValues parse_arguments(std::span<const std::string> arguments,
                                    const std::vector<Option>& options, bool octal) {
  OptionValues values;
  for (std::size_t i = 0, named_until = arguments.size(); i < arguments.size(); ++i) {
    const bool named = i < named_until && arguments[i].starts_with("--");
    if (arguments[i] == "--") named_until = i;
    const std::size_t equals = named ? arguments[i].find('=') : std::string::npos;
    const std::string name = named ? arguments[i].substr(2, equals - 2) : "files";
    octal = octal || name == "octal-numbers";
    const auto option = std::ranges::find(
        options, name == "no-token-labels" ? "token-labels" : name, &Option::name);
    if (option == options.end()) continue;
    if (named && equals == std::string::npos && !option->is_flag() && ++i == arguments.size())
      break;
    std::string text = arguments[i].substr(equals + 1);
    if (option->is_flag()) {
      const bool denied = std::ranges::contains(
          std::array{"false", "off", "no", "disable", "0", "f", "n"}, ascii_lower(text));
      text = denied == (name == option->name) ? "false" : "true";
    }
    std::istringstream pieces(text);
    for (std::string piece;
         std::getline(pieces, piece, option->kind == Option::Kind::comma_list ? ',' : '\0');) {
      const bool whole = option->type == "INT" && !option->is_flag();
      if (whole)
        piece = concat(std::strtoll(piece.c_str(), nullptr, octal || piece.contains('x') ? 0 : 10));
      if (!piece.empty()) values[option->name].push_back(piece);
    }
  }
  return values;
}

}  // namespace bayestext::workflow
