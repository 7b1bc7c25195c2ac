cmake_minimum_required(VERSION 3.22)

file(STRINGS include/bayestext/core/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(bayestext VERSION ${version} LANGUAGES CXX)

option(BAYESTEXT_EXAMPLES "Build the examples and the bayestext program" ${PROJECT_IS_TOP_LEVEL})
option(BAYESTEXT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BAYESTEXT_IO "Offer bayestext::io (zlib, Hinnant's date, nlohmann-json)" ${BAYESTEXT_EXAMPLES})
option(BAYESTEXT_TEXT "Offer bayestext::text (ICU)" ${BAYESTEXT_EXAMPLES})

include(cmake/Library.cmake)

if(BAYESTEXT_EXAMPLES OR BAYESTEXT_TESTS)
  include(cmake/Programs.cmake)
endif()
if(BAYESTEXT_EXAMPLES)
  add_subdirectory(examples)
endif()
if(BAYESTEXT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
