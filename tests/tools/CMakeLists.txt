file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    get_filename_component(name "${script}" NAME_WE)
    string(REPLACE test_ tools_ name ${name})
    add_test(NAME ${name} COMMAND python3 -B "${script}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT "CUPEL_STANDIN_BUILD=${PROJECT_BINARY_DIR}")
    cupel_test_environment(${name})
endforeach()
