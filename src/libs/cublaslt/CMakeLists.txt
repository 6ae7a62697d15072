# The kernels are libcublas's.
cupel_cuda_library(cublasLt 13)
target_link_libraries(cublasLt PRIVATE cublas)
