cupel_component(rtc_protocol protocol.c)
target_link_libraries(cupel_rtc_protocol PUBLIC cupel_support)

add_library(nvrtc SHARED nvrtc.c)
target_include_directories(nvrtc PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(nvrtc PRIVATE cupel_rtc_protocol)
set_target_properties(nvrtc PROPERTIES SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib")
if(NOT APPLE)
    # Programs that were linked against NVIDIA's library ask for this symbol version.
    file(CONFIGURE OUTPUT versions CONTENT "libnvrtc.so.13 { global: nvrtc*; local: *; };\n")
    target_link_options(nvrtc PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions")
endif()
