/* Fortran's BLAS over cuBLAS, for Netlib's test programs. It moves arguments and checks nothing. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <complex.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 16, MOST_ARRAYS = 3, ARRAY_BYTES = 1 << 18 };

typedef struct {
    char *user, *managed, *before;
    size_t size;
} Array;

/* On Linux, every integer or pointer argument travels as a word. */
typedef intptr_t Word;
typedef cublasStatus_t Routine(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                               Word, Word, Word, Word, Word);

static cublasHandle_t handle;
static Array arrays[MOST_ARRAYS];

__attribute__((weak)) void xerbla_(const char *name, const int *argument, size_t length);

/* Takes the place of the library's own, and tells the test program. */
void cublasXerbla(const char *name, int argument)
{
    char padded[32];
    snprintf(padded, sizeof padded, "%-6s", name);
    xerbla_(padded, &argument, strlen(padded));
}

static void require(int holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "adapter: %s failed\n", what);
    abort();
}

static void start(void)
{
    require(!cublasCreate(&handle), "cublasCreate");
    for (Array *array = arrays; array < arrays + MOST_ARRAYS; array++)
        require(!cudaMallocManaged((void **)&array->managed, ARRAY_BYTES, cudaMemAttachGlobal) &&
                    (array->before = malloc(ARRAY_BYTES)),
                "an allocation");
}

static Word option(const char *letters, const char *given)
{
    const char *found = strchr(letters, *given & ~('a' - 'A'));
    return found ? found - letters : -1;
}

static Word copy_in(Array *array, void *user, size_t size)
{
    require(size <= ARRAY_BYTES, "a copy");
    array->user = user;
    array->size = size;
    memcpy(array->before, user, size);
    memcpy(array->managed, user, size);
    return (Word)array->managed;
}

/* Inputs come back too, so that a stray write shows. A size may be too large, and so only what
 * changed is written. */
static void copy_out(const Array *array)
{
    for (size_t i = 0; i < array->size; i++)
        if (array->managed[i] != array->before[i])
            array->user[i] = array->managed[i];
}

/* A letter of `form` for each argument: the options t, u, s and d; n a size; h a pointer that stays
 * on the host; M a matrix, V a vector, each with its step; P a packed matrix; and 2, which repeats
 * the last matrix. */
static void call(void (*routine)(void), size_t element, const char *form, void *result, void *given,
                 va_list rest)
{
    if (!handle)
        start();
    Word words[MOST_ARGUMENTS] = {(Word)handle}, *word = words + 1;
    Array *array = arrays;
    size_t order = 0;
    for (const char *letter = form; *letter; letter++) {
        if (*letter == '2') {
            memcpy(word, word - 2, 2 * sizeof *word);
            break;
        }
        if (letter != form)
            given = va_arg(rest, void *);
        int number =
            strchr("nMV", *letter) ? *(int *)(*letter == 'n' ? given : va_arg(rest, void *)) : 0;
        size_t step = (size_t)abs(number);
        switch (*letter) {
        case 't': *word++ = option("NTC", given); break;
        case 'u': *word++ = option("LU", given); break;
        case 's': *word++ = option("LR", given); break;
        case 'd': *word++ = option("NU", given); break;
        case 'h': *word++ = (Word)given; break;
        case 'P': *word++ = copy_in(array++, given, order * (order + 1) / 2 * element); break;
        case 'M': *word++ = copy_in(array++, given, order * step * element); break;
        case 'V':
            *word++ = copy_in(array++, given, order ? ((order - 1) * step + 1) * element : 0);
            break;
        default: order = number > 0 && step > order ? step : order;
        }
        if (strchr("nMV", *letter))
            *word++ = number;
    }
    if (result)
        *word = (Word)result;
    const Word *w = words;
    cublasStatus_t status =
        ((Routine *)routine)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10],
                             w[11], w[12], w[13], w[14], w[15]);
    require(!status || status == CUBLAS_STATUS_INVALID_VALUE, "a call");
    require(!cudaDeviceSynchronize(), "a kernel");
    while (array > arrays)
        copy_out(--array);
}

