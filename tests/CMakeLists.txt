find_package(Catch2 REQUIRED CONFIG)
include(Catch)

set(folders core math components priors sweeps models run analysis)
set(libraries "")
foreach(part io text)
  if(part IN_LIST bayestext_parts)
    list(APPEND folders ${part})
    list(APPEND libraries bayestext::${part})
  endif()
endforeach()
if(TARGET bayestext_cli)
  list(APPEND folders cli workflow)
endif()

bayestext_add_small_program(bayestext_tests "" ${libraries})
target_include_directories(bayestext_tests PRIVATE .)
target_compile_definitions(bayestext_tests PRIVATE BAYESTEXT_SOURCE="${PROJECT_SOURCE_DIR}")
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  # Fewer units would be less work, but each would need over 4 GB.
  if(folder MATCHES "core|math|components")
    set(unit parts)
  elseif(folder MATCHES "priors|sweeps")
    set(unit samplers)
  elseif(folder MATCHES "io|text|cli|workflow")
    set(unit files)
  else()
    set(unit fits)
  endif()
  bayestext_join_sources(bayestext_tests ${unit} ${sources})
endforeach()

if(Catch2_VERSION VERSION_LESS 3)
  target_sources(bayestext_tests PRIVATE support/main.cpp)
  target_link_libraries(bayestext_tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(bayestext_tests PRIVATE Catch2::Catch2WithMain)
endif()

if(TARGET bayestext_cli)
  add_dependencies(bayestext_tests bayestext_cli)
  target_compile_definitions(bayestext_tests PRIVATE BAYESTEXT_PROGRAM="$<TARGET_FILE:bayestext_cli>")
endif()

catch_discover_tests(bayestext_tests TEST_SPEC "~[statistical]" PROPERTIES LABELS quick)
catch_discover_tests(bayestext_tests TEST_SPEC "[statistical]" PROPERTIES LABELS statistical)

if(BAYESTEXT_EXAMPLES)
  add_test(NAME example_top_words COMMAND example_top_words)
  set_tests_properties(example_top_words PROPERTIES PASS_REGULAR_EXPRESSION "cat (dog pet|pet dog)")
  add_test(NAME example_labelled_lda COMMAND example_labelled_lda)
  add_test(NAME example_components COMMAND example_components)
  set_tests_properties(example_components PROPERTIES PASS_REGULAR_EXPRESSION "0.496278 +0.997519")
  add_test(NAME example_event_curves COMMAND example_event_curves)
  set_tests_properties(example_event_curves PROPERTIES PASS_REGULAR_EXPRESSION "Rely on all the frames.*in 5 weeks")
  add_test(NAME example_event_frames COMMAND example_event_frames)
  # Over seeds, the estimate of 0.05 has a standard deviation of 0.0075. It starts at 0.01.
  set_tests_properties(example_event_frames PROPERTIES PASS_REGULAR_EXPRESSION "tau2 is about 0.0[2-9]")
endif()

# python/test_ranks.py runs it.
if("io" IN_LIST bayestext_parts AND BAYESTEXT_MPI)
  bayestext_add_small_program(bayestext_own_priors mpi/own_priors.cpp bayestext::io bayestext::mpi)
endif()

if(TARGET example_csv_to_report)
  add_test(NAME example_csv_to_report COMMAND sh -c
           "rm -rf csv_report && \"$0\" \"$1\" csv_report && test -s csv_report/report.html"
           $<TARGET_FILE:example_csv_to_report> ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus/tables/posts)
endif()

if(TARGET example_new_models)
  add_test(NAME example_new_models COMMAND example_new_models)
endif()

if(TARGET bayestext_cli)
  add_subdirectory(benchmarks)
endif()
