#pragma once

#include <bayestext/core/types.hpp>

#include <functional>
#include <map>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// Readable names for some words, such as event codes.
using WordLabels = std::map<std::string, std::string, std::less<>>;

}  // namespace bayestext::inline BAYESTEXT_WIDTH
