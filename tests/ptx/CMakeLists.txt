cupel_unit_test(ptx SOURCES ptx.c LIBRARIES cupel_compiler)

# `fuzz_ptx` needs clang's libFuzzer, so it is built only on request: see docs/ptx.md.
file(GLOB instrumented CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/compiler/ptx/*.c"
    "${PROJECT_SOURCE_DIR}/src/compiler/ir*.c")
list(FILTER instrumented EXCLUDE REGEX "/units.c$")
add_custom_target(fuzz_ptx
    COMMAND "${CUPEL_CLANG}" -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
        -D_GNU_SOURCE "-I${PROJECT_SOURCE_DIR}/src"
        "-I$<TARGET_PROPERTY:cupel_llvm,INTERFACE_INCLUDE_DIRECTORIES>"
        "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.c" ${instrumented} $<TARGET_FILE:cupel_support>
        "${CUPEL_LLVM_LIBRARY}" -o fuzz_ptx
    COMMAND_EXPAND_LISTS VERBATIM)
