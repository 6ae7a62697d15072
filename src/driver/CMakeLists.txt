include(layout.cmake)
include(cccl.cmake)
add_subdirectory(forwarder)

file(GLOB sources CONFIGURE_DEPENDS *.c inspect/*.c mend/*.c profile/*.c)
cupel_component(driver ${sources})
target_link_libraries(cupel_driver PUBLIC cupel_compiler cupel_device cupel_image cupel_llvm
    cupel_mslc cupel_rtc_protocol cupel_service_server)

foreach(program nvcc cupel compute-sanitizer)
    add_executable(${program} main/${program}.c)
    target_link_libraries(${program} PRIVATE cupel_driver)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/bin")
endforeach()
target_link_libraries(cupel PRIVATE cupel_doctor cupel_service_server)
