# Products and triangular solves are libcublas's.
file(GLOB sources CONFIGURE_DEPENDS *.c sparse/*.c sparse/*.cu kernels/*.cu)
cupel_cuda_library(cusolver 12 ${sources})
target_link_libraries(cusolver PRIVATE cublas)
