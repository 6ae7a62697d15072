// Callbacks, in libcufft_static. This is relocatable device code, which the user's device link
// joins to the routines. Each runs in a kernel of its own, before or after the passes.
#include "libs/common/device.cuh"

extern "C" {
#include "libs/cufft/plan.h"
}

namespace
{

constexpr unsigned BlockSize = 256;

template <class T, bool stores>
__global__ void fft_callback(Callback callback, Array array, T *copy, unsigned count)
{
    unsigned rest = blockIdx.x * BlockSize + threadIdx.x;
    if (rest >= count)
        return;
    size_t offset = 0;
    UNROLLED_FOR (i, DIMENSIONS) {
        unsigned extent = array.extents[LAST_AXIS - i];
        offset += rest % extent * array.strides[LAST_AXIS - i];
        rest /= extent;
    }
    if constexpr (stores)
        reinterpret_cast<void (*)(void *, size_t, T, void *, void *)>(callback.routine)(
            array.data, offset, copy[offset], callback.information, nullptr);
    else
        copy[offset] = reinterpret_cast<T (*)(void *, size_t, void *, void *)>(callback.routine)(
            array.data, offset, callback.information, nullptr);
}

template <class T, bool stores>
cudaError_t run(const Callback *callback, const Array *array, void *copy, cudaStream_t stream)
{
    unsigned count = 1;
    for (uint64_t extent : array->extents)
        count *= extent;
    return launch(fft_callback<T, stores>,
                  {unsigned(divide_up(count, BlockSize)), BlockSize, stream}, *callback, *array,
                  static_cast<T *>(copy), count);
}

// By cufftXtCallbackType.
constexpr decltype(Callback::run) runners[] = {
    run<cufftComplex, false>,    run<cufftDoubleComplex, false>, run<cufftReal, false>,
    run<cufftDoubleReal, false>, run<cufftComplex, true>,        run<cufftDoubleComplex, true>,
    run<cufftReal, true>,        run<cufftDoubleReal, true>};

} // namespace

cufftResult cufftXtSetCallback(cufftHandle handle, void **routine, cufftXtCallbackType type,
                               void **information)
{
    Plan *plan = plan_find_made(handle);
    Callback *callback = plan ? plan_callback(plan, type) : nullptr;
    if (!callback)
        return plan ? CUFFT_INVALID_TYPE : CUFFT_INVALID_PLAN;
    if (!routine || !*routine)
        return CUFFT_INVALID_VALUE;
    *callback = {*routine, information ? *information : nullptr, runners[type]};
    return CUFFT_SUCCESS;
}
