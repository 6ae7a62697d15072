# What every folder's CMakeLists.txt builds on.
set(CUPEL_TOOLKIT "${PROJECT_BINARY_DIR}/toolkit")
option(CUPEL_WERROR "Treat compiler warnings as errors" OFF)

add_compile_options(-Wall -Wextra)
add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE "CUPEL_VERSION=\"${PROJECT_VERSION}\"")
include_directories("${PROJECT_SOURCE_DIR}/src")

# Adds each of the given folders, and each folder directly in it, that has a CMakeLists.txt.
function(cupel_add_subdirectories)
    foreach(parent IN LISTS ARGN)
        file(GLOB lists CONFIGURE_DEPENDS "${parent}/CMakeLists.txt" "${parent}/*/CMakeLists.txt")
        foreach(list IN LISTS lists)
            get_filename_component(folder "${list}" DIRECTORY)
            add_subdirectory("${folder}")
        endforeach()
    endforeach()
endfunction()

# The static library cupel_<name>, from the given sources or else every C file below this folder.
function(cupel_component name)
    set(sources ${ARGN})
    if(NOT sources)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    endif()
    add_library(cupel_${name} STATIC ${sources})
    target_compile_options(cupel_${name} PRIVATE $<$<BOOL:${CUPEL_WERROR}>:-Werror>)
endfunction()

# A cmocka program, run as one test: cupel_unit_test(<name> SOURCES ... LIBRARIES ...).
function(cupel_unit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    find_library(CUPEL_CMOCKA cmocka)
    find_path(CUPEL_CMOCKA_INCLUDE cmocka.h)
    if(NOT CUPEL_CMOCKA)
        # The toolkit builds without cmocka, but the tests must not pass without it.
        add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E cat "cmocka is not installed")
        return()
    endif()
    add_executable(test_${name} EXCLUDE_FROM_ALL ${test_SOURCES})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_include_directories(test_${name} SYSTEM PRIVATE "${CUPEL_CMOCKA_INCLUDE}")
    target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} "${CUPEL_CMOCKA}")
    add_dependencies(test_programs test_${name})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    cupel_test_environment(${name})
endfunction()

# Points a test at the toolkit in the build tree, and at a kernel cache of the tests' own. What
# it prints must not depend on how busy the machine is.
function(cupel_test_environment name)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        "PATH=path_list_prepend:${CUPEL_TOOLKIT}/bin"
        "CUPEL_ROOT=set:${CUPEL_TOOLKIT}"
        "CUPEL_COMPILE_NOTICE=set:0"
        "CUPEL_CACHE_DIR=set:${PROJECT_BINARY_DIR}/test-cache")
endfunction()

# Everything that only the tests need.
add_custom_target(test_programs)
