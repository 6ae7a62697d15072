# The parts of `cupel surface` that come from the built libraries and from the sources.
find_program(CUPEL_PYTHON python3 REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(output "${CUPEL_TOOLKIT}/share/cupel/surface")
file(MAKE_DIRECTORY "${output}")

# Every shared library that a folder of src/libs defines.
set(libraries cupel_runtime nvrtc)
get_property(folders DIRECTORY ../libs PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS folders)
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL SHARED_LIBRARY)
            list(APPEND libraries ${target})
        endif()
    endforeach()
endforeach()
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)

set(pages runtime driver nvrtc libraries)
list(TRANSFORM pages REPLACE ".+" "${output}/\\0.md")
add_custom_command(OUTPUT ${pages} DEPENDS functions.py ${libraries} VERBATIM
    COMMAND "${CUPEL_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/functions.py" "${CUPEL_LLVM_BIN}/llvm-nm"
        "${output}" ${files})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../*.c ../*.h)
add_custom_command(OUTPUT "${output}/diagnostics.md" DEPENDS messages.py ${sources} VERBATIM
    COMMAND "${CUPEL_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/messages.py" "${PROJECT_SOURCE_DIR}/src"
        "${output}/diagnostics.md")

add_custom_target(surface ALL DEPENDS ${pages} "${output}/diagnostics.md")
