file(GLOB sources CONFIGURE_DEPENDS *.c kernels/*.cu)
cupel_cuda_library(cublas 13 ${sources})
