cupel_component(mslc_reflection reflection.c)
target_link_libraries(cupel_mslc_reflection PUBLIC cupel_support)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/reflection.c")
cupel_component(mslc ${sources})
target_link_libraries(cupel_mslc PUBLIC cupel_mslc_reflection cupel_llvm)
