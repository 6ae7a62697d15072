file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cupel_runtime SHARED ${sources})
target_include_directories(cupel_runtime PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_options(cupel_runtime PRIVATE $<$<BOOL:${CUPEL_WERROR}>:-Werror>)
target_link_libraries(cupel_runtime PRIVATE cupel_device cupel_service cupel_image cupel_support m)
set_target_properties(cupel_runtime PROPERTIES
    OUTPUT_NAME cupel LIBRARY_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib")

if(NOT APPLE)
    # Its threads outlive a dlclose, and its own calls must not bind to NVIDIA's libraries.
    target_link_options(cupel_runtime PRIVATE LINKER:-z,nodelete LINKER:-z,defs LINKER:-Bsymbolic)
    # Programs that were linked against NVIDIA's runtime ask for this symbol version.
    file(CONFIGURE OUTPUT versions CONTENT "libcudart.so.13 { global: cuda*; __cuda*; };\n")
    target_link_options(cupel_runtime PRIVATE
        "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions")
endif()
