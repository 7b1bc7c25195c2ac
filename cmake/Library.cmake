# The header-only targets. They carry no -march: the vector width follows the user's flags. All are
# defined and installed, so that an installed copy offers parts that this build did not use.

file(GLOB_RECURSE bayestext_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.*)

# Takes the headers in `folders` from the list. Further arguments are the target's libraries.
function(bayestext_add_target name folders)
  set(own ${bayestext_headers})
  list(FILTER own INCLUDE REGEX "/include/bayestext/${folders}[^/]*$")
  list(REMOVE_ITEM bayestext_headers ${own})
  add_library(bayestext_${name} INTERFACE)
  add_library(bayestext::${name} ALIAS bayestext_${name})
  set_target_properties(bayestext_${name} PROPERTIES EXPORT_NAME ${name})
  target_sources(bayestext_${name} INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${own})
  target_compile_features(bayestext_${name} INTERFACE cxx_std_23)
  target_link_libraries(bayestext_${name} INTERFACE ${ARGN})
  return(PROPAGATE bayestext_headers)
endfunction()

bayestext_add_target(io io/ bayestext::bayestext LibArchive::LibArchive ZLIB::ZLIB ICU::uc
                     nlohmann_json::nlohmann_json)
bayestext_add_target(text text/ bayestext::bayestext ICU::i18n ICU::uc Gumbo::Gumbo)
bayestext_add_target(workflow "(workflow|report)/" bayestext::io bayestext::text PNG::PNG)
bayestext_add_target(mpi mpi/ bayestext::bayestext MPI::MPI_CXX)
bayestext_add_target(bayestext "(.*/)?" Eigen3::Eigen Boost::headers
                     $<INSTALL_INTERFACE:$<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>>)
if(TARGET OpenMP::OpenMP_CXX)
  target_link_libraries(bayestext_bayestext INTERFACE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
endif()
