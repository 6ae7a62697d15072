cupel_unit_test(cpu_random_kernels SOURCES random_kernels.c program.c interpreter.c run.c
    LIBRARIES cupel_mslc cupel_device_cpu)
cupel_unit_test(cpu_kernels SOURCES kernels.c run.c LIBRARIES cupel_mslc cupel_device_cpu)
