# mslc uses the helpers over LLVM's C API too.
cupel_component(ir ir.c ir_edit.c analysis/cfg.c)
target_link_libraries(cupel_ir PUBLIC cupel_support cupel_llvm)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(REMOVE_ITEM sources ir.c ir_edit.c analysis/cfg.c)
cupel_component(compiler ${sources})
target_link_libraries(cupel_compiler PUBLIC cupel_image cupel_ir ${CMAKE_DL_LIBS})
