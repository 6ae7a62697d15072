cupel_unit_test(mslc_checker SOURCES checker.c LIBRARIES cupel_mslc)
cupel_unit_test(mslc_build SOURCES build.c LIBRARIES cupel_mslc)

add_executable(run_msl EXCLUDE_FROM_ALL run_msl.c)
target_link_libraries(run_msl PRIVATE cupel_device)
add_dependencies(test_programs run_msl)

function(add_msl_test script device)
    set(name mslc_${script}.${device})
    add_test(NAME ${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
    cupel_test_environment(${name})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        "CUPEL_DEVICE=set:${device}" CACHELEVEL=set:0 PARALLEL=set:0 "RUN_MSL=set:$<TARGET_FILE:run_msl>")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${device})
endfunction()

foreach(script library matrices reconvergence tinygrad)
    add_msl_test(${script} cpu)
    add_msl_test(${script} nvidia)
endforeach()
