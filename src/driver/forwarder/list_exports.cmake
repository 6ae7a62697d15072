# Writes OUTPUT: a FORWARD line for each function of the runtime API that LIBRARY exports.
execute_process(COMMAND "${NM}" --extern-only --defined-only "${LIBRARY}"
    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] ${PREFIX}(cuda[A-Z]|__cuda|__cupel)[A-Za-z0-9_]*" functions "${symbols}")
list(TRANSFORM functions REPLACE "^ . ${PREFIX}(.*)" "FORWARD(\\1)\n")
list(JOIN functions "" lines)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "${lines}")
