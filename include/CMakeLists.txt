# Copies the public headers into the toolkit, as the target cupel_headers.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(FILTER headers EXCLUDE REGEX "CMakeLists.txt$|(^|/)\\.")
foreach(header IN LISTS headers)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/${header}")
    set(copy "${CUPEL_TOOLKIT}/include/${header}")
    add_custom_command(OUTPUT "${copy}" DEPENDS "${source}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${copy}")
    list(APPEND copies "${copy}")
endforeach()
add_custom_target(cupel_headers ALL DEPENDS ${copies})
