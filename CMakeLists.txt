cmake_minimum_required(VERSION 3.25)
project(cupel VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions guard our own invariants, so they stay on.
set(CMAKE_C_FLAGS_RELEASE "-O2")

find_package(Threads REQUIRED)
include(cmake/llvm.cmake)
include(cmake/components.cmake)

cupel_add_subdirectories(include src bench)
enable_testing()
cupel_add_subdirectories(tests)
