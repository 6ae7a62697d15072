cupel_cuda_library(nvJitLink 13)
