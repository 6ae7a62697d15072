add_test(NAME compiler_random_programs COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/random_programs.sh")
cupel_test_environment(compiler_random_programs)
