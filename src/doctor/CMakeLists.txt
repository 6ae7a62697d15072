cupel_component(doctor)
target_link_libraries(cupel_doctor PUBLIC cupel_device cupel_service)

file(GLOB probes CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/probes" probes/*)
foreach(probe IN LISTS probes)
    configure_file(probes/${probe} "${CUPEL_TOOLKIT}/lib/cupel/doctor/${probe}" COPYONLY)
endforeach()
