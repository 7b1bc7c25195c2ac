# Joins this folder's files into a C++ source, whose path it leaves in `report_page`.

set(scripts "")
foreach(name page.html page.css figures.js overview.js events.js documents.js pixels.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${name})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name} ${name})
  if(name MATCHES "\\.js$")
    string(APPEND scripts "${${name}}\n")
  endif()
endforeach()
string(REPLACE "/* STYLE */" "${page.css}" page "${page.html}")
string(REPLACE "/* SCRIPTS */" "${scripts}" page "${page}")
string(REPLACE "/* DATA */" ")page\";\nextern const std::string_view page_after_data = R\"page(" page "${page}")

set(report_page ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
file(CONFIGURE OUTPUT ${report_page} @ONLY CONTENT [[
#include <string_view>
namespace bayestext::cli {
extern const std::string_view page_before_data = R"page(@page@)page";
}
]])
