foreach(example top_words components event_frames event_curves labelled_lda responses_and_authors)
  bayestext_add_small_program(example_${example} ${example}.cpp)
endforeach()
# Each compiles a model of its own, for a few dozen tokens.
foreach(example labelled_lda responses_and_authors)
  target_compile_options(example_${example} PRIVATE $<$<CONFIG:Release>:-O0>)
endforeach()

if("io" IN_LIST bayestext_parts)
  bayestext_add_small_program(example_new_models new_models/main.cpp bayestext::io)
endif()

if("io" IN_LIST bayestext_parts AND BAYESTEXT_MPI)
  bayestext_add_small_program(example_many_ranks many_ranks.cpp bayestext::io bayestext::mpi)
endif()

if(BAYESTEXT_WORKFLOW)
  bayestext_add_small_program(example_csv_to_report csv_to_report.cpp)

  find_package(CLI11 REQUIRED CONFIG)
  # Apart from the program, so that it compiles beside the library and not after it. 
  add_library(bayestext_main OBJECT cli/main.cpp cli/processor.cpp)
  target_link_libraries(bayestext_main PUBLIC bayestext_program CLI11::CLI11)
  target_compile_definitions(bayestext_main PRIVATE BAYESTEXT_COMPILED)
  target_compile_options(bayestext_main PRIVATE $<$<CONFIG:Release>:-O1>)
  if(BAYESTEXT_MPI)
    target_link_libraries(bayestext_main PUBLIC bayestext::mpi)
    target_compile_definitions(bayestext_main PRIVATE BAYESTEXT_MPI)
  endif()
  add_executable(bayestext_cli)
  set_target_properties(bayestext_cli PROPERTIES OUTPUT_NAME bayestext)
  target_link_libraries(bayestext_cli PRIVATE bayestext_main bayestext::compiled)
endif()
