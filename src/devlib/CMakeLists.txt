# The device library: every C and IR file below this folder, as one bitcode module.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS *.ll)

# Unrolling and vectorising are left to the device's own compiler. Kernels may pass unset values.
set(flags --target=nvptx64-nvidia-cuda -march=sm_89 --cuda-feature=+ptx88 --cuda-path=/nonexistent
    -nogpulib -std=c11 -ffreestanding -fno-math-errno -ffp-contract=off -fno-strict-aliasing
    -O2 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -fno-jump-tables
    -Xclang -no-enable-noundef-analysis
    -Wall -Wextra $<$<BOOL:${CUPEL_WERROR}>:-Werror>
    "-I${PROJECT_SOURCE_DIR}/src" "-iquote${PROJECT_SOURCE_DIR}/include")

foreach(source IN LISTS sources)
    string(REPLACE "/" "_" name "${source}")
    set(module "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
    add_custom_command(OUTPUT "${module}"
        COMMAND ${CMAKE_C_COMPILER_LAUNCHER} "${CUPEL_CLANG}" ${flags} -MD -MF "${module}.d"
            -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${module}"
        DEPENDS "${source}"
        DEPFILE "${module}.d"
        COMMENT "Building bitcode for devlib/${source}"
        COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND modules "${module}")
endforeach()

set(library "${CUPEL_TOOLKIT}/lib/cupel/devlib.bc")
add_custom_command(OUTPUT "${library}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${CUPEL_TOOLKIT}/lib/cupel"
    COMMAND "${CUPEL_LLVM_BIN}/llvm-link" --suppress-warnings ${modules} -o "${library}"
    DEPENDS ${modules}
    COMMENT "Linking devlib.bc"
    VERBATIM)
add_custom_target(devlib ALL DEPENDS "${library}")
