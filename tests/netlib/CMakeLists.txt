if(NOT APPLE)
    add_library(netlib_adapter SHARED EXCLUDE_FROM_ALL adapter.c)
    set_target_properties(netlib_adapter PROPERTIES C_VISIBILITY_PRESET default)
    target_link_libraries(netlib_adapter PRIVATE cublas cupel_runtime)
    add_dependencies(test_programs netlib_adapter)

    foreach(type s d c z)
        add_test(NAME netlib_${type}
            COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" $<TARGET_FILE:netlib_adapter> ${type})
        set_tests_properties(netlib_${type} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
        cupel_test_environment(netlib_${type})
    endforeach()
endif()
