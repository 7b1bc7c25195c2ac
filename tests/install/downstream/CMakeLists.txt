# A user's project, which gets bayestext by the ROUTE that it is given.
cmake_minimum_required(VERSION 4.4)
project(downstream LANGUAGES CXX)

if(ROUTE STREQUAL "package")
  find_package(bayestext 0.1 REQUIRED COMPONENTS workflow)
elseif(ROUTE STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(bayestext GIT_REPOSITORY ${SOURCE} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(bayestext)
else()
  add_subdirectory(${SOURCE} bayestext)
endif()

if(TARGET bayestext_tests OR TARGET bayestext_cli OR CMAKE_BUILD_TYPE OR CMAKE_CXX_FLAGS)
  message(FATAL_ERROR "bayestext brought its own programs or flags along")
endif()

set(LIBRARY bayestext CACHE STRING "bayestext or compiled")
add_executable(fit fit.cpp)
target_link_libraries(fit PRIVATE bayestext::${LIBRARY})
