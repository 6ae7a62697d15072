cupel_unit_test(device_printf SOURCES print.c "${PROJECT_SOURCE_DIR}/src/runtime/services/print.c"
    LIBRARIES cupel_support)
