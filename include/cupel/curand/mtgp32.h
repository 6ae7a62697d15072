/* Saito and Matsumoto's Mersenne Twister for graphics processors, of period 2^11213 - 1. The
 * threads of a block, up to 256 of them, share a state and draw together. All states use the first
 * of the authors' parameter sets, and differ by their seeds. */
#ifndef CUPEL_CURAND_MTGP32_H
#define CUPEL_CURAND_MTGP32_H

#define MTGP32_STATE_SIZE 1024
#define MTGP32_STATE_MASK 1023
#define CURAND_NUM_MTGP32_PARAMS 200

typedef struct mtgp32_params_fast mtgp32_params_fast_t;

/* Programs allocate one of these, though the parameters are built in. */
typedef struct mtgp32_kernel_params {
    unsigned int unused;
} mtgp32_kernel_params_t;

typedef struct curandStateMtgp32 {
    unsigned int s[MTGP32_STATE_SIZE];
    int offset, pIdx;
    mtgp32_kernel_params_t *k;
} curandStateMtgp32_t;

namespace __cupel
{
struct Mtgp32 {
    static const unsigned words = 351, middle = 88;

    static __CUPEL_RANDOM unsigned combine(unsigned choice, unsigned a, unsigned b, unsigned c,
                                           unsigned d)
    {
        return (choice & 1 ? a : 0) ^ (choice & 2 ? b : 0) ^ (choice & 4 ? c : 0) ^
               (choice & 8 ? d : 0);
    }

    /* The word that comes `words` after `first`; `third` is `middle` after it. */
    static __CUPEL_RANDOM unsigned twist(unsigned first, unsigned second, unsigned third)
    {
        unsigned x = (first & 0xfff80000) ^ second, y = x ^ x << 19 ^ third >> 5;
        return y ^ combine(y, 0xaba4d62c, 0xbb076f87, 0x22000000, 0x000095ba);
    }

    static __CUPEL_RANDOM unsigned temper(unsigned word, unsigned before_third)
    {
        unsigned t = before_third ^ before_third >> 16;
        return word ^ combine(t ^ t >> 8, 0x06100000, 0x25d80000, 0x282c0000, 0x3302de00);
    }

    static __CUPEL_RANDOM void seed(unsigned *state, unsigned stride, unsigned long long seed,
                                    unsigned stream)
    {
        const unsigned hidden = 0x22000000 ^ 0x95baU << 16, sum = hidden + (hidden >> 16);
        const unsigned filler = (sum + (sum >> 8)) % 256 * 0x01010101;
        unsigned word = unsigned(seed ^ seed >> 32) + stream + 1;
        for (unsigned i = 0; i < words; i++) {
            state[i * stride] = word;
            word = (i ? filler : hidden) ^ (1812433253 * (word ^ word >> 30) + i + 1);
        }
    }
};
} // namespace __cupel

#ifdef __CUDACC__
/* The draw of the thread at `index` among the `count` that share the state. */
__device__ inline unsigned int curand_mtgp32_specific(curandStateMtgp32_t *state, unsigned index,
                                                      unsigned count)
{
    using __cupel::Mtgp32;
    unsigned *s = state->s, at = state->offset + index;
    unsigned word = Mtgp32::twist(s[at & MTGP32_STATE_MASK], s[(at + 1) & MTGP32_STATE_MASK],
                                  s[(at + Mtgp32::middle) & MTGP32_STATE_MASK]);
    s[(at + Mtgp32::words) & MTGP32_STATE_MASK] = word;
    word = Mtgp32::temper(word, s[(at + Mtgp32::middle - 1) & MTGP32_STATE_MASK]);
    __syncthreads();
    if (index == 0)
        state->offset = (at + count) & MTGP32_STATE_MASK;
    __syncthreads();
    return word;
}

__device__ inline unsigned int curand(curandStateMtgp32_t *state)
{
    return curand_mtgp32_specific(
        state, (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
        blockDim.x * blockDim.y * blockDim.z);
}

/* In [1, 2). */
__device__ inline float curand_mtgp32_single(curandStateMtgp32_t *state)
{
    return __uint_as_float(curand(state) >> 9 | 0x3f800000);
}
#endif

#endif
