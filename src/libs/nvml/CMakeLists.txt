cupel_cuda_library(nvidia-ml 1)
