cupel_unit_test(ptx SOURCES ptx.c LIBRARIES cupel_compiler)

function(add_script_test name script)
    add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    cupel_test_environment(${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT "CUPEL_CLANG=${CUPEL_CLANG}")
endfunction()

file(GLOB cases CONFIGURE_DEPENDS ../conformance/core_*.cu ../conformance/wide_*.cu)
foreach(case IN LISTS cases)
    get_filename_component(name "${case}" NAME_WE)
    add_script_test(${name}.ptx through_ptx.sh "${case}")
    if(name MATCHES "^core_")
        add_script_test(${name}.prebuilt prebuilt.sh "${case}")
    endif()
endforeach()
foreach(name tensor_cp_async tensor_gemm_pipelined tensor_ldmatrix tensor_mma_int_fp8)
    add_script_test(${name}.ptx through_ptx.sh "${PROJECT_SOURCE_DIR}/tests/conformance/${name}.cu")
endforeach()
add_script_test(ptx_fat_binaries fat_binaries.sh)

# The fuzzers need clang's libFuzzer, so they are built only on request: see docs/ptx.md.
file(GLOB instrumented CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/compiler/ptx/*.c"
    "${PROJECT_SOURCE_DIR}/src/compiler/ir*.c" "${PROJECT_SOURCE_DIR}/src/image/fat_binary.c"
    "${PROJECT_SOURCE_DIR}/src/support/wire.c")
list(FILTER instrumented EXCLUDE REGEX "/units.c$")
foreach(fuzzer fuzz_ptx fuzz_fat_binary)
    add_custom_target(${fuzzer}
        COMMAND "${CUPEL_CLANG}" -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
            -D_GNU_SOURCE "-I${PROJECT_SOURCE_DIR}/src"
            "-I$<TARGET_PROPERTY:cupel_llvm,INTERFACE_INCLUDE_DIRECTORIES>"
            "${CMAKE_CURRENT_SOURCE_DIR}/${fuzzer}.c" ${instrumented} $<TARGET_FILE:cupel_support>
            "${CUPEL_LLVM_LIBRARY}" -o ${fuzzer}.run
        COMMAND_EXPAND_LISTS VERBATIM)
endforeach()
