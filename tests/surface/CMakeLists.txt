foreach(name listing reference)
    add_test(NAME surface_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
    cupel_test_environment(surface_${name})
endforeach()
