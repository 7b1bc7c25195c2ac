# Settings for this project's own examples, tests and compiled library.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(BAYESTEXT_ARCH native CACHE STRING "-march for all that is compiled; empty for none")
option(BAYESTEXT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(BAYESTEXT_ONE_UNIT "Compile each program as one unit: less work, but on one core" OFF)

add_library(bayestext_program INTERFACE)
target_link_libraries(bayestext_program INTERFACE bayestext::bayestext)
target_compile_options(bayestext_program INTERFACE -Wall -Wextra -Wpedantic -Wshadow)
if(BAYESTEXT_ARCH)
  target_compile_options(bayestext_program INTERFACE -march=${BAYESTEXT_ARCH})
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # g++ raises these falsely inside its own AVX-512 header, in vectorised loops and in CLI11.
  target_compile_options(bayestext_program INTERFACE -Wno-uninitialized -Wno-maybe-uninitialized
                         -Wno-array-bounds -Wno-stringop-overflow -Wno-free-nonheap-object)
endif()
if(BAYESTEXT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(bayestext_program INTERFACE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  target_link_options(bayestext_program INTERFACE ${sanitizers})
endif()

# Most of the compile time goes into the headers, which sources in one unit share.
function(bayestext_join_sources target unit)
  if(BAYESTEXT_ONE_UNIT)
    set(unit all)
  endif()
  target_sources(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${unit})
endfunction()

# For one that takes far longer to compile than to run. Further arguments are its libraries.
function(bayestext_add_small_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE bayestext_program bayestext::compiled ${ARGN})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
