# The files and links by which build systems recognise a CUDA toolkit.
function(toolkit_link name target)
    get_filename_component(folder "${CUPEL_TOOLKIT}/${name}" DIRECTORY)
    file(MAKE_DIRECTORY "${folder}")
    file(CREATE_LINK "${target}" "${CUPEL_TOOLKIT}/${name}" SYMBOLIC)
endfunction()

set(suffix "${CMAKE_SHARED_LIBRARY_SUFFIX}")
# Some programs open the driver as libcuda.so.1 on every system.
foreach(name libcudart${suffix} libcuda${suffix} libcudart.so.13 libcuda.so.1)
    toolkit_link(lib/${name} libcupel${suffix})
endforeach()
toolkit_link(lib/stubs/libcuda${suffix} ../libcupel${suffix})
toolkit_link(lib64 lib)
if(NOT APPLE)
    string(REPLACE aarch64 sbsa processor "${CMAKE_SYSTEM_PROCESSOR}")
    toolkit_link(targets/${processor}-linux/lib ../../lib)
    toolkit_link(targets/${processor}-linux/include ../../include)
endif()

# Builds name these libraries, whose work is done elsewhere. CMake names librt on macOS too.
set(placeholders cudadevrt culibos)
if(APPLE)
    list(APPEND placeholders rt)
endif()
foreach(name IN LISTS placeholders)
    # Apple's linker refuses an archive without symbols.
    file(CONFIGURE OUTPUT ${name}.c CONTENT "const char __cupel_lib${name} = 0;\n")
    add_library(cupel_lib${name} STATIC "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
    set_target_properties(cupel_lib${name} PROPERTIES OUTPUT_NAME ${name}
        ARCHIVE_OUTPUT_DIRECTORY "${CUPEL_TOOLKIT}/lib")
endforeach()

file(CONFIGURE OUTPUT "${CUPEL_TOOLKIT}/nvvm/libdevice/README" CONTENT
    "CMake looks for this folder. The device library is lib/cupel/devlib.bc.\n")
file(CONFIGURE OUTPUT "${CUPEL_TOOLKIT}/version.json" CONTENT
    "{\"cuda\": {\"name\": \"cupel ${PROJECT_VERSION}\", \"version\": \"13.0.88\"}}\n")
file(CONFIGURE OUTPUT "${CUPEL_TOOLKIT}/version.txt" CONTENT "CUDA Version 13.0.88\n")

foreach(library cuda cudart)
    foreach(name ${library} ${library}-13.0)
        configure_file(library.pc.in "${CUPEL_TOOLKIT}/lib/pkgconfig/${name}.pc" @ONLY)
    endforeach()
endforeach()

foreach(file packaging/install packaging/uninstall LICENSE NOTICE)
    get_filename_component(name "${file}" NAME)
    configure_file("${PROJECT_SOURCE_DIR}/${file}" "${CUPEL_TOOLKIT}/share/cupel/${name}" COPYONLY)
endforeach()
