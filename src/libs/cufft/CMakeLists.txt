cupel_cuda_library(cufft 12
    axis.c execute.c no_callbacks.c plan.c requests.c tables.c transform.c unsupported.c pass.cu)

if(NOT CMAKE_CROSSCOMPILING)
    get_target_property(sources cufft SOURCES)
    list(REMOVE_ITEM sources no_callbacks.c)
    cupel_kernel_object(callbacks "${CMAKE_CURRENT_SOURCE_DIR}/callbacks.cu" -rdc=true)
    add_library(cufft_static STATIC ${sources} "${callbacks}" $<TARGET_OBJECTS:cupel_library>)
    add_dependencies(cufft_static cufft)
    target_link_libraries(cufft_static PRIVATE cupel_library)
    set_target_properties(cufft_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib")
endif()
