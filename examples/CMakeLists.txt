foreach(example top_words components event_frames event_curves)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE bayestext_program)
endforeach()

if(BAYESTEXT_IO AND BAYESTEXT_TEXT)
  find_package(CLI11 REQUIRED CONFIG)
  add_executable(bayestext_cli cli/main.cpp cli/documents_command.cpp cli/events_command.cpp
                               cli/match_command.cpp cli/simulate_command.cpp)
  set_target_properties(bayestext_cli PROPERTIES OUTPUT_NAME bayestext)
  target_link_libraries(bayestext_cli PRIVATE bayestext_program bayestext::io bayestext::text
                                              CLI11::CLI11)
endif()
