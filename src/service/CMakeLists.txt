cupel_component(service cache.c client.c connection.c identity.c precompiled.c profile_log.c
    protocol.c sanitizing.c)
set_source_files_properties(identity.c PROPERTIES
    COMPILE_DEFINITIONS "CUPEL_LLVM_LIBRARY=\"${CUPEL_LLVM_LIBRARY}\"")
target_link_libraries(cupel_service PUBLIC cupel_image cupel_support)

cupel_component(service_server server.c)
target_link_libraries(cupel_service_server PUBLIC cupel_service cupel_compiler cupel_mslc)
