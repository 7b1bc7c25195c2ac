# An installed copy can be moved. It has the headers of every part; find_package's components say
# whose dependencies to look for.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package ${CMAKE_INSTALL_DATADIR}/cmake/bayestext)
install(TARGETS bayestext_bayestext bayestext_io bayestext_text bayestext_workflow bayestext_mpi
        EXPORT bayestextTargets FILE_SET HEADERS)
if(TARGET bayestext_compiled)
  install(TARGETS bayestext_compiled EXPORT bayestextTargets)
endif()
install(EXPORT bayestextTargets NAMESPACE bayestext:: DESTINATION ${package})
configure_package_config_file(cmake/bayestextConfig.cmake.in bayestextConfig.cmake
                              INSTALL_DESTINATION ${package})
write_basic_package_version_file(bayestextConfigVersion.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/Compiler.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/bayestextConfig.cmake
              ${PROJECT_BINARY_DIR}/bayestextConfigVersion.cmake DESTINATION ${package})
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(TARGET bayestext_cli)
  set_target_properties(bayestext_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bayestext_cli)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
