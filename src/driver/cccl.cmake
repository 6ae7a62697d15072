# Puts NVIDIA's open-source CCCL (Thrust, CUB and libcu++) into the toolkit, unpatched.
set(CUPEL_CCCL "" CACHE PATH "A prefix where CCCL 3.0 is installed; by default PyPI's is fetched")

function(fetch_cccl destination)
    find_package(Python3 COMPONENTS Interpreter QUIET)
    message(STATUS "Installing CCCL from PyPI")
    # The package holds only headers, so this one build of it serves every system.
    execute_process(COMMAND "${Python3_EXECUTABLE}" -m pip install --quiet --upgrade --no-deps
            --no-compile --disable-pip-version-check --require-hashes --only-binary=:all:
            --platform manylinux2014_x86_64 --target "${destination}"
            --requirement "${CMAKE_CURRENT_SOURCE_DIR}/cccl-requirement.txt"
        RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
        message(WARNING "CCCL could not be installed, so Thrust, CUB and libcu++ are missing. "
            "Install pip, or set CUPEL_CCCL.\n${log}")
    endif()
endfunction()

function(add_cccl)
    set(prefix "${CUPEL_CCCL}")
    if(NOT prefix)
        set(prefix "${PROJECT_BINARY_DIR}/cccl/nvidia/cu13")
        if(NOT EXISTS "${prefix}/include")
            fetch_cccl("${PROJECT_BINARY_DIR}/cccl")
        endif()
    endif()
    find_path(headers thrust/version.h PATHS "${prefix}" PATH_SUFFIXES include/cccl include
        NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
    if(NOT headers)
        if(CUPEL_CCCL)
            message(FATAL_ERROR "CUPEL_CCCL: ${prefix} has no include/thrust/version.h")
        endif()
        return()
    endif()
    foreach(library cub cuda nv thrust)
        file(COPY "${headers}/${library}" DESTINATION "${CUPEL_TOOLKIT}/include/cccl")
    endforeach()
    foreach(package cccl cub libcudacxx thrust)
        if(EXISTS "${prefix}/lib/cmake/${package}")
            file(COPY "${prefix}/lib/cmake/${package}" DESTINATION "${CUPEL_TOOLKIT}/lib/cmake")
        endif()
    endforeach()
    file(GLOB licence "${PROJECT_BINARY_DIR}/cccl/*.dist-info/licenses/*")
    file(COPY ${licence} DESTINATION "${CUPEL_TOOLKIT}/include/cccl")
endfunction()

add_cccl()
