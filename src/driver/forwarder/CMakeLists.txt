# libcudart_static.a, with a stub for each function that the shared runtime exports.
set(forwarded "${CMAKE_CURRENT_BINARY_DIR}/forwarded.def")
add_custom_command(OUTPUT "${forwarded}" DEPENDS cupel_runtime list_exports.cmake VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CUPEL_LLVM_BIN}/llvm-nm" "-DPREFIX=$<$<BOOL:${APPLE}>:_>"
        "-DLIBRARY=$<TARGET_FILE:cupel_runtime>" "-DOUTPUT=${forwarded}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/list_exports.cmake")

# The C compiler assembles the stubs, so the project needs no second language.
set_source_files_properties(stubs.S PROPERTIES LANGUAGE C OBJECT_DEPENDS "${forwarded}"
    COMPILE_OPTIONS "-xassembler-with-cpp")
add_library(cudart_static STATIC forwarder.c stubs.S "${forwarded}")
target_include_directories(cudart_static PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(cudart_static PRIVATE "CUPEL_BUILD_ROOT=\"${CUPEL_TOOLKIT}\""
    "CUPEL_RUNTIME=\"libcupel${CMAKE_SHARED_LIBRARY_SUFFIX}\""
    "CUPEL_RUNTIME_NAME=\"$<$<BOOL:${APPLE}>:@rpath/>libcupel${CMAKE_SHARED_LIBRARY_SUFFIX}\"")
set_target_properties(cudart_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib")
