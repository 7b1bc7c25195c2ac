# The header-only targets. They carry no -march: the vector width follows the user's flags.

# Asking for 3.4 would reject Eigen 5.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Eigen is ${Eigen3_VERSION}; expected 3.4 or later")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(OpenMP COMPONENTS CXX)

add_library(bayestext INTERFACE)
add_library(bayestext::bayestext ALIAS bayestext)
target_include_directories(bayestext INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(bayestext INTERFACE cxx_std_20)
target_link_libraries(bayestext INTERFACE Eigen3::Eigen Boost::headers
                                          $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)

function(bayestext_add_opt_in name)
  add_library(bayestext_${name} INTERFACE)
  add_library(bayestext::${name} ALIAS bayestext_${name})
  target_link_libraries(bayestext_${name} INTERFACE bayestext ${ARGN})
endfunction()

if(BAYESTEXT_IO)
  find_package(ZLIB REQUIRED)
  find_package(date REQUIRED CONFIG)
  find_package(nlohmann_json REQUIRED CONFIG)
  bayestext_add_opt_in(io ZLIB::ZLIB date::date nlohmann_json::nlohmann_json)
endif()

if(BAYESTEXT_TEXT)
  find_package(ICU REQUIRED COMPONENTS uc i18n)
  bayestext_add_opt_in(text ICU::i18n ICU::uc)
endif()
