cupel_cuda_library(cusparse 12)
