// What the pseudorandom and the quasirandom kernels share: the kinds of output, and launching.
#ifndef CUPEL_LIBS_CURAND_OUTPUTS_CUH
#define CUPEL_LIBS_CURAND_OUTPUTS_CUH

#include "libs/common/device.cuh"
#include "libs/curand/kernels.h"

#include <curand_kernel.h>
#include <type_traits>

constexpr unsigned BlockSize = 128;

template <Output output>
constexpr bool is_uniform = output == OUTPUT_UNIFORM || output == OUTPUT_UNIFORM_DOUBLE;
template <Output output>
constexpr bool is_logarithmic = output == OUTPUT_LOG_NORMAL || output == OUTPUT_LOG_NORMAL_DOUBLE;
template <Output output>
constexpr bool is_normal =
    output == OUTPUT_NORMAL || output == OUTPUT_NORMAL_DOUBLE || is_logarithmic<output>;
template <Output output>
constexpr bool is_double = output == OUTPUT_UNIFORM_DOUBLE || output == OUTPUT_NORMAL_DOUBLE ||
                           output == OUTPUT_LOG_NORMAL_DOUBLE;

template <Output output, class Word = unsigned>
using Value =
    std::conditional_t<output == OUTPUT_BITS, Word,
                       std::conditional_t<output == OUTPUT_POISSON, unsigned,
                                          std::conditional_t<is_double<output>, double, float>>>;

// Gives a standard normal variate the request's mean and deviation, and passes anything else.
template <Output output, class T> BOTH T shaped(T value, const Request &request)
{
    if constexpr (is_normal<output>)
        value = fma(value, T(request.deviation), T(request.mean));
    if constexpr (is_logarithmic<output>)
        value = exp(value);
    return value;
}

template <Output output, class State> BOTH auto draw_one(State *state, const Request &request)
{
    if constexpr (output == OUTPUT_BITS)
        return curand(state);
    else if constexpr (output == OUTPUT_POISSON)
        return curand_poisson(state, request.mean);
    else if constexpr (output == OUTPUT_UNIFORM)
        return curand_uniform(state);
    else if constexpr (output == OUTPUT_UNIFORM_DOUBLE)
        return curand_uniform_double(state);
    else if constexpr (is_double<output>)
        return shaped<output>(curand_normal_double(state), request);
    else
        return shaped<output>(curand_normal(state), request);
}

// Calls `use` with the output as a compile-time constant.
template <Output first = OUTPUT_BITS, class Use> cudaError_t with_output(Output output, Use use)
{
    if constexpr (first != OUTPUT_POISSON)
        if (output != first)
            return with_output<Output(first + 1)>(output, use);
    return use(std::integral_constant<Output, first>());
}

template <class Task>
__global__ __launch_bounds__(BlockSize) void for_each_thread(Task task, unsigned count)
{
    unsigned thread = blockIdx.x * BlockSize + threadIdx.x;
    if (thread < count)
        task(thread);
}

template <class Task> cudaError_t run(const Streams &streams, unsigned count, Task task)
{
    if (streams.on_host) {
        for (unsigned thread = 0; thread < count; thread++)
            task(thread);
        return cudaSuccess;
    }
    return launch(for_each_thread<Task>,
                  {unsigned(divide_up(count, BlockSize)), BlockSize, streams.queue}, task, count);
}

#endif
