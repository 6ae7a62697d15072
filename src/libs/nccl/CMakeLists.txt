cupel_cuda_library(nccl 2)
