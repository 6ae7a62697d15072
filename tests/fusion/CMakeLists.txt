foreach(name cases random)
    add_test(NAME fusion_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
    cupel_test_environment(fusion_${name})
    set_property(TEST fusion_${name} APPEND PROPERTY ENVIRONMENT
        "CUPEL_STANDIN_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
