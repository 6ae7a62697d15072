# Products and triangular solves are libcublas's, and a sparse matrix's description is libcusparse's.
file(GLOB sources CONFIGURE_DEPENDS *.c sparse/*.c kernels/*.cu)
cupel_cuda_library(cusolver 12 ${sources})
target_link_libraries(cusolver PRIVATE cublas cusparse)
