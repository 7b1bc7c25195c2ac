# Finds what the core and the `bayestext_parts` need, for the source tree and an installed copy alike.

# Asking for 3.4 would reject Eigen 5.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Eigen is ${Eigen3_VERSION}; expected 3.4 or later")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(OpenMP COMPONENTS CXX)

if("workflow" IN_LIST bayestext_parts)
  list(APPEND bayestext_parts io text)
  list(REMOVE_DUPLICATES bayestext_parts)
endif()
foreach(bayestext_part IN LISTS bayestext_parts)
  if(bayestext_part STREQUAL "io")
    find_package(LibArchive REQUIRED)
    find_package(ZLIB REQUIRED)
    find_package(ICU REQUIRED COMPONENTS uc)
    find_package(nlohmann_json REQUIRED CONFIG)
  elseif(bayestext_part STREQUAL "text")
    find_package(ICU REQUIRED COMPONENTS uc i18n)
    # Gumbo has no CMake package.
    find_path(Gumbo_INCLUDE_DIR gumbo.h REQUIRED)
    find_library(Gumbo_LIBRARY gumbo REQUIRED)
    if(NOT TARGET Gumbo::Gumbo)
      add_library(Gumbo::Gumbo UNKNOWN IMPORTED)
      set_target_properties(Gumbo::Gumbo PROPERTIES IMPORTED_LOCATION ${Gumbo_LIBRARY}
                                                    INTERFACE_INCLUDE_DIRECTORIES ${Gumbo_INCLUDE_DIR})
    endif()
  elseif(bayestext_part STREQUAL "workflow")
    find_package(PNG REQUIRED)
  elseif(bayestext_part STREQUAL "mpi")
    set(MPI_CXX_SKIP_MPICXX ON) # Only the C interface is used.
    find_package(MPI REQUIRED COMPONENTS CXX)
  else()
    message(FATAL_ERROR "A component of bayestext is ${bayestext_part}; expected io, text, workflow or mpi")
  endif()
endforeach()
