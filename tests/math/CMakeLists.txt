# The device library's floating-point code, compiled for the host, where it is cheap to test.
set(devlib "${PROJECT_SOURCE_DIR}/src/devlib")
file(GLOB fp64 CONFIGURE_DEPENDS "${devlib}/fp64/*.c")
add_library(native_math STATIC EXCLUDE_FROM_ALL
    ${fp64} "${devlib}/math/float.c" "${devlib}/math/double.c" primitives.c)
target_compile_options(native_math PUBLIC -ffp-contract=off "-iquote${PROJECT_SOURCE_DIR}/include")
target_link_libraries(native_math PUBLIC m)

cupel_unit_test(fp64 SOURCES fp64.c LIBRARIES native_math)
set_source_files_properties(fp64.c PROPERTIES COMPILE_OPTIONS -frounding-math)

find_library(CUPEL_MPFR mpfr)
find_path(CUPEL_MPFR_INCLUDE mpfr.h)
if(CUPEL_MPFR)
    include_directories(SYSTEM "${CUPEL_MPFR_INCLUDE}")
    cupel_unit_test(math_accuracy SOURCES accuracy.c reference.c LIBRARIES native_math "${CUPEL_MPFR}")
    cupel_unit_test(math_utilities SOURCES utilities.c LIBRARIES native_math "${CUPEL_MPFR}")
else()
    # The toolkit builds without MPFR, but the tests must not pass without it.
    add_test(NAME math_accuracy COMMAND "${CMAKE_COMMAND}" -E cat "MPFR is not installed")
endif()

set(same_bits "${CMAKE_CURRENT_BINARY_DIR}/same_bits")
add_test(NAME math_same_bits.build COMMAND "${CUPEL_TOOLKIT}/bin/nvcc" -O2 -std=c++17
    "${CMAKE_CURRENT_SOURCE_DIR}/same_bits.cu" $<TARGET_FILE:native_math> -o "${same_bits}")
cupel_test_environment(math_same_bits.build)
set_tests_properties(math_same_bits.build PROPERTIES FIXTURES_SETUP math_same_bits LABELS build)
add_dependencies(test_programs native_math)

function(add_same_bits_run device)
    add_test(NAME math_same_bits.${device} COMMAND ${ARGN} "${same_bits}")
    cupel_test_environment(math_same_bits.${device})
    set_property(TEST math_same_bits.${device} APPEND PROPERTY ENVIRONMENT
        "CUPEL_STANDIN_BUILD=${PROJECT_BINARY_DIR}")
    set_tests_properties(math_same_bits.${device} PROPERTIES
        FIXTURES_REQUIRED math_same_bits LABELS ${device})
endfunction()

# The first binds doubles to the processor's own, and the second emulates them.
add_same_bits_run(cpu env CUPEL_DEVICE=cpu)
if(APPLE)
    add_same_bits_run(metal env CUPEL_DEVICE=metal)
else()
    add_same_bits_run(metal "${PROJECT_SOURCE_DIR}/tests/with-metal-standin")
endif()
