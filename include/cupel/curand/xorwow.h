/* Marsaglia's XORWOW: a 160-bit shift register, plus a counter. Sequences are 2^67 apart. */
#ifndef CUPEL_CURAND_XORWOW_H
#define CUPEL_CURAND_XORWOW_H

typedef struct curandStateXORWOW {
    unsigned int d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace __cupel
{
struct Xorwow {
    static const unsigned increment = 362437;

    static __CUPEL_RANDOM void shift(unsigned (&v)[5])
    {
        unsigned t = v[0] ^ v[0] >> 2;
        v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
        v[4] ^= v[4] << 4 ^ t ^ t << 1;
    }

    /* The sum of those of the next 160 states that the polynomial picks. */
    static __CUPEL_RANDOM void jump(unsigned (&v)[5], const unsigned *polynomial)
    {
        unsigned sum[5] = {};
        for (int word = 0; word < 5; word++)
            for (unsigned bits = polynomial[word], left = 32; left; left--, bits >>= 1) {
                for (int i = 0; i < 5; i++)
                    sum[i] ^= v[i] & (0 - (bits & 1));
                shift(v);
            }
        for (int i = 0; i < 5; i++)
            v[i] = sum[i];
    }

    /* One jump for each hexadecimal digit of the distance. */
    static __CUPEL_RANDOM void skip(unsigned (&v)[5], unsigned long long distance,
                                    bool in_sequences)
    {
        static const unsigned jumps[2 * 16][15][5] = {
#include "xorwow_jumps.def"
        };
        for (int place = in_sequences ? 16 : 0; distance; place++, distance >>= 4)
            if (distance & 15)
                jump(v, jumps[place][(distance & 15) - 1]);
    }
};
} // namespace __cupel

__CUPEL_RANDOM unsigned int curand(curandStateXORWOW_t *state)
{
    __cupel::Xorwow::shift(state->v);
    state->d += __cupel::Xorwow::increment;
    return state->v[4] + state->d;
}

__CUPEL_RANDOM void skipahead(unsigned long long count, curandStateXORWOW_t *state)
{
    __cupel::Xorwow::skip(state->v, count, false);
    state->d += __cupel::Xorwow::increment * unsigned(count);
}

__CUPEL_RANDOM void skipahead_sequence(unsigned long long count, curandStateXORWOW_t *state)
{
    __cupel::Xorwow::skip(state->v, count, true);
}

__CUPEL_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                unsigned long long offset, curandStateXORWOW_t *state)
{
    unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573;
    unsigned high = (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
    curandStateXORWOW_t seeded = {
        6615241 + high + low,
        {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
        0,
        0,
        0,
        0};
    skipahead_sequence(sequence, &seeded);
    skipahead(offset, &seeded);
    *state = seeded;
}

#endif
