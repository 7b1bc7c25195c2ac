# The target `docs`, which builds the API reference.

find_package(Doxygen QUIET)
if(NOT TARGET Doxygen::doxygen)
  add_custom_target(docs COMMAND ${CMAKE_COMMAND} -E echo "Install Doxygen, and run cmake again."
                         COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()
set(DOXYGEN_USE_MDFILE_AS_MAINPAGE docs/architecture.md)
set(DOXYGEN_STRIP_FROM_PATH include)
set(DOXYGEN_STRIP_FROM_INC_PATH include)
set(DOXYGEN_EXCLUDE_SYMBOLS "*::detail" "*::detail::*")
set(DOXYGEN_EXTRACT_ALL YES)
set(DOXYGEN_JAVADOC_AUTOBRIEF YES)
set(DOXYGEN_SORT_MEMBER_DOCS NO)
set(DOXYGEN_GENERATE_TREEVIEW YES)
set(DOXYGEN_HAVE_DOT NO)
set(DOXYGEN_FILE_PATTERNS *.hpp *.md)
# Doxygen cannot read the namespace of the vector width.
set(DOXYGEN_INPUT_FILTER "sed -e s/::inline.BAYESTEXT_WIDTH// -e s/^BAYESTEXT_[A-Z]*.//")
set(DOXYGEN_QUIET YES)
doxygen_add_docs(docs include docs/architecture.md)
