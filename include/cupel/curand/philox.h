/* Philox4x32-10, of Salmon, Moraes, Dror and Shaw: each value of a 128-bit counter is enciphered
 * into four numbers. The counter's high half is the sequence. */
#ifndef CUPEL_CURAND_PHILOX_H
#define CUPEL_CURAND_PHILOX_H

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned int STATE; /* how much of the output is used */
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

__CUPEL_RANDOM uint4 curand_Philox4x32_10(uint4 block, uint2 key)
{
#ifdef __CUDACC__
#pragma unroll
#endif
    for (int round = 0; round < 10; round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        unsigned long long first = 0xd2511f53ULL * block.x, second = 0xcd9e8d57ULL * block.z;
        block = make_uint4(unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second),
                           unsigned(first >> 32) ^ block.w ^ key.y, unsigned(first));
    }
    return block;
}

namespace __cupel
{
__CUPEL_RANDOM void advance(curandStatePhilox4_32_10_t *state, unsigned long long blocks,
                            unsigned long long sequences)
{
    uint4 &counter = state->ctr;
    unsigned long long low =
        (counter.x | static_cast<unsigned long long>(counter.y) << 32) + blocks;
    unsigned long long high =
        (counter.z | static_cast<unsigned long long>(counter.w) << 32) + sequences + (low < blocks);
    counter = make_uint4(unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32));
    state->output = curand_Philox4x32_10(counter, state->key);
}

__CUPEL_RANDOM unsigned element(uint4 block, unsigned index)
{
    return index & 2 ? (index & 1 ? block.w : block.z) : index & 1 ? block.y : block.x;
}
} // namespace __cupel

__CUPEL_RANDOM unsigned int curand(curandStatePhilox4_32_10_t *state)
{
    unsigned result = __cupel::element(state->output, state->STATE);
    state->STATE = (state->STATE + 1) & 3;
    if (state->STATE == 0)
        __cupel::advance(state, 1, 0);
    return result;
}

__CUPEL_RANDOM uint4 curand4(curandStatePhilox4_32_10_t *state)
{
    uint4 now = state->output;
    __cupel::advance(state, 1, 0);
    uint4 next = state->output;
    unsigned used = state->STATE;
    return make_uint4(__cupel::element(now, used),
                      __cupel::element(used < 3 ? now : next, used + 1),
                      __cupel::element(used < 2 ? now : next, used + 2),
                      __cupel::element(used < 1 ? now : next, used + 3));
}

__CUPEL_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10_t *state)
{
    unsigned used = state->STATE + unsigned(count & 3);
    state->STATE = used & 3;
    __cupel::advance(state, count / 4 + used / 4, 0);
}

__CUPEL_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10_t *state)
{
    __cupel::advance(state, 0, count);
}

__CUPEL_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                unsigned long long offset, curandStatePhilox4_32_10_t *state)
{
    *state = curandStatePhilox4_32_10_t();
    state->key = make_uint2(unsigned(seed), unsigned(seed >> 32));
    state->STATE = unsigned(offset & 3);
    __cupel::advance(state, offset / 4, sequence);
}

#endif
