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
