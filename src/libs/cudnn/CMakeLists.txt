file(GLOB sources CONFIGURE_DEPENDS *.c kernels/*.cu)
cupel_cuda_library(cudnn 9 ${sources})
