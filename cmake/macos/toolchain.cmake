# Cross-compiles for arm64 macOS 14 with zig, which carries Apple's C headers and libSystem stubs.
# There is no LLVM for macOS here, so nvcc and cupel link with its symbols left open; the runtime
# is complete.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER "${CMAKE_CURRENT_LIST_DIR}/zig" cc -target aarch64-macos.14.0)
set(CMAKE_CXX_COMPILER "${CMAKE_CURRENT_LIST_DIR}/zig" c++ -target aarch64-macos.14.0)
set(CMAKE_ASM_COMPILER ${CMAKE_C_COMPILER})
# zig turns assertions off when it optimises.
set(CMAKE_C_FLAGS_INIT -UNDEBUG)
find_program(CMAKE_AR NAMES llvm-ar-22 llvm-ar REQUIRED)
find_program(CMAKE_RANLIB NAMES llvm-ranlib-22 llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool-22 install_name_tool REQUIRED)
set(CUPEL_LLVM_LIBRARY "-Wl,-undefined,dynamic_lookup" CACHE STRING "")
