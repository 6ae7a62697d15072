# The CUDA libraries: host logic in C, and kernels in CUDA that the toolkit's own nvcc compiles.

cupel_component(library common/library.c common/steps.c)
target_include_directories(cupel_library PUBLIC "${PROJECT_SOURCE_DIR}/include")

# Compiles a file of kernels, with any further options, and names its object in `result`.
function(cupel_kernel_object result kernel)
    file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}/src/libs" "${kernel}")
    string(REPLACE "/" "-" object "${name}.o")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${object}")
    add_custom_command(OUTPUT "${object}"
        COMMAND "${CUPEL_TOOLKIT}/bin/nvcc" -O2 -std=c++17 -I "${PROJECT_SOURCE_DIR}/src"
            -Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics
            ${ARGN} -MD -MF "${object}.d" -c "${kernel}" -o "${object}"
        DEPENDS "${kernel}"
        DEPFILE "${object}.d"
        COMMENT "Building CUDA object ${name}"
        VERBATIM)
    set(${result} "${object}" PARENT_SCOPE)
endfunction()

# The shared library lib<name> with NVIDIA's ABI version, from the given sources or else every C
# and CUDA file in this folder. It exports what its public header declares.
function(cupel_cuda_library name version)
    set(sources ${ARGN})
    if(NOT sources)
        file(GLOB sources CONFIGURE_DEPENDS *.c *.cu)
    endif()
    set(kernels ${sources})
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
    list(FILTER kernels INCLUDE REGEX "\\.cu$")

    if(CMAKE_CROSSCOMPILING)
        # Kernels need an nvcc that runs here, so only the host logic is compiled.
        add_library(${name} STATIC ${sources})
    else()
        foreach(kernel IN LISTS kernels)
            get_filename_component(kernel "${kernel}" ABSOLUTE)
            cupel_kernel_object(object "${kernel}")
            list(APPEND sources "${object}")
        endforeach()
        add_library(${name} SHARED ${sources})
        add_dependencies(${name} nvcc devlib cupel_headers)
        set_target_properties(${name} PROPERTIES SOVERSION ${version} BUILD_WITH_INSTALL_RPATH ON
            LIBRARY_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib"
            INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
    endif()
    target_compile_options(${name} PRIVATE $<$<BOOL:${CUPEL_WERROR}>:-Werror>)
    target_link_libraries(${name} PRIVATE cupel_library cupel_runtime Threads::Threads m)
    if(NOT APPLE)
        # Programs built against NVIDIA's library ask for a symbol version named after the soname.
        target_link_options(${name} PRIVATE LINKER:-z,defs LINKER:--default-symver)
    endif()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
    get_filename_component(folder "${list}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()
