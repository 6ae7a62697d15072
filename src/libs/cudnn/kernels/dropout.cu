// Dropout. A draw depends on the seed, the element and a count of calls that lives on the device,
// so each replay of a graph gets a new mask.
#include "libs/cudnn/kernels/elements.cuh"

#include <curand_philox4x32_x.h>

namespace
{

__global__ void set_state(DropoutState *state, DropoutState value)
{
    if (threadIdx.x == 0)
        *state = value;
}

__global__ void count_call(DropoutState *state)
{
    if (threadIdx.x == 0 && ++state->calls[0] == 0)
        state->calls[1]++;
}

// A thread to a byte of the mask.
__global__ void draw_mask(const DropoutState *state, float probability, unsigned char *mask,
                          unsigned size)
{
    unsigned byte = own_item(), bits = 0;
    if (byte >= size)
        return;
    auto keeps = [&](unsigned word) { return unsigned((word >> 8) * 0x1p-24f >= probability); };
    for (unsigned half = 0; half < 2; half++) {
        uint4 words = curand_Philox4x32_10({byte, half, state->calls[0], state->calls[1]},
                                           {state->seed[0], state->seed[1]});
        bits = bits << 4 | keeps(words.x) << 3 | keeps(words.y) << 2 | keeps(words.z) << 1 |
               keeps(words.w);
    }
    mask[byte] = bits;
}

template <class R> __global__ void apply_mask(Layer layer, Scalar gain, const unsigned char *mask)
{
    unsigned i = own_item();
    if (i < layer.lines.count)
        store(layer.y.array, offset_of(layer.y.across, i),
              mask[i / 8] >> i % 8 & 1 ? number<R>(gain) * element<R>(layer.x, i) : R(0));
}

} // namespace

void queue_dropout_seed(Steps *steps, DropoutState *state, unsigned long long seed)
{
    step(steps, set_state, 1, state, {{unsigned(seed), unsigned(seed >> 32)}, {0, 0}});
}

void queue_dropout(Steps *steps, const Layer *layer, float probability, DropoutState *state,
                   unsigned char *mask)
{
    unsigned count = layer->lines.count, size = divide_up(count, 8);
    if (state) {
        step(steps, draw_mask, blocks_for(size), state, probability, mask, size);
        step(steps, count_call, 1, state);
    }
    double gain = probability < 1 ? 1 / (1 - double(probability)) : 0;
    step(steps, FOR_TYPE(apply_mask, layer->x.array), blocks_for(count), *layer,
         {gain, float(gain)}, mask);
}
