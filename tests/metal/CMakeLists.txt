add_test(NAME metal_tables COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_tables.py")
if(APPLE)
    return()
endif()

function(standin_environment name)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        "CUPEL_STANDIN_BUILD=set:${PROJECT_BINARY_DIR}"
        "LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/standin")
endfunction()

cupel_unit_test(standin_misuse SOURCES misuse.c raw.c scenario.c LIBRARIES cupel_device_metal)
cupel_unit_test(standin_behaviour SOURCES behaviour.c raw.c scenario.c LIBRARIES cupel_device_metal)
cupel_unit_test(metal_device SOURCES device.c scenario.c LIBRARIES cupel_device_metal)
foreach(name standin_misuse standin_behaviour metal_device)
    standin_environment(${name})
endforeach()

foreach(class Launches Failures Doctor)
    string(TOLOWER metal_${class} name)
    add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/programs.py" ${class})
    cupel_test_environment(${name})
    standin_environment(${name})
endforeach()
