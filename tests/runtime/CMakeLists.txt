set(workload "${CMAKE_CURRENT_BINARY_DIR}/workload")
add_test(NAME runtime_workload.build
    COMMAND "${CUPEL_TOOLKIT}/bin/nvcc" -O1 "${CMAKE_CURRENT_SOURCE_DIR}/workload.cu" -o "${workload}")
set_tests_properties(runtime_workload.build PROPERTIES FIXTURES_SETUP runtime_workload)

add_test(NAME runtime_sharing COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/sharing.sh")
set_tests_properties(runtime_sharing PROPERTIES SKIP_RETURN_CODE 77)
cupel_test_environment(runtime_sharing)

add_test(NAME runtime_lockstep COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/lockstep.sh")
cupel_test_environment(runtime_lockstep)

foreach(name cache errors memory settings)
    add_test(NAME runtime_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${workload}")
    set_tests_properties(runtime_${name} PROPERTIES FIXTURES_REQUIRED runtime_workload TIMEOUT 900)
    cupel_test_environment(runtime_${name})
endforeach()

if(NOT APPLE)
    # The runtime once more, under ThreadSanitizer.
    add_library(cupel_sanitized SHARED EXCLUDE_FROM_ALL)
    foreach(part runtime device device_cpu device_metal device_nvidia)
        get_target_property(folder cupel_${part} SOURCE_DIR)
        get_target_property(sources cupel_${part} SOURCES)
        list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
        target_sources(cupel_sanitized PRIVATE ${sources})
    endforeach()
    target_include_directories(cupel_sanitized PRIVATE "${PROJECT_SOURCE_DIR}/include")
    target_compile_options(cupel_sanitized PRIVATE -fsanitize=thread -O1 -w)
    target_link_options(cupel_sanitized PRIVATE -fsanitize=thread)
    target_link_libraries(cupel_sanitized PRIVATE cupel_service cupel_image cupel_support m)
    set_target_properties(cupel_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_dependencies(test_programs cupel_sanitized)

    add_test(NAME runtime_threads
        COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/threads.sh" $<TARGET_FILE:cupel_sanitized>)
    set_tests_properties(runtime_threads PROPERTIES TIMEOUT 300)
    cupel_test_environment(runtime_threads)
endif()
