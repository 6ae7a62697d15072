cupel_component(rtc_protocol protocol.c)
target_link_libraries(cupel_rtc_protocol PUBLIC cupel_support)

add_library(nvrtc SHARED nvrtc.c)
target_include_directories(nvrtc PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(nvrtc PRIVATE $<$<BOOL:${CUPEL_WERROR}>:-Werror>)
target_link_libraries(nvrtc PRIVATE cupel_rtc_protocol cupel_service)
set_target_properties(nvrtc PROPERTIES SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib")
if(NOT APPLE)
    # Programs that were linked against NVIDIA's library ask for this symbol version.
    target_link_options(nvrtc PRIVATE LINKER:--default-symver)
endif()
