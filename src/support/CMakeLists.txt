cupel_component(support)
set_source_files_properties(settings.c PROPERTIES
    COMPILE_DEFINITIONS "CUPEL_BUILD_CLANG=\"${CUPEL_CLANG}\"")
target_link_libraries(cupel_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
