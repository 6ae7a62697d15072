# Unmodified clients of the driver API and NVRTC, pointed at the toolkit as docs/clients.md says.
set(pycuda "${CMAKE_CURRENT_BINARY_DIR}/pycuda")

# add_client_test(<name> <script> [NAME=set:value]...), on the cpu device and on Metal.
function(add_client_test client script)
    set(interpreter python3 -B)
    if(script MATCHES "\\.sh$")
        set(interpreter bash)
    endif()
    foreach(device cpu metal)
        set(name client_${client}.${device})
        set(wrapper "")
        if(device STREQUAL metal AND NOT APPLE)
            set(wrapper "${PROJECT_SOURCE_DIR}/tests/with-metal-standin")
        endif()
        add_test(NAME ${name} COMMAND ${wrapper} ${interpreter} "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
        cupel_test_environment(${name})
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS ${device})
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
            CUPEL_DEVICE=set:${device} CUPEL_TRACE=set:1 "CUPEL_STANDIN_BUILD=set:${PROJECT_BINARY_DIR}"
            "CUDA_PATH=set:${CUPEL_TOOLKIT}" CUDA_HOME=unset:
            "LD_LIBRARY_PATH=set:${CUPEL_TOOLKIT}/lib" "DYLD_LIBRARY_PATH=set:${CUPEL_TOOLKIT}/lib"
            ${ARGN})
    endforeach()
endfunction()

add_client_test(tinygrad_ptx test_tinygrad.py DEV=set:CUDA:PTX CACHELEVEL=set:0 PARALLEL=set:0
    "CUDA_PATH=set:${CUPEL_TOOLKIT}/lib")
add_client_test(tinygrad_nvrtc test_tinygrad.py DEV=set:CUDA CACHELEVEL=set:0 PARALLEL=set:0)
add_client_test(cuda_python test_cuda_python.py)
add_client_test(ruby_gem ruby_gem.sh LD_LIBRARY_PATH=unset: DYLD_LIBRARY_PATH=unset:)

add_test(NAME client_pycuda.build COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/build_pycuda.sh" "${pycuda}")
cupel_test_environment(client_pycuda.build)
set_tests_properties(client_pycuda.build PROPERTIES FIXTURES_SETUP pycuda TIMEOUT 1800)
add_client_test(pycuda test_pycuda.py "PYTHONPATH=set:${pycuda}/packages" PYCUDA_DISABLE_CACHE=set:1)
set_tests_properties(client_pycuda.cpu client_pycuda.metal PROPERTIES FIXTURES_REQUIRED pycuda)
