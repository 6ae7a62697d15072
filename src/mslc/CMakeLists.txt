cupel_component(mslc_reflection reflection.c)
target_link_libraries(cupel_mslc_reflection PUBLIC cupel_support)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/mslc/(reflection\\.c|nvidia/library/[^/]*)$")
cupel_component(mslc ${sources})
target_link_libraries(cupel_mslc PUBLIC cupel_mslc_reflection cupel_compiler cupel_llvm)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/include" include/*)
foreach(header IN LISTS headers)
    configure_file("include/${header}" "${CUPEL_TOOLKIT}/lib/cupel/msl/${header}" COPYONLY)
endforeach()

set(nvidia_source "${CMAKE_CURRENT_SOURCE_DIR}/nvidia/library/builtins.c")
set(nvidia_bitcode "${CUPEL_TOOLKIT}/lib/cupel/mslc-nvidia.bc")
add_custom_command(OUTPUT "${nvidia_bitcode}" DEPENDS "${nvidia_source}" VERBATIM
    COMMAND "${CUPEL_CLANG}" -cc1 -triple nvptx64-nvidia-cuda -target-cpu sm_80
        -target-feature +ptx81 -fconvergent-functions -O2 -Wall -Wextra -emit-llvm-bc
        "${nvidia_source}" -o "${nvidia_bitcode}")
add_custom_target(mslc_nvidia_library ALL DEPENDS "${nvidia_bitcode}")
add_dependencies(cupel_mslc mslc_nvidia_library)
