/* The direction vectors of Sobol's sequence, from Joe and Kuo's initial numbers. */
#ifndef CUPEL_LIBS_CURAND_SOBOL_H
#define CUPEL_LIBS_CURAND_SOBOL_H

#include <stdbool.h>
#include <stddef.h>

enum { SOBOL_DIMENSIONS = 20000 };

/* Fills in the first dimensions, with words of 4 or 8 bytes: for each, a vector for every bit of a
 * word and then, if asked, the scramble constant (0 unless `scrambled`). Says why and returns false
 * if the library was built without the initial numbers. */
bool sobol_fill(void *words, size_t word_size, unsigned dimensions, bool scrambled,
                bool with_constants);

#endif