#define FUNCTION(Result, fortran, routine, Element, form, has_result)     \
    Result fortran##_(void *first, ...)                                   \
    {                                                                     \
        Result result = 0;                                                \
        va_list rest;                                                     \
        va_start(rest, first);                                            \
        call((void (*)(void))cublas##routine##_v2, sizeof(Element), form, \
             (has_result) ? &result : NULL, first, rest);                 \
        va_end(rest);                                                     \
        return result;                                                    \
    }
#define VALUE(Result, fortran, routine, Element, form) \
    FUNCTION(Result, fortran, routine, Element, form, 1)
#define ROUTINE(p, P, T, name, form) FUNCTION(int, p##name, P##name, T, form, 0)

/* clang-format off */
#define ANY(p, P, T) \
    ROUTINE(p, P, T, axpy, "nhVV") ROUTINE(p, P, T, scal, "nhV") \
    ROUTINE(p, P, T, copy, "nVV") ROUTINE(p, P, T, swap, "nVV") \
    VALUE(int, i##p##amax, I##p##amax, T, "nV") \
    ROUTINE(p, P, T, gemv, "tnnhMVhV") ROUTINE(p, P, T, gbmv, "tnnnnhMVhV") \
    ROUTINE(p, P, T, trmv, "utdnMV") ROUTINE(p, P, T, trsv, "utdnMV") \
    ROUTINE(p, P, T, tbmv, "utdnnMV") ROUTINE(p, P, T, tbsv, "utdnnMV") \
    ROUTINE(p, P, T, tpmv, "utdnPV") ROUTINE(p, P, T, tpsv, "utdnPV") \
    ROUTINE(p, P, T, gemm, "ttnnnhMMhM") ROUTINE(p, P, T, symm, "sunnhMMhM") \
    ROUTINE(p, P, T, syrk, "utnnhMhM") ROUTINE(p, P, T, syr2k, "utnnhMMhM") \
    ROUTINE(p, P, T, trmm, "sutdnnhMM2") ROUTINE(p, P, T, trsm, "sutdnnhMM")
#define SYMMETRIC(p, P, T, full, banded, packed) \
    ROUTINE(p, P, T, full##mv, "unhMVhV") ROUTINE(p, P, T, banded##mv, "unnhMVhV") \
    ROUTINE(p, P, T, packed##mv, "unhPVhV") \
    ROUTINE(p, P, T, full##r, "unhVM") ROUTINE(p, P, T, packed##r, "unhVP") \
    ROUTINE(p, P, T, full##r2, "unhVVM") ROUTINE(p, P, T, packed##r2, "unhVVP")
#define REAL(p, P, T) \
    ANY(p, P, T) SYMMETRIC(p, P, T, sy, sb, sp) ROUTINE(p, P, T, ger, "nnhVVM") \
    VALUE(T, p##dot, P##dot, T, "nVV") \
    VALUE(T, p##nrm2, P##nrm2, T, "nV") VALUE(T, p##asum, P##asum, T, "nV") \
    ROUTINE(p, P, T, rot, "nVVhh") ROUTINE(p, P, T, rotg, "hhhh") \
    ROUTINE(p, P, T, rotm, "nVVh") ROUTINE(p, P, T, rotmg, "hhhhh")
#define COMPLEX(p, P, T, r, R, Real) \
    ANY(p, P, T) SYMMETRIC(p, P, T, he, hb, hp) FUNCTION(int, p##r##scal, P##r##scal, T, "nhV", 0) \
    VALUE(T, p##dotu, P##dotu, T, "nVV") VALUE(T, p##dotc, P##dotc, T, "nVV") \
    VALUE(Real, r##p##nrm2, R##p##nrm2, T, "nV") VALUE(Real, r##p##asum, R##p##asum, T, "nV") \
    ROUTINE(p, P, T, geru, "nnhVVM") ROUTINE(p, P, T, gerc, "nnhVVM") \
    ROUTINE(p, P, T, hemm, "sunnhMMhM") \
    ROUTINE(p, P, T, herk, "utnnhMhM") ROUTINE(p, P, T, her2k, "utnnhMMhM")

REAL(s, S, float)
REAL(d, D, double)
COMPLEX(c, C, float complex, s, S, float)
COMPLEX(z, Z, double complex, d, D, double)
/* clang-format on */
