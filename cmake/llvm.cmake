# Finds LLVM 22. Sets CUPEL_CLANG and CUPEL_LLVM_BIN, and defines the target cupel_llvm.
find_program(CUPEL_LLVM_CONFIG NAMES llvm-config-22 llvm-config
    HINTS /opt/homebrew/opt/llvm@22/bin /opt/homebrew/opt/llvm/bin REQUIRED)

function(llvm_config variable option)
    execute_process(COMMAND "${CUPEL_LLVM_CONFIG}" ${option} OUTPUT_VARIABLE value
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(${variable} "${value}" PARENT_SCOPE)
endfunction()

llvm_config(llvm_version --version)
if(NOT llvm_version MATCHES "^22\\.")
    message(FATAL_ERROR "cupel needs LLVM 22, but ${CUPEL_LLVM_CONFIG} is ${llvm_version}")
endif()
llvm_config(CUPEL_LLVM_BIN --bindir)
llvm_config(llvm_include --includedir)
llvm_config(llvm_lib --libdir)
set(CUPEL_CLANG "${CUPEL_LLVM_BIN}/clang")
find_library(CUPEL_LLVM_LIBRARY NAMES LLVM-22 LLVM HINTS "${llvm_lib}" REQUIRED)

add_library(cupel_llvm INTERFACE)
target_include_directories(cupel_llvm SYSTEM INTERFACE "${llvm_include}")
target_link_libraries(cupel_llvm INTERFACE "${CUPEL_LLVM_LIBRARY}")
