# bayestext::compiled holds the sweeps, the built-in models and, if its dependencies were looked for,
# the workflow. Programs that link it compile none of those. They get its -march, since code for
# each vector width has its own names.

add_library(bayestext_compiled STATIC)
add_library(bayestext::compiled ALIAS bayestext_compiled)
set_target_properties(bayestext_compiled PROPERTIES EXPORT_NAME compiled )
target_compile_definitions(bayestext_compiled PUBLIC BAYESTEXT_COMPILED)
target_link_libraries(bayestext_compiled PUBLIC bayestext::bayestext
                      PRIVATE $<BUILD_LOCAL_INTERFACE:bayestext_program>)
target_compile_options(bayestext_compiled PUBLIC $<$<BOOL:${BAYESTEXT_ARCH}>:-march=${BAYESTEXT_ARCH}>
                       )

if("workflow" IN_LIST bayestext_parts)
  set(jobs cmake/compiled/jobs.cpp)
  target_sources(bayestext_compiled PRIVATE ${jobs})
  target_link_libraries(bayestext_compiled PUBLIC bayestext::workflow)
  # They spend their time in the other sources, and -O3 would double the time to compile them.
  set_source_files_properties(${jobs} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
target_sources(bayestext_compiled PRIVATE cmake/compiled/models.cpp cmake/compiled/sweeps.cpp)
