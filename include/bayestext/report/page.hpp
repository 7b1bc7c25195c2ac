#pragma once

// #embed is an extension before C++26.
#pragma GCC system_header

#include <bayestext/core/types.hpp>

#include <string>
#include <string_view>

namespace bayestext::inline BAYESTEXT_WIDTH::workflow {

/// page.html with this folder's style and scripts, and `data`, in their places.
inline std::string page_with(std::string_view data) {
  static constexpr unsigned char html[] = {
#embed "page.html"
  };
  static constexpr unsigned char style[] = {
#embed "page.css"
  };
  static constexpr unsigned char scripts[] = {
#embed "figures.js" suffix(, )
#embed "components.js" suffix(, )
#embed "findings.js" suffix(, )
#embed "diagnostics.js" suffix(, )
#embed "events.js" suffix(, )
#embed "documents.js" suffix(, )
#embed "effects.js" suffix(, )
#embed "pixels.js"
  };
  const auto text = [](const auto& bytes) {
    return std::string(std::begin(bytes), std::end(bytes));
  };
  std::string page = text(html);
  const auto fill = [&](std::string_view mark, std::string_view part) {
    page.replace(page.find(mark), mark.size(), part);
  };
  fill("/* STYLE */", text(style));
  fill("/* SCRIPTS */", text(scripts));
  fill("/* DATA */", data);
  return page;
}

}  // namespace bayestext::inline BAYESTEXT_WIDTH::workflow
