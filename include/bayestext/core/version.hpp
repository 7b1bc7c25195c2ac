#pragma once

#include <bayestext/core/types.hpp>

#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH {

inline constexpr std::string_view version = "0.1.0";

}  // namespace bayestext::inline BAYESTEXT_WIDTH
