# The test stands between the rewrites and the real proof, which it gets under another name.
set(proof "${PROJECT_SOURCE_DIR}/src/compiler/tensor/proof.c")
set_source_files_properties("${proof}" PROPERTIES COMPILE_DEFINITIONS refute=refute_for_real)
cupel_unit_test(tensor_proof SOURCES proof.c "${proof}" LIBRARIES cupel_compiler)

foreach(name explain choice)
    add_test(NAME tensor_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
    cupel_test_environment(tensor_${name})
    set_tests_properties(tensor_${name} PROPERTIES SKIP_RETURN_CODE 77
        ENVIRONMENT "CUPEL_STANDIN_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
