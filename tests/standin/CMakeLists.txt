# The stand-in takes the place of Apple's libraries, under their names, in build/standin.
if(APPLE)
    return()
endif()
set(folder "${PROJECT_BINARY_DIR}/standin")

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/core_graphics.c$")
add_library(standin MODULE ${sources})
add_library(standin_core_graphics MODULE core_graphics.c)
set_target_properties(standin PROPERTIES OUTPUT_NAME Metal)
set_target_properties(standin_core_graphics PROPERTIES OUTPUT_NAME CoreGraphics)
set_target_properties(standin standin_core_graphics PROPERTIES
    PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY "${folder}")

target_include_directories(standin PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(standin PRIVATE $<$<BOOL:${CUPEL_WERROR}>:-Werror>)
target_link_libraries(standin PRIVATE cupel_device_cpu cupel_mslc_reflection Threads::Threads)
target_link_options(standin PRIVATE LINKER:-z,defs LINKER:-z,nodelete)

file(MAKE_DIRECTORY "${folder}")
foreach(name libSystem.B.dylib libobjc.A.dylib Foundation IOKit)
    file(CREATE_LINK Metal "${folder}/${name}" SYMBOLIC)
endforeach()
