add_test(NAME examples COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/demo.sh")
set_tests_properties(examples PROPERTIES TIMEOUT 600)
cupel_test_environment(examples)

add_subdirectory(llm)
