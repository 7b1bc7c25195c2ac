# bayestext::compiled holds the sweeps, the built-in models and, if its dependencies were looked for,
# the workflow. Programs that link it compile none of those. They get its -march, since code for
# each vector width has its own names.

add_library(bayestext_compiled STATIC)
add_library(bayestext::compiled ALIAS bayestext_compiled)
set_target_properties(bayestext_compiled PROPERTIES EXPORT_NAME compiled)
target_compile_options(bayestext_compiled INTERFACE $<$<BOOL:${BAYESTEXT_ARCH}>:-march=${BAYESTEXT_ARCH}>)

if("workflow" IN_LIST bayestext_parts)
  set(units models sweeps bulk jobs)
  set(headers bayestext::workflow)
  set(definitions BAYESTEXT_COMPILED BAYESTEXT_COMPILED_BULK)
  # Where two units have a copy of an inline function, the linker keeps the first that it meets. This
  # makes it meet them in that order, the most optimised first.
  target_link_options(bayestext_compiled INTERFACE LINKER:-u,bayestext_models,-u,bayestext_bulk)
else()
  set(units models sweeps)
  set(headers bayestext::bayestext)
  set(definitions BAYESTEXT_COMPILED)
endif()
target_link_libraries(bayestext_compiled INTERFACE ${headers})
target_compile_definitions(bayestext_compiled INTERFACE ${definitions})

# With a target for each, the units compile in any order and are archived in this one.
foreach(unit ${units})
  add_library(bayestext_${unit} OBJECT cmake/compiled/${unit}.cpp)
  target_link_libraries(bayestext_${unit} PRIVATE bayestext_program ${headers})
  target_compile_definitions(bayestext_${unit} PRIVATE ${definitions})
  target_sources(bayestext_compiled PRIVATE $<TARGET_OBJECTS:bayestext_${unit}>)
endforeach()
if(TARGET bayestext_jobs)
  # On two cores, the long units must start first.
  add_dependencies(bayestext_models bayestext_jobs)
  add_dependencies(bayestext_sweeps bayestext_bulk)
  # The jobs spend their time in the other units, and -O3 would double the time to compile them.
  target_compile_options(bayestext_jobs PRIVATE $<$<CONFIG:Release>:-O1>)
  target_compile_options(bayestext_bulk PRIVATE $<$<CONFIG:Release>:-O2>)
endif()
