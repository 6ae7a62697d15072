/* Sobol's quasirandom sequences, in Gray code order. A state is one dimension. */
#ifndef CUPEL_CURAND_SOBOL_H
#define CUPEL_CURAND_SOBOL_H

namespace __cupel
{
template <class Word> __CUPEL_RANDOM Word sobol_point(const Word *directions, Word index)
{
    Word point = 0;
    for (Word code = index ^ index >> 1; code; code &= code - 1)
        point ^= directions[__builtin_ctzll(code)];
    return point;
}

/* Which direction leads from a point to the next. The last point leads back to the first. */
template <class Word> __CUPEL_RANDOM int sobol_turn(Word index)
{
    return __builtin_ctzll(~index | Word(1) << (8 * sizeof index - 1));
}

template <class State, class Word>
__CUPEL_RANDOM void sobol_start(State *state, const Word *directions, Word scramble, Word index)
{
    for (unsigned bit = 0; bit < 8 * sizeof index; bit++)
        state->direction_vectors[bit] = directions[bit];
    state->i = index;
    state->c = scramble;
    state->x = scramble ^ sobol_point(directions, index);
}
} // namespace __cupel

/* clang-format off */
#define __CUPEL_SOBOL_STATE(State, Word, bits) \
    typedef struct State { Word i, x, c, direction_vectors[bits]; } State##_t; \
    __CUPEL_RANDOM Word curand(State *state) \
    { \
        Word point = state->x; \
        state->x ^= state->direction_vectors[__cupel::sobol_turn(state->i++)]; \
        return point; \
    } \
    __CUPEL_RANDOM void skipahead(Word count, State *state) \
    { state->x = state->c ^ __cupel::sobol_point(state->direction_vectors, state->i += count); }
#define __CUPEL_SOBOL(Word, bits) \
    __CUPEL_SOBOL_STATE(curandStateSobol##bits, Word, bits) \
    __CUPEL_SOBOL_STATE(curandStateScrambledSobol##bits, Word, bits) \
    __CUPEL_RANDOM void curand_init(const Word *directions, Word offset, curandStateSobol##bits *state) \
    { __cupel::sobol_start<curandStateSobol##bits, Word>(state, directions, 0, offset); } \
    __CUPEL_RANDOM void curand_init(const Word *directions, Word scramble, Word offset, curandStateScrambledSobol##bits *state) \
    { __cupel::sobol_start(state, directions, scramble, offset); }
__CUPEL_SOBOL(unsigned int, 32)
__CUPEL_SOBOL(unsigned long long, 64)
/* clang-format on */

#endif
