add_executable(twins_host host.c)
target_link_libraries(twins_host PRIVATE cupel_device)
set_target_properties(twins_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
