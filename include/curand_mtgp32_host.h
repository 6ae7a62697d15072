/* Sets up MTGP32 states for kernels. */
#ifndef CUPEL_CURAND_MTGP32_HOST_H
#define CUPEL_CURAND_MTGP32_HOST_H

#include "curand_kernel.h"

/* Every state has the same parameters, which are built in, so there is nothing to pass. */
#define mtgp32dc_params_fast_11213 (static_cast<mtgp32_params_fast_t *>(nullptr))

inline curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t *,
                                                mtgp32_kernel_params_t *constants)
{
    const mtgp32_kernel_params_t none = {};
    return cudaMemcpy(constants, &none, sizeof none, cudaMemcpyHostToDevice) == cudaSuccess
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_INITIALIZATION_FAILED;
}

inline curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t *states,
                                                  mtgp32_params_fast_t *,
                                                  mtgp32_kernel_params_t *constants, int count,
                                                  unsigned long long seed)
{
    for (int i = 0; i < count; i++) {
        curandStateMtgp32_t state = {};
        state.pIdx = i;
        state.k = constants;
        __cupel::Mtgp32::seed(state.s, 1, seed, unsigned(i));
        if (cudaMemcpy(&states[i], &state, sizeof state, cudaMemcpyHostToDevice) != cudaSuccess)
            return CURAND_STATUS_INITIALIZATION_FAILED;
    }
    return CURAND_STATUS_SUCCESS;
}

#endif
