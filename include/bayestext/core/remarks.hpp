#pragma once

#include <bayestext/core/types.hpp>

#include <map>
#include <string>

namespace bayestext::inline BAYESTEXT_WIDTH {

/// What was skipped or repaired on the way in, and how often, such as "Blank rows skipped".
using Remarks = std::map<std::string, Index>;

/// `remarks` may be null.
inline void add_remark(Remarks* remarks, const std::string& what, Index count = 1) {
  if (remarks != nullptr && count > 0) (*remarks)[what] += count;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH
