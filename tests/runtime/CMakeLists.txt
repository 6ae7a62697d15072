set(workload "${CMAKE_CURRENT_BINARY_DIR}/workload")
add_test(NAME runtime_workload.build
    COMMAND "${CUPEL_TOOLKIT}/bin/nvcc" -O1 "${CMAKE_CURRENT_SOURCE_DIR}/workload.cu" -o "${workload}")
set_tests_properties(runtime_workload.build PROPERTIES FIXTURES_SETUP runtime_workload)

add_test(NAME runtime_sharing COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/sharing.sh")
set_tests_properties(runtime_sharing PROPERTIES SKIP_RETURN_CODE 77)
cupel_test_environment(runtime_sharing)

foreach(name cache errors memory settings)
    add_test(NAME runtime_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" "${workload}")
    set_tests_properties(runtime_${name} PROPERTIES FIXTURES_REQUIRED runtime_workload TIMEOUT 900)
    cupel_test_environment(runtime_${name})
endforeach()
