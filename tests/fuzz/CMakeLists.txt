add_test(NAME fuzz_kernels COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py" 0 20)
add_test(NAME fuzz_itself COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/test_itself.py")
cupel_test_environment(fuzz_kernels)
cupel_test_environment(fuzz_itself)
