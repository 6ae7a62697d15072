cupel_component(device device.c)
target_link_libraries(cupel_device PUBLIC cupel_support)

foreach(name cpu metal nvidia)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
    cupel_component(device_${name} ${sources})
    target_link_libraries(cupel_device_${name} PUBLIC cupel_device cupel_service m)
    target_link_libraries(cupel_device PUBLIC cupel_device_${name})
endforeach()
