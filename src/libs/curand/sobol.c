#include "libs/curand/sobol.h"

#include <curand.h>

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BITS = 64 };

/* For each dimension after the first: the inner coefficients of a primitive polynomial, as many odd
 * numbers as its degree, and END. */
#define END UINT32_MAX
static const uint32_t initial_numbers[] = {
#include "joe_kuo.inc"
    END};

/* Returns the next dimension's numbers. */
static const uint32_t *expand(const uint32_t *numbers, uint64_t vectors[BITS])
{
    uint32_t coefficients = *numbers++;
    int degree = 0;
    for (; numbers[degree] != END; degree++)
        vectors[degree] = (uint64_t)numbers[degree] << (BITS - 1 - degree);
    for (int bit = degree; bit < BITS; bit++) {
        vectors[bit] = vectors[bit - degree] ^ vectors[bit - degree] >> degree;
        for (int back = 1; back < degree; back++)
            vectors[bit] ^= coefficients >> (degree - 1 - back) & 1 ? vectors[bit - back] : 0;
    }
    return numbers + degree + 1;
}

/* SplitMix64's finaliser: fixed random bits for each use in each dimension. */
static uint64_t random_bits(unsigned dimension, int use)
{
    uint64_t bits = ((uint64_t)dimension * (BITS + 1) + (uint64_t)use + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static uint64_t scramble_constant(unsigned dimension)
{
    return random_bits(dimension, BITS);
}

/* Matousek's scrambling: each digit also flips a random choice of the lesser ones. */
static void scramble(unsigned dimension, uint64_t vectors[BITS])
{
    uint64_t flips[BITS];
    for (int digit = 0; digit < BITS; digit++)
        flips[digit] = random_bits(dimension, digit) & ((UINT64_C(1) << digit) - 1);
    for (int bit = 0; bit < BITS; bit++)
        for (uint64_t digits = vectors[bit]; digits; digits &= digits - 1)
            vectors[bit] ^= flips[__builtin_ctzll(digits)];
}

/* A narrow word is the top of the wide one. */
static void store(void *words, size_t word_size, size_t index, uint64_t word)
{
    if (word_size == sizeof word)
        ((uint64_t *)words)[index] = word;
    else
        ((uint32_t *)words)[index] = (uint32_t)(word >> 32);
}

bool sobol_fill(void *words, size_t word_size, unsigned dimensions, bool scrambled,
                bool with_constants)
{
    if (dimensions > 1 && initial_numbers[0] == END) {
        fputs("cupel: cuRAND was built without Sobol's direction numbers, so it has one dimension; "
              "see docs/curand.md\n",
              stderr);
        return false;
    }
    const uint32_t *numbers = initial_numbers;
    size_t index = 0;
    for (unsigned dimension = 0; dimension < dimensions; dimension++) {
        uint64_t vectors[BITS];
        if (dimension > 0)
            numbers = expand(numbers, vectors);
        for (int bit = 0; bit < BITS && dimension == 0; bit++)
            vectors[bit] = UINT64_C(1) << (BITS - 1 - bit);
        if (scrambled)
            scramble(dimension, vectors);
        for (size_t bit = 0; bit < 8 * word_size; bit++)
            store(words, word_size, index++, vectors[bit]);
        if (with_constants)
            store(words, word_size, index++, scrambled ? scramble_constant(dimension) : 0);
    }
    return true;
}

typedef enum { TABLE_PLAIN, TABLE_SCRAMBLED, TABLE_CONSTANTS, TABLE_COUNT } Table;

static curandStatus_t make_table(Table table, size_t word_size, void **made)
{
    void *words =
        calloc(SOBOL_DIMENSIONS, table == TABLE_CONSTANTS ? word_size : 8 * word_size * word_size);
    if (!words)
        return CURAND_STATUS_ALLOCATION_FAILED;
    if (table == TABLE_CONSTANTS) {
        for (unsigned dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++)
            store(words, word_size, dimension, scramble_constant(dimension));
    } else if (!sobol_fill(words, word_size, SOBOL_DIMENSIONS, table == TABLE_SCRAMBLED, false)) {
        free(words);
        return CURAND_STATUS_INITIALIZATION_FAILED;
    }
    *made = words;
    return CURAND_STATUS_SUCCESS;
}

/* Each table is made when first asked for, and lasts as long as the process. */
static curandStatus_t get_table(Table table, size_t word_size, void **out)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *tables[TABLE_COUNT][2];
    if (!out)
        return CURAND_STATUS_OUT_OF_RANGE;
    pthread_mutex_lock(&lock);
    void **slot = &tables[table][word_size == sizeof(uint64_t)];
    curandStatus_t status = *slot ? CURAND_STATUS_SUCCESS : make_table(table, word_size, slot);
    if (status == CURAND_STATUS_SUCCESS)
        *out = *slot;
    pthread_mutex_unlock(&lock);
    return status;
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                                           curandDirectionVectorSet_t set)
{
    bool scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6;
    if (!scrambled && set != CURAND_DIRECTION_VECTORS_32_JOEKUO6)
        return CURAND_STATUS_OUT_OF_RANGE;
    return get_table(scrambled ? TABLE_SCRAMBLED : TABLE_PLAIN, sizeof(uint32_t), (void **)vectors);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                                           curandDirectionVectorSet_t set)
{
    bool scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6;
    if (!scrambled && set != CURAND_DIRECTION_VECTORS_64_JOEKUO6)
        return CURAND_STATUS_OUT_OF_RANGE;
    return get_table(scrambled ? TABLE_SCRAMBLED : TABLE_PLAIN, sizeof(uint64_t), (void **)vectors);
}

curandStatus_t curandGetScrambleConstants32(unsigned int **constants)
{
    return get_table(TABLE_CONSTANTS, sizeof(uint32_t), (void **)constants);
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **constants)
{
    return get_table(TABLE_CONSTANTS, sizeof(uint64_t), (void **)constants);
}
