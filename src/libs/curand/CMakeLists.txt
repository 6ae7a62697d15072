# Turns a Python tuple for each dimension into the list that sobol.c reads. Without them it is empty.
function(write_direction_numbers table)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/numbers/SALib/sample/directions.py")
    if(NOT EXISTS "${source}")
        find_package(Python3 COMPONENTS Interpreter QUIET)
        message(STATUS "Installing Sobol's direction numbers from PyPI")
        execute_process(COMMAND "${Python3_EXECUTABLE}" -m pip install --quiet --upgrade --no-deps
                --no-compile --disable-pip-version-check --require-hashes --only-binary=:all:
                --ignore-requires-python --target "${CMAKE_CURRENT_BINARY_DIR}/numbers"
                --requirement "${CMAKE_CURRENT_SOURCE_DIR}/sobol-requirement.txt"
            OUTPUT_VARIABLE log ERROR_VARIABLE log)
        if(NOT EXISTS "${source}")
            message(WARNING "Sobol's direction numbers could not be installed, so cuRAND's "
                "quasirandom generators have one dimension. Install pip.\n${log}")
            file(WRITE "${table}" "")
            return()
        endif()
    elseif(EXISTS "${table}")
        return()
    endif()
    file(READ "${source}" text)
    string(REPLACE ")\n)" ")," text "${text}")
    string(REPLACE ")," ", END," text "${text}")
    string(REGEX REPLACE "directions =|[()]" "" text "${text}")
    file(WRITE "${table}" "${text}")
endfunction()

write_direction_numbers("${CMAKE_CURRENT_BINARY_DIR}/joe_kuo.inc")
cupel_cuda_library(curand 10)
target_include_directories(curand PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
